"""Finds out what kind of model a name stands for, and opens its scorer."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from likewise.errors import InputError
from likewise.scoring.scorer import Scorer
from likewise.vectors.folder import SETTINGS_FILE, Folder, damaged, read_folder

BUNDLED = Path(__file__).parent.parent / "bundled"

# A folder's `kind`, and the module whose `open_folder(folder, recipe)` gives its scorer.
KINDS = {
    "aligning": "likewise.scoring.aligning.scorer",
    "word-vectors": "likewise.scoring.word_vectors",
    "foreign": "likewise.scoring.foreign.scorer",
    "careful": "likewise.scoring.careful.scorer",
}
# docs/careful.md compares them. A teacher reads more texts, so it is the quicker one.
DEFAULT_TRANSFORMER = "sentence-transformers/all-MiniLM-L12-v2"
MULTILINGUAL_TRANSFORMER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_TEACHER = "sentence-transformers/all-MiniLM-L6-v2"


class Origin(NamedTuple):
    """The arguments with which `open_scorer` gives the same scorer in another process."""

    where: str | None = None
    recipe: str | None = None
    careful: bool = False


def origin_of(model: str | os.PathLike[str] | None, recipe: str | None, careful: bool) -> Origin:
    if model is None:
        return Origin(None, recipe, careful)
    path = Path(model).expanduser()
    return Origin(str(path.resolve() if path.exists() else model), recipe, careful)


def open_scorer(
    model: str | os.PathLike[str] | None = None, recipe: str | None = None, careful: bool = False
) -> Scorer:
    path = BUNDLED if model is None else Path(model).expanduser()
    opened: Scorer
    if (path / SETTINGS_FILE).is_file():
        folder = read_folder(path)
        opened = _open_careful(folder) if careful else _open_folder(folder, recipe)
    elif path.is_file():
        from likewise.scoring.word_vectors import open_vector_file

        if careful:
            raise _cannot_be_careful(path)
        opened = open_vector_file(path, recipe)
    elif path.is_dir() or (isinstance(model, str) and _is_hub_name(model)):
        from likewise.scoring.foreign.scorer import open_foreign

        opened = foreign = open_foreign(str(path) if path.is_dir() else str(model), whole=careful)
        if careful:
            from likewise.scoring.careful.scorer import join

            opened = join(open_scorer(), foreign)
    else:
        raise InputError(
            f"there is no model at {model}. Name a model folder, a file of word vectors, or a "
            "Hugging Face model as owner/name."
        )
    if recipe is not None and opened.recipe is None:
        raise InputError(
            f"the recipe {recipe} is for word vectors, which {opened.name} is not. Leave the "
            "recipe out, or name word vectors as the model."
        )
    return opened


def _open_careful(folder: Folder) -> Scorer:
    """The folder gives one half, or both."""
    from likewise.scoring.careful.scorer import join
    from likewise.scoring.foreign.scorer import open_copy, open_foreign

    kind = folder.settings.get("kind")
    if kind == "word-vectors":
        raise _cannot_be_careful(folder.path)
    if kind == "foreign":
        with _trusting(folder):
            return join(open_scorer(), open_copy(folder, folder.settings, whole=True))
    opened = _open_folder(folder, None)
    if kind == "careful":
        return opened
    return join(opened, open_foreign(DEFAULT_TRANSFORMER, whole=True))


def _cannot_be_careful(path: Path) -> InputError:
    return InputError(
        f"{path} holds word vectors, which a careful model cannot use. Leave the model out, or "
        "name a transformer or a folder from fit or adapt."
    )


def _is_hub_name(name: str) -> bool:
    """owner/name, unless it looks more like a mistyped path."""
    shaped = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name)
    is_file = name.lower().endswith((".txt", ".vec", ".bin", ".gz"))
    return bool(shaped) and not is_file and not Path(name).parent.is_dir()


def _open_folder(folder: Folder, recipe: str | None) -> Scorer:
    kind = folder.settings.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise damaged(folder.path, f"its kind, {kind!r}, is unknown")
    with _trusting(folder):
        scorer: Scorer = import_module(KINDS[kind]).open_folder(folder, recipe)
    return scorer


@contextmanager
def _trusting(folder: Folder) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(folder.path, f"its settings and arrays do not agree ({error})") from error
