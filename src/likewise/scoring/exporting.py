"""`likewise.export`."""

import logging
import os
from pathlib import Path

from likewise.errors import InputError
from likewise.scoring.loading import ModelChoice, as_model
from likewise.scoring.model2vec_export import export_model2vec
from likewise.text.whole_file import check_writable, whole_file
from likewise.vectors.folder import ARRAYS_FILE, SETTINGS_FILE
from likewise.vectors.writing import write_word2vec

_FORMATS = ("word2vec", "word2vec-binary", "model2vec")


def export(output: str | os.PathLike[str], *, format: str, model: ModelChoice = None) -> None:
    """Write a model's word vectors for other tools.

    Args:
        output: The file to write, which is compressed if it ends in .gz. For Model2Vec, a folder.
        format: "word2vec", "word2vec-binary" or "model2vec".
        model: A `Model`, or whatever `load` takes.

    >>> export("vectors.bin", format="word2vec-binary")  # doctest: +SKIP
    """
    path, log = Path(output).expanduser(), logging.getLogger("likewise")
    if format not in _FORMATS:
        raise InputError(f"there is no format {format!r}. Choose one of {', '.join(_FORMATS)}.")
    if format == "model2vec":
        export_model2vec(as_model(model), path)
        log.info("Wrote %s.", path)
        return
    check_writable(path)
    opened = as_model(model)
    if opened.origin and opened.origin.where:
        source = Path(opened.origin.where)
        if path.resolve() in (source, source / ARRAYS_FILE, source / SETTINGS_FILE):
            raise InputError(f"the export would replace the model in {path}. Choose another name.")
    if (table := opened.scorer.word_vectors()) is None:
        raise InputError(
            f"{opened.name} has no table of word vectors to export. Name word vectors or the "
            "bundled model."
        )
    words, vectors = table
    with whole_file(path) as draft:
        write_word2vec(draft, path.name, words, vectors, binary=format == "word2vec-binary")
    log.info("%s", f"Wrote {path}: {len(words):,} words, {vectors.shape[1]} dimensions.")
