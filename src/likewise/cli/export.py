"""likewise export"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from likewise.cli.options import ModelOption, open_model, say
from likewise.errors import InputError


class Format(StrEnum):
    TEXT = "word2vec"
    BINARY = "word2vec-binary"
    MODEL2VEC = "model2vec"


def export(
    output: Annotated[
        Path, typer.Argument(metavar="OUT", help="The file to write; for model2vec, the folder.")
    ],
    form: Annotated[Format, typer.Option("--format", help="The format to write.")],
    model: ModelOption = None,
) -> None:
    """Write a model's vectors for other tools. A file that ends in .gz is compressed."""
    if form is Format.MODEL2VEC:
        from likewise.scoring.model2vec_export import export_model2vec

        export_model2vec(open_model(model, None), output)
        say(f"Wrote {output}.")
        return

    from likewise.text.whole_file import check_writable, whole_file
    from likewise.vectors.folder import ARRAYS_FILE, SETTINGS_FILE
    from likewise.vectors.writing import write_word2vec

    check_writable(output)
    source = Path(model).expanduser() if model else None
    own_files = [source, source / ARRAYS_FILE, source / SETTINGS_FILE] if source else []
    if output.resolve() in map(Path.resolve, own_files):
        raise InputError(f"the export would replace the model in {output}. Choose another name.")
    opened = open_model(model, None)
    if (table := opened.scorer.word_vectors()) is None:
        raise InputError(
            f"{opened.name} has no table of word vectors to export. Name word vectors or the "
            "bundled model."
        )
    words, vectors = table
    with whole_file(output) as draft:
        write_word2vec(draft, output.name, words, vectors, binary=form is Format.BINARY)
    say(f"Wrote {output}: {len(words):,} words, {vectors.shape[1]} dimensions.")
