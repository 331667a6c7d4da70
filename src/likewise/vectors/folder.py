"""The model folder: settings as JSON, arrays as safetensors. See docs/model.md."""

import json
import math
import os
import shutil
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.native.memory import CACHE_LINE, on_cache_line

FORMAT_VERSION = 3  # The newest that is read.
SETTINGS_FILE = "likewise.json"
ARRAYS_FILE = "weights.safetensors"

_DTYPES = {
    "I8": "i1", "U8": "u1", "I16": "<i2", "U16": "<u2", "I32": "<i4", "U32": "<u4",
    "I64": "<i8", "U64": "<u8", "F16": "<f2", "F32": "<f4", "F64": "<f8",
}  # fmt: skip
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError)
_CHUNK_BYTES = 1 << 22


@dataclass(frozen=True, slots=True)
class Folder:
    """An open model folder. Its arrays are read-only, and outlive any change to the file."""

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
    except _MALFORMED as error:
        raise damaged(path, f"{SETTINGS_FILE} is not a likewise settings file") from error
    try:
        arrays = _read_arrays(path / ARRAYS_FILE, checksum)
    except FileNotFoundError as error:
        raise damaged(path, f"{ARRAYS_FILE} is missing") from error
    except _MALFORMED as error:
        raise damaged(path, f"{ARRAYS_FILE} is not the file that was saved") from error
    if name := _first_not_finite(settings, arrays):
        raise damaged(path, f'"{name}" holds a number that is not finite')
    return Folder(path, settings, arrays)


def _first_not_finite(settings: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> str | None:
    # The figures that `fit` records decide no score, and may be undefined.
    for name, value in (*settings.items(), *arrays.items()):
        if name != "fit" and not _is_finite(value):
            return name
    return None


def _is_finite(value: Any) -> bool:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return math.isfinite(value.min(initial=0)) and math.isfinite(value.max(initial=0))
    if isinstance(value, dict | list):
        return all(map(_is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)


def _read_arrays(path: Path, checksum: str) -> dict[str, NDArray[Any]]:
    """Each array starts on a cache line, which the safetensors library does not see to.

    They are read and not mapped: a mapped file that is overwritten changes a loaded model's scores
    or kills the process, and on Windows its folder cannot be replaced.
    """
    with path.open("rb") as file:
        size, start = os.fstat(file.fileno()).st_size, file.read(8)
        header = file.read(min(int.from_bytes(start, "little"), size))
        found, entries, arrays = zlib.crc32(start + header), json.loads(header), {}
        entries.pop("__metadata__", None)
        room = on_cache_line(size + CACHE_LINE * len(entries), np.uint8)
        for name, entry in sorted(entries.items(), key=lambda item: item[1]["data_offsets"]):
            first, last = entry["data_offsets"]
            raw = room[: last - first]
            found = zlib.crc32(raw[: file.readinto(raw.data)].data, found)
            raw.setflags(write=False)
            arrays[name] = raw.view(_DTYPES[entry["dtype"]]).reshape(entry["shape"])
            room = room[len(raw) + -len(raw) % CACHE_LINE :]
        if file.read(1) or f"{found:08x}" != checksum:
            raise ValueError
    return arrays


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
    if name := _first_not_finite(settings, arrays):
        raise InputError(
            f'{path} was not saved: "{name}" holds a number that is not finite. Check the input '
            "and the options that it was made from."
        )
    # Imported here, so that kernels need not be compiled again whenever it changes.
    from likewise.text.whole_file import updated_folder

    with updated_folder(path) as draft:
        write_arrays(draft / ARRAYS_FILE, arrays)
        for name, source in (files or {}).items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, draft / name)
        checksum = _checksum(draft / ARRAYS_FILE)
        stamped = settings | {
            "format_version": settings.get("format_version", 1),
            "checksum": checksum,
        }
        (draft / SETTINGS_FILE).write_text(json.dumps(stamped, indent=2) + "\n", "utf-8")


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return f"{checksum:08x}"


def write_arrays(path: Path, arrays: dict[str, NDArray[Any]]) -> None:
    """Write a safetensors file, with the rights and the errors of any other new file."""
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    path.touch()
    mode = path.stat().st_mode
    try:
        save_file(arrays, path)
    except SafetensorError as error:
        raise OSError(None, str(error)) from error
    path.chmod(mode)
