"""Takes a scorer to another process, which may be on a machine that lacks its folder.

The bundled model and models on the hub go by name. Any other goes as the files of a model folder,
so the receiver gets this very model, whatever has since happened to the path that it came from.
Pipelines saved with joblib name these two classes, so they must stay where they are.
"""

import hashlib
import os
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from likewise.errors import InputError
from likewise.scoring.kinds import Origin, open_scorer
from likewise.scoring.scorer import Scorer

# A pool sends its function again with every task, so a model above this size goes by its path.
_MOST_BYTES = 512 << 20
_CHECKOUT_MODELS = Path(__file__).parents[3] / "models"


@dataclass(frozen=True, slots=True)
class Parcel:
    """A model's files."""

    name: str
    recipe: str | None
    digest: str
    files: dict[str, bytes] = field(compare=False, repr=False)

    def open(self) -> Scorer:
        # An open model outlives its files, and a pool's worker is never given time to tidy up.
        with tempfile.TemporaryDirectory(prefix="likewise-", ignore_cleanup_errors=True) as folder:
            for name, content in self.files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(content)
            scorer = open_scorer(folder, self.recipe)
        scorer.name = self.name or scorer.name
        return scorer


@dataclass(frozen=True, slots=True)
class Address:
    """Where a model is, and what changes when another is trained or fitted into that place."""

    origin: tuple[Any, ...]
    identity: tuple[Any, ...]

    def open(self) -> Scorer:
        where = Origin(*self.origin).where
        if where is not None and Path(where).is_absolute() and not Path(where).exists():
            raise InputError(
                f"a model of over {_MOST_BYTES >> 20} MB is sent by its path, and this machine has "
                f"no {where}. Put the model at that path on every machine."
            )
        scorer = open_scorer(*self.origin)
        if where is None and _embeddings_of(scorer.name) != _embeddings_of(self.identity[0]):
            earlier = earlier_bundled(_embeddings_of(self.identity[0]))
            return open_scorer(earlier, *self.origin[1:])
        if where is not None and _identity(scorer) != self.identity:
            raise InputError(
                f"the model at {where} is not the one that was sent. Put the same model at that "
                "path on every machine, and load it again."
            )
        return scorer


def earlier_bundled(name: str) -> Path:
    """The folder of a model that was once the bundled one. Today's would give other embeddings."""
    folder = Path(os.environ.get("LIKEWISE_MODELS") or _CHECKOUT_MODELS, name)
    if not folder.is_dir():
        raise InputError(
            f"this was saved with the bundled model {name}, which is not installed. Set "
            f"LIKEWISE_MODELS to the models folder of a likewise checkout, which holds {name}, and "
            "open it again."
        )
    return folder.absolute()


def _embeddings_of(name: str) -> str:
    """likewise-2.1 has the embeddings of likewise-2. A careful model's name has more after it."""
    found = re.match(r"likewise-\d+", name)
    return found[0] if found else name


def pack(scorer: Scorer, origin: Origin | None) -> Parcel | Address:
    if origin is not None:
        if origin.where is None:
            return Address(tuple(origin), (scorer.name,))
        if not Path(origin.where).is_absolute() or _size(Path(origin.where)) > _MOST_BYTES:
            return Address(tuple(origin), _identity(scorer))
    return parcel_of(scorer)


def parcel_of(scorer: Scorer) -> Parcel:
    with tempfile.TemporaryDirectory(prefix="likewise-") as temporary:
        folder = Path(temporary, "model")
        scorer.save(folder)
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return parcel_from(files, scorer.name, scorer.recipe)


def parcel_from(files: dict[str, bytes], name: str = "", recipe: str | None = None) -> Parcel:
    digest = hashlib.sha256()
    for path, content in files.items():
        if Path(path).anchor or ".." in Path(path).parts:
            raise InputError(f"a stored model has a file at {path}, outside it. Save it again.")
        digest.update(content)
    return Parcel(name, recipe, digest.hexdigest(), files)


def _identity(scorer: Scorer) -> tuple[Any, ...]:
    return scorer.name, scorer.threshold, *scorer.scale().tolist()


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
