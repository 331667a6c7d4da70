"""Finds out what kind of model a name stands for, and opens it."""

import os
import re
from functools import cache
from pathlib import Path

from likewise.errors import InputError
from likewise.scoring.model import Model
from likewise.vectors.folder import SETTINGS_FILE, Folder, damaged, read_folder

BUNDLED = Path(__file__).parent.parent / "bundled"


def load(model: str | os.PathLike[str] | None = None, *, recipe: str | None = None) -> Model:
    """Open the bundled model, or a folder, a file of word vectors or a Hugging Face name.

    `recipe` says how word vectors read a text; see docs/paper.md.
    """
    if not isinstance(model, str | os.PathLike | None):
        raise InputError(f"cannot load {model!r}. Give a model's path or name, or nothing.")
    path = BUNDLED if model is None else Path(model).expanduser()
    if (path / SETTINGS_FILE).is_file():
        opened = _open_folder(read_folder(path), recipe)
    elif path.is_file():
        from likewise.scoring.word_vectors import open_vector_file

        opened = open_vector_file(path, recipe)
    elif path.is_dir() or (isinstance(model, str) and _is_hub_name(model)):
        from likewise.scoring.foreign import open_foreign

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
    where = None if model is None else str(path.resolve() if path.exists() else model)
    opened._source = (where, recipe)
    return opened


def resolve(model: Model | str | os.PathLike[str] | None) -> Model:
    """The model that a function's `model=` argument stands for."""
    if isinstance(model, Model):
        return model
    return _bundled() if model is None else load(model)


@cache
def _bundled() -> Model:
    return load()


def _is_hub_name(name: str) -> bool:
    """owner/name, unless it looks more like a mistyped path."""
    shaped = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name)
    is_file = name.lower().endswith((".txt", ".vec", ".bin", ".gz"))
    return bool(shaped) and not is_file and not Path(name).parent.is_dir()


def _open_folder(folder: Folder, recipe: str | None) -> Model:
    kind = folder.settings.get("kind")
    try:
        if kind == "aligning":
            from likewise.scoring.aligning.model import AligningModel

            return AligningModel(folder)
        if kind == "word-vectors":
            from likewise.scoring.word_vectors import open_vector_folder

            return open_vector_folder(folder, recipe)
        if kind == "foreign":
            from likewise.scoring.foreign import open_foreign_folder

            return open_foreign_folder(folder)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(folder.path, f"its settings and arrays do not agree ({error})") from error
    raise damaged(folder.path, f"its kind, {kind!r}, is unknown")
