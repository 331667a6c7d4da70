"""What the commands share: the choice of model, and messages on standard error."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from likewise.scoring.model import Model

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="A model folder, a file of word vectors or a Hugging Face name. Default: bundled.",
    ),
]
RecipeOption = Annotated[
    str | None,
    typer.Option(
        "--recipe",
        metavar="RECIPE",
        help="For word vectors: sif (the default), or run1, run2, run3, run3-lemma, each also "
        "with -nostop.",
    ),
]
CarefulOption = Annotated[
    bool,
    typer.Option(
        "--careful",
        help="Let a transformer read the texts too: better on rewording, and far slower. It is "
        "downloaded once; --model can name another.",
    ),
]
ThreadsOption = Annotated[
    int | None,
    typer.Option("--threads", min=1, help="Threads to use. Default: every CPU that is allowed."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    print(message, file=sys.stderr, flush=True)


def open_model(
    model: str | None, recipe: str | None, threads: int | None = None, careful: bool = False
) -> "Model":
    from likewise.native.threads import set_threads
    from likewise.scoring.loading import load

    set_threads(threads)
    return load(model, recipe=recipe, careful=careful)
