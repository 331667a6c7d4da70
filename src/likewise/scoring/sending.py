"""Sends a model to another process, which may be on a machine that lacks its folder.

The bundled model and models on the hub go by name. Any other goes as the files of a model folder,
so the receiver gets this very model, whatever has since happened to the path that it came from.
"""

import hashlib
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from likewise.errors import InputError
from likewise.scoring.loading import load, resolve
from likewise.scoring.model import Model

# A pool sends its function again with every task, so a model above this size goes by its path.
_MOST_BYTES = 512 << 20
_MODELS_KEPT = 4


@dataclass(frozen=True, slots=True)
class Parcel:
    name: str
    recipe: str | None
    digest: str
    files: dict[str, bytes] = field(compare=False, repr=False)


def reduce_model(model: Model) -> tuple[Callable[..., Model], tuple[Any, ...]]:
    """What `pickle` asks of `__reduce__`."""
    if hasattr(model, "_source"):
        where, recipe = model._source
        if where is None:
            return resolve, (None,)
        if not Path(where).is_absolute() or _size(Path(where)) > _MOST_BYTES:
            return _reopen, (where, recipe, _identity(model))
    if not hasattr(model, "_parcel"):
        model._parcel = _pack(model)
    return _unpack, (model._parcel,)


def _identity(model: Model) -> tuple[Any, ...]:
    """What changes when another model is trained or fitted into the same place."""
    return model.name, model.threshold, *model._scale().tolist()


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def _pack(model: Model) -> Parcel:
    with tempfile.TemporaryDirectory(prefix="likewise-") as temporary:
        folder = Path(temporary, "model")
        model._save(folder, {})
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    digest = hashlib.sha256()
    for content in files.values():
        digest.update(content)
    return Parcel(model.name, model.recipe, digest.hexdigest(), files)


# Pipelines saved with joblib name these two functions and Parcel: they must stay where they are.
@lru_cache(_MODELS_KEPT)
def _unpack(parcel: Parcel) -> Model:
    # An open model outlives its files, and a pool's worker is never given time to tidy up later.
    with tempfile.TemporaryDirectory(prefix="likewise-", ignore_cleanup_errors=True) as folder:
        for name, content in parcel.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        model = load(folder, recipe=parcel.recipe)
    del model._source
    model.name, model._parcel = parcel.name, parcel
    return model


@lru_cache(_MODELS_KEPT)
def _reopen(where: str, recipe: str | None, identity: tuple[Any, ...]) -> Model:
    if Path(where).is_absolute() and not Path(where).exists():
        raise InputError(
            f"a model of over {_MOST_BYTES >> 20} MB is sent by its path, and this machine has no "
            f"{where}. Put the model at that path on every machine."
        )
    model = load(where, recipe=recipe)
    if _identity(model) != identity:
        raise InputError(
            f"the model at {where} is not the one that was sent. Put the same model at that path "
            "on every machine, and load it again."
        )
    return model
