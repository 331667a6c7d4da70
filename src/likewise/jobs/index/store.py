"""What an index's file holds. docs/internals/index-format.md describes it."""

import json
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from likewise.errors import InputError
from likewise.jobs.index.database import reading, writing
from likewise.jobs.index.segments import Entries
from likewise.text.columns import as_column
from likewise.text.whole_file import check_writable

FORMAT_VERSION = 2
NO_REVISION = ""  # That of a file which holds no index yet.
_APPLICATION_ID = int.from_bytes(b"lkws")
# A column without a type keeps 1 and "1" apart.
_TABLES = {
    "settings": "name TEXT PRIMARY KEY, value TEXT",
    "entries": "position INTEGER PRIMARY KEY, id, text TEXT, cells TEXT, vector BLOB",
    "originals": "position INTEGER PRIMARY KEY, text TEXT",
    "model_files": "name TEXT PRIMARY KEY, content BLOB",
}


class Stored(NamedTuple):
    settings: dict[str, Any]
    entries: Entries
    originals: dict[int, str]  # By position, of the texts that cleaning changed.
    model_files: dict[str, bytes]


class OvertakenError(InputError):
    """Another process saved first."""


def is_database(path: Path) -> bool:
    """Whether a file is an index."""
    return path.is_file() and _mark_of(path) == _APPLICATION_ID


def is_vacant(path: Path) -> bool:
    """Whether nothing is there, or only what a first save has left that did not end."""
    # SQLite first undoes such a save, which leaves the file empty.
    return not path.exists() or (not is_database(path) and not path.stat().st_size)


def _mark_of(path: Path) -> int | None:
    try:
        with reading(path) as database:
            return int(database.execute("PRAGMA application_id").fetchone()[0])
    except InputError as error:
        if getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_NOTADB":
            return None
        raise


def read(path: Path) -> Stored:
    if not is_database(path):
        problem = "is no likewise index" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}. Make one with: likewise index FILE -o {path}")
    with reading(path) as database:
        has_originals = _version(database, path) > 1
        originals = dict(database.execute("SELECT * FROM originals")) if has_originals else {}
        settings, files = _settings(database), dict(database.execute("SELECT * FROM model_files"))
        rows = list(database.execute("SELECT * FROM entries ORDER BY position"))
    positions, ids, texts, cells, blobs = ([row[n] for row in rows] for n in range(5))
    vectors = None
    if rows and None not in blobs:
        vectors = np.frombuffer(b"".join(blobs), "<f4").reshape(len(rows), -1)
    entries = Entries(
        positions=np.array(positions, np.int64),
        ids=np.array(ids, object),
        texts=as_column(texts),
        cells=np.array(cells, object),
        vectors=vectors,
    )
    return Stored(settings, entries, originals, files)


def write(path: Path, stored: Stored, removed: Iterable[int] | None, revision: str | None) -> None:
    """Add the entries and drop the `removed` positions; if that is None, replace all that is there.

    With a `revision`, the file must still be at that one.
    """
    check_writable(path)
    if not (is_vacant(path) or is_database(path)):
        raise InputError(f"{path} is there already, and is no likewise index. Choose another name.")
    positions, ids, texts, cells, vectors = stored.entries
    blobs = [None] * len(ids) if vectors is None else map(np.ndarray.tobytes, vectors.astype("<f4"))
    rows = zip(positions.tolist(), ids, texts.to_pylist(), cells, blobs, strict=True)
    with writing(path) as database:
        _version(database, path)
        for name, columns in _TABLES.items():
            database.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
        if revision not in (None, _settings(database).get("revision", NO_REVISION)):
            raise OvertakenError(
                f"another process has changed {path} meanwhile. Load it again, and repeat your "
                "changes."
            )
        for name in _TABLES if removed is None else ():
            database.execute(f"DELETE FROM {name}")
        for name in ("entries", "originals"):
            database.executemany(f"DELETE FROM {name} WHERE position = ?", zip(removed or ()))
        # Through a generator, so that Python gets to see a Ctrl-C.
        database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", (row for row in rows))
        database.executemany("INSERT INTO originals VALUES (?, ?)", stored.originals.items())
        database.executemany("REPLACE INTO model_files VALUES (?, ?)", stored.model_files.items())
        settings = ((name, json.dumps(value)) for name, value in stored.settings.items())
        database.executemany("REPLACE INTO settings VALUES (?, ?)", settings)
        database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _settings(database: sqlite3.Connection) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in database.execute("SELECT * FROM settings")}


def _version(database: sqlite3.Connection, path: Path) -> int:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise InputError(f"the index {path} has format {version}, of a newer likewise. Upgrade it.")
    return int(version)
