"""python -m likewise.training.distil: rebuilds the bundled model. It is for maintainers."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from likewise.errors import InputError, require
from likewise.scoring.kinds import DEFAULT_TEACHER, open_scorer


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def distil(
    texts: Annotated[list[Path], typer.Argument(help="Folders of .txt or .txt.gz files.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    graded: Annotated[Path, typer.Option(exists=True, help="Pairs with grades from 0 to 5.")],
    near_misses: Annotated[
        Path, typer.Option(exists=True, help="Pairs of like wording, labelled yes or no.")
    ],
    earlier: Annotated[Path, typer.Option(exists=True, help="The model folder to start from.")],
    teacher: Annotated[str, typer.Option(help="A transformer.")] = DEFAULT_TEACHER,
    wordnet: Annotated[Path, typer.Option(help="WordNet's database.")] = Path("/usr/share/wordnet"),
    work: Annotated[Path, typer.Option(help="Where the teacher's output is kept.")] = Path(
        "~/.cache/likewise-distil"
    ),
    name: Annotated[str, typer.Option(help="The model's name in signatures.")] = "likewise-2.1",
    keep_table: Annotated[
        bool, typer.Option(help="Keep the earlier model's vectors, and fit only a new head.")
    ] = False,
) -> None:
    """Build a model of the bundled kind. A run that was stopped goes on where it was."""
    require("torch", "distil")
    from likewise.scoring.aligning.score.settings import new_settings
    from likewise.scoring.foreign.scorer import open_foreign
    from likewise.tables.pairs import read_pairs
    from likewise.training.distil import corpus
    from likewise.training.distil.build import Sources, build, rebuild_head
    from likewise.training.distil.lessons import LabelledPairs
    from likewise.training.distil.teacher import Teacher
    from likewise.vectors.folder import check_destination, write_folder
    from likewise.vectors.notices import notice_files

    def labelled(path: Path) -> LabelledPairs:
        pairs = read_pairs(path)
        return pairs.lefts.to_pylist(), pairs.rights.to_pylist(), pairs.gold

    check_destination(output)
    sources = Sources(
        files=[lines for folder in texts for lines in corpus.read_folder(folder)],
        teacher=Teacher(open_foreign(teacher, whole=True), work.expanduser(), say),
        earlier=open_scorer(earlier),
        graded=labelled(graded),
        near_misses=labelled(near_misses),
        wordnet=wordnet,
    )
    settings = {"name": name, "teachers": [sources.teacher.scorer.name, sources.earlier.name]}
    arrays = rebuild_head(sources, say) if keep_table else build(sources, say)
    write_folder(output, new_settings() | settings, arrays, notice_files())


if __name__ == "__main__":
    try:
        typer.run(distil)
    except InputError as error:
        say(f"error: {error}")
        sys.exit(2)
