"""Finds out what kind of model a name stands for, and opens its scorer."""

import os
import re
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
}


class Origin(NamedTuple):
    """The arguments with which `open_scorer` gives the same scorer in another process."""

    where: str | None = None
    recipe: str | None = None


def origin_of(model: str | os.PathLike[str] | None, recipe: str | None) -> Origin:
    if model is None:
        return Origin(None, recipe)
    path = Path(model).expanduser()
    return Origin(str(path.resolve() if path.exists() else model), recipe)


def open_scorer(model: str | os.PathLike[str] | None = None, recipe: str | None = None) -> Scorer:
    path = BUNDLED if model is None else Path(model).expanduser()
    opened: Scorer
    if (path / SETTINGS_FILE).is_file():
        opened = _open_folder(read_folder(path), recipe)
    elif path.is_file():
        from likewise.scoring.word_vectors import open_vector_file

        opened = open_vector_file(path, recipe)
    elif path.is_dir() or (isinstance(model, str) and _is_hub_name(model)):
        from likewise.scoring.foreign.scorer import open_foreign

        opened = open_foreign(str(path) if path.is_dir() else str(model))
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


def _is_hub_name(name: str) -> bool:
    """owner/name, unless it looks more like a mistyped path."""
    shaped = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name)
    is_file = name.lower().endswith((".txt", ".vec", ".bin", ".gz"))
    return bool(shaped) and not is_file and not Path(name).parent.is_dir()


def _open_folder(folder: Folder, recipe: str | None) -> Scorer:
    kind = folder.settings.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise damaged(folder.path, f"its kind, {kind!r}, is unknown")
    try:
        scorer: Scorer = import_module(KINDS[kind]).open_folder(folder, recipe)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(folder.path, f"its settings and arrays do not agree ({error})") from error
    return scorer
