"""Finds the files of a table: one, several, a glob, a folder, or what `save_to_disk` wrote."""

import glob
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from likewise.errors import InputError, warn
from likewise.text.files import PACKED_ENDINGS

PathLike = str | os.PathLike[str]

JSON_ENDINGS = (".jsonl", ".ndjson", ".json")
PARQUET_ENDINGS = (".parquet", ".pq", ".parq")
ARROW_ENDINGS = (".arrow", ".feather", ".ipc")
# What Hugging Face's `save_to_disk` writes beside the rows.
STATE, INFO, SPLITS = "state.json", "dataset_info.json", "dataset_dict.json"

TABLE_ENDINGS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
TEXT_ENDINGS = (*TABLE_ENDINGS, *JSON_ENDINGS, ".txt")
BINARY_ENDINGS = (*PARQUET_ENDINGS, *ARROW_ENDINGS, ".xlsx")
# Files that describe a data set, or that another program keeps beside it.
_NO_DATA = re.compile(
    r"(readme|licen[cs]e|notice|changelog|citation|\w*sums)(\.(txt|md|rst|cff|bib))?|.*\.(crc|lock)"
    r"|(dataset_infos?|dataset_dict|state|manifest|metadata|config|stats)\.json",
    re.IGNORECASE,
)
# Their files still hold rows that were deleted or rewritten.
_LOGS = {"_delta_log": "a Delta", ".hoodie": "a Hudi", "metadata/*.metadata.json*": "an Iceberg"}


class Shard(NamedTuple):
    """One file of a table."""

    path: Path | None  # None for standard input.
    relative: Path  # To the folder that holds all the shards.
    name: str  # For messages.


class Shards(NamedTuple):
    """All the files of a table."""

    name: str
    shards: list[Shard]  # At least one.
    folder: Path | None  # None if one file was named.


def ending_of(path: Path) -> str:
    """The ending that names a file's format: in lower case, and looking past .gz and its like."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in PACKED_ENDINGS else name.suffix


def find_shards(paths: PathLike | Sequence[PathLike]) -> Shards:
    """The files that some paths, folders or globs stand for.

    `-` is standard input. Folders and globs give their files in the order of their names.
    """
    given = [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    name = given[0] + (f" and {len(given) - 1:,} more" if len(given) > 1 else "")
    if given == ["-"]:
        return Shards("standard input", [Shard(None, Path("-"), "standard input")], None)
    if "-" in given:
        raise InputError("standard input cannot be one of several files. Name files only.")
    if len(given) == 1 and os.path.exists(name) and not os.path.isdir(name):
        return Shards(name, [Shard(Path(name), Path(Path(name).name), name)], None)
    files = {Path(os.path.abspath(file)): file for path in given for file in _files_of(path)}
    named = [os.path.abspath(path) for path in given if os.path.isdir(path)]
    folder = Path(os.path.commonpath([*named, *(file.parent for file in files)]))
    shards = [Shard(whole, whole.relative_to(folder), str(file)) for whole, file in files.items()]
    return Shards(name, shards, folder)


def is_parquet(path: Path | None) -> bool:
    if path is None or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1" or ending_of(path) in PARQUET_ENDINGS


@contextmanager
def rereadable(path: str) -> Iterator[str]:
    """A path that can be read twice: what comes through a pipe waits in a temporary file."""
    if path != "-" and not Path(path).is_fifo():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "standard input" if path == "-" else Path(path).name)
        with open(copy, "wb") as file:
            if path == "-":
                shutil.copyfileobj(sys.stdin.buffer, file)
            else:
                with open(path, "rb") as pipe:
                    shutil.copyfileobj(pipe, file)
        yield str(copy)


def _files_of(path: str) -> list[Path]:
    place = Path(path)
    if place.exists() and not place.is_dir():
        return [place]
    if not place.exists() and not glob.has_magic(path):
        raise InputError(f"there is no file {path}. Check its name and folder.")
    matches = [path] if place.exists() else glob.glob(os.path.expanduser(path), recursive=True)
    if not matches:
        raise InputError(f"there is no file that matches {path}. Check its name and folder.")
    files: dict[Path, None] = {}
    for match in sorted(map(Path, matches), key=_in_order):
        files.update(dict.fromkeys(_walk(match, ()) if match.is_dir() else [match]))
    for folder in {above for file in files for above in Path(os.path.abspath(file)).parents}:
        _refuse_log(folder)
    # A pattern that spells its ending out chooses the files itself.
    is_spelled = not place.exists() and place.suffix and not glob.has_magic(place.suffix)
    found = [file for file in files if not _is_aside(file)]
    tables = dict.fromkeys(file for file in found if is_spelled or _is_table(file))
    if not tables:
        raise InputError(f"{path} holds no Parquet, JSON, CSV or other table files. Name a file.")
    if others := [file for file in found if file not in tables and file.stat().st_size]:
        warn(
            f"{path}: left out {len(others):,} of its files, such as {others[0]}, whose endings "
            "name no table format. To read them, give a glob with their ending."
        )
    return list(tables)


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    if folder.resolve() in above:  # A link back up.
        return
    _refuse_log(folder)
    if (saved := _saved_files(folder)) is not None:
        yield from saved
        return
    for entry in sorted(folder.iterdir(), key=_in_order):
        if not entry.is_dir():
            yield entry
        elif not entry.name.startswith((".", "_")):
            yield from _walk(entry, (*above, folder.resolve()))


def _saved_files(folder: Path) -> list[Path] | None:
    """Those that `save_to_disk` lists. Its folder may also hold caches of other rows."""
    try:
        if (folder / SPLITS).is_file():
            splits = json.loads((folder / SPLITS).read_bytes())["splits"]
            if len(splits) > 1:
                warn(
                    f"{folder} has the splits {', '.join(splits)}, and all are read. For one "
                    f"alone, name its folder, such as {folder / splits[0]}."
                )
            return [file for split in splits for file in _listed(folder / split)]
        return _listed(folder) if (folder / STATE).is_file() and (folder / INFO).is_file() else None
    except (ValueError, LookupError, TypeError, FileNotFoundError) as error:
        raise InputError(
            f"{folder} is not a whole save_to_disk folder ({error}). Copy or save it again."
        ) from None


def _listed(folder: Path) -> list[Path]:
    entries = json.loads((folder / STATE).read_bytes())["_data_files"]
    return [folder / entry["filename"] for entry in entries]


def _refuse_log(folder: Path) -> None:
    for pattern, kind in _LOGS.items():
        if next(folder.glob(pattern), None):
            raise InputError(
                f"{folder} is {kind} table, whose files also hold deleted rows. Export its "
                "current rows as Parquet."
            )


def _is_aside(file: Path) -> bool:
    """As in Arrow, a Parquet file is left out only if it is hidden, as Office's locks are."""
    is_hidden = file.name.startswith((".", "_", "~$"))
    if file.name.startswith("_") and ending_of(file) in TEXT_ENDINGS + BINARY_ENDINGS:
        warn(f"{file} is left out, since its name begins with _. To read it, rename it.")
    return is_hidden or bool(_NO_DATA.fullmatch(file.name) and not is_parquet(file))


def _is_table(file: Path) -> bool:
    """Spark, Hive and `split` give their parts no ending, or a number."""
    ending = ending_of(file)
    if ending in TEXT_ENDINGS + BINARY_ENDINGS:
        return True
    return bool(file.stat().st_size) and (not ending or ending[1:].isdecimal() or is_parquet(file))


def _in_order(path: Path) -> list[Any]:
    """part.2 comes before part.10."""
    parts = (re.split(r"(\d+)", part) for part in path.parts)
    return [[int(piece) if piece.isdecimal() else piece for piece in part] for part in parts]
