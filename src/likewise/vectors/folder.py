"""The model folder: settings as JSON, arrays as safetensors. See docs/model.md."""

import json
import mmap
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.native.memory import CACHE_LINE

FORMAT_VERSION = 2  # The newest that is read. A folder is written in the oldest that holds it.
SETTINGS_FILE = "likewise.json"
ARRAYS_FILE = "weights.safetensors"

_DTYPES = {
    "I8": "i1", "U8": "u1", "I16": "<i2", "U16": "<u2", "I32": "<i4", "U32": "<u4",
    "I64": "<i8", "F32": "<f4", "F64": "<f8",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Folder:
    """An open model folder. Its arrays are read-only views of the file."""

    path: Path
    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    def array(self, name: str, dtype: type, *shape: int | None) -> NDArray[Any]:
        """An array that must have this type and shape; None stands for any length."""
        found = self.arrays.get(name)
        if found is None:
            raise damaged(self.path, f'it has no array "{name}"')
        fits = found.ndim == len(shape) and all(
            wanted in (None, size) for wanted, size in zip(shape, found.shape, strict=True)
        )
        if found.dtype != dtype or not fits:
            raise damaged(self.path, f'its array "{name}" has the wrong type or shape')
        return found


def damaged(path: Path, cause: str) -> InputError:
    return InputError(f"the model in {path} is damaged: {cause}. Copy or build it again.")


def read_folder(path: Path) -> Folder:
    try:
        settings = json.loads((path / SETTINGS_FILE).read_bytes())
        version = settings["format_version"]
        if version > FORMAT_VERSION:
            raise InputError(
                f"the model in {path} has format version {version}, but this likewise reads up "
                f"to {FORMAT_VERSION}. Upgrade likewise."
            )
        checksum = settings["checksum"]
    except InputError:
        raise
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, f"{SETTINGS_FILE} is not a likewise settings file") from error
    try:
        content = _mapped(path / ARRAYS_FILE)
        if _checksum(content) != checksum:
            raise ValueError
        return Folder(path, settings, _views(content))
    except FileNotFoundError as error:
        raise damaged(path, f"{ARRAYS_FILE} is missing") from error
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, f"{ARRAYS_FILE} is not the file that was saved") from error


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _checksum(content: mmap.mmap) -> str:
    return f"{zlib.crc32(content):08x}"


def _header(content: mmap.mmap) -> tuple[dict[str, Any], int]:
    """Each array's place, and the offset that the places count from."""
    start = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:start])
    header.pop("__metadata__", None)
    return header, start


def _views(content: mmap.mmap) -> dict[str, NDArray[Any]]:
    # The safetensors library would copy each array, and processes could not share the pages.
    header, start = _header(content)
    views = {}
    for name, entry in header.items():
        first, last = entry["data_offsets"]
        raw = np.frombuffer(content, np.uint8, last - first, start + first)
        views[name] = raw.view(_DTYPES[entry["dtype"]]).reshape(entry["shape"])
    return views


def check_destination(path: Path) -> None:
    """Refuse, before any long work, a place where saving would destroy something else."""
    if not path.exists():
        return
    if not path.is_dir() or (any(path.iterdir()) and not (path / SETTINGS_FILE).exists()):
        raise InputError(f"{path} exists and is not a model folder. Choose a new folder.")


def write_folder(
    path: Path,
    settings: dict[str, Any],
    arrays: dict[str, NDArray[Any]],
    files: dict[str, Path] | None = None,
) -> None:
    """Save a model, whole or not at all. `files` are copied in, under the given names."""
    check_destination(path)
    with replacing(path.resolve()) as draft:
        _write_arrays(draft / ARRAYS_FILE, arrays)
        for name, source in (files or {}).items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, draft / name)
        checksum = _checksum(_mapped(draft / ARRAYS_FILE))
        stamped = settings | {
            "format_version": settings.get("format_version", 1),
            "checksum": checksum,
        }
        (draft / SETTINGS_FILE).write_text(json.dumps(stamped, indent=2) + "\n", "utf-8")
        shutil.copymode(draft / SETTINGS_FILE, draft / ARRAYS_FILE)


def _write_arrays(path: Path, arrays: dict[str, NDArray[Any]]) -> None:
    from safetensors.numpy import save_file

    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    save_file(arrays, path, {"padding": ""})
    if "vectors" in arrays and arrays["vectors"].dtype == np.int8:
        # A row that starts on a cache line is fetched in one line fewer.
        header, start = _header(_mapped(path))
        shortfall = -(start + header["vectors"]["data_offsets"][0]) % CACHE_LINE
        save_file(arrays, path, {"padding": " " * shortfall})


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty folder to fill, which then takes the place of `path`, whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.partial")
    old = draft.with_suffix(".old")
    draft.mkdir(parents=True)
    try:
        yield draft
        if path.exists():
            # Whatever else the user keeps in the folder stays.
            for entry in path.iterdir():
                if not (draft / entry.name).exists():
                    copy = shutil.copytree if entry.is_dir() else shutil.copy2
                    copy(entry, draft / entry.name)
            path.rename(old)
        draft.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)


_replacing = replacing
