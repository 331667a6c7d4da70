"""python -m likewise.cli.distil: rebuilds the bundled model. It is for maintainers."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from likewise.cli.options import say
from likewise.errors import InputError, require


def distil(
    texts: Annotated[Path, typer.Argument(help="A folder of .txt or .txt.gz files.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    graded: Annotated[Path, typer.Option(exists=True, help="Pairs with grades from 0 to 5.")],
    near_misses: Annotated[
        Path, typer.Option(exists=True, help="Pairs of like wording, labelled yes or no.")
    ],
    stress: Annotated[
        list[Path] | None, typer.Option(exists=True, help="A text file to learn from in full.")
    ] = None,
    intents: Annotated[
        list[Path] | None, typer.Option(exists=True, help="Lines of text, tab, intent.")
    ] = None,
    sample: Annotated[int, typer.Option(min=1, help="Texts for the teachers.")] = 229_376,
    wordnet: Annotated[Path, typer.Option(help="WordNet's database.")] = Path("/usr/share/wordnet"),
    work: Annotated[Path, typer.Option(help="Where the teachers' output is kept.")] = Path(
        "~/.cache/likewise-distil"
    ),
    name: Annotated[str, typer.Option(help="The model's name in signatures.")] = "likewise-1",
) -> None:
    """Build a model of the bundled kind. A run that was stopped goes on where it was."""
    require("torch", "distil")
    require("transformers", "distil")
    from likewise.tables.pairs import read_pairs
    from likewise.training.distil import corpus, teacher
    from likewise.training.distil.build import LabelledPairs, Sources, build
    from likewise.vectors.folder import check_destination, write_folder

    def labelled(path: Path) -> LabelledPairs:
        pairs = read_pairs(path)
        return pairs.lefts.to_pylist(), pairs.rights.to_pylist(), pairs.gold

    check_destination(output)
    lines = [line for path in intents or () for line in corpus.read_lines(path)]
    sources = Sources(
        files=corpus.read_folder(texts),
        sample_size=sample,
        stressed=[corpus.read_lines(path) for path in stress or ()],
        intents=[line.rpartition("\t")[::2] for line in lines],
        graded=labelled(graded),
        near_misses=labelled(near_misses),
        wordnet=wordnet,
    )
    settings = {"kind": "aligning", "name": name, "teachers": list(teacher.TEACHERS)}
    write_folder(output, settings, build(sources, work.expanduser(), say))


if __name__ == "__main__":
    try:
        typer.run(distil)
    except InputError as error:
        say(f"error: {error}")
        sys.exit(2)
