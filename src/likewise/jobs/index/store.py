"""An index on disk: one SQLite file, in write-ahead mode. docs/index.md gives its format."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from likewise.errors import InputError
from likewise.jobs.index.segments import Entries
from likewise.text.columns import as_column

FORMAT_VERSION = 1
_APPLICATION_ID = b"lkws"
_WAIT_SECONDS = 60
# A column without a type keeps 1 and "1" apart.
_TABLES = {
    "settings": "name TEXT PRIMARY KEY, value TEXT",
    "entries": "position INTEGER PRIMARY KEY, id, text TEXT, cells TEXT, vector BLOB",
    "model_files": "name TEXT PRIMARY KEY, content BLOB",
}


class Stored(NamedTuple):
    settings: dict[str, Any]
    entries: Entries
    model_files: dict[str, bytes]


def is_database(path: Path) -> bool:
    """SQLite reads the header: to open and close the file here would drop this process's locks."""
    if not path.is_file():
        return False
    try:
        with _connected(path) as database:
            (mark,) = database.execute("PRAGMA application_id").fetchone()
    except InputError as error:
        if getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_NOTADB":
            return False
        raise
    return bool(mark == int.from_bytes(_APPLICATION_ID))


@contextmanager
def _connected(path: Path, create: bool = False) -> Iterator[sqlite3.Connection]:
    # In a folder that nobody can write to, there is no log to read and none can be made.
    is_frozen = not create and not os.access(path.absolute().parent, os.W_OK)
    is_frozen = is_frozen and not Path(f"{path}-wal").exists()
    address = (
        f"{path.absolute().as_uri()}?{'immutable=1' if is_frozen else 'mode=rw' + 'c' * create}"
    )
    try:
        with closing(
            sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)
        ) as opened:
            yield opened
    except sqlite3.Error as error:
        raise InputError(
            f"the index {path} cannot be used ({error}). Check the disk and its rights, wait for "
            "any other writer, or build the index again."
        ) from error


def read(path: Path) -> Stored:
    if not is_database(path):
        problem = "is no likewise index" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}. Make one with: likewise index FILE -o {path}")
    with _connected(path) as database:
        database.execute("BEGIN")  # All is read as it was at one moment.
        _check_version(database, path)
        settings, files = _settings(database), dict(database.execute("SELECT * FROM model_files"))
        rows = database.execute("SELECT * FROM entries ORDER BY position").fetchall()
    positions, ids, texts, cells, blobs = ([row[n] for row in rows] for n in range(5))
    vectors = None
    if rows and None not in blobs:
        vectors = np.frombuffer(b"".join(blobs), "<f4").reshape(len(rows), -1)
    columns = np.array(positions, np.int64), np.array(ids, object), as_column(texts)
    return Stored(settings, Entries(*columns, np.array(cells, object), vectors), files)


def _settings(database: sqlite3.Connection) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in database.execute("SELECT * FROM settings")}


def _check_version(database: sqlite3.Connection, path: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise InputError(f"the index {path} has format {version}, of a newer likewise. Upgrade it.")


def write(path: Path, stored: Stored, removed: Iterable[int] | None, revision: str | None) -> None:
    """Add the entries and drop the `removed` positions; if that is None, replace all that is there.

    With a `revision`, the file must still be at that one.
    """
    if not path.exists():
        from likewise.text.whole_file import whole_file

        with whole_file(path) as draft:
            _write(draft, stored, None, None)
    elif is_database(path) or not path.stat().st_size:
        _write(path, stored, removed, revision)
    else:
        raise InputError(f"{path} is there already, and is no likewise index. Choose another name.")


def _write(path: Path, stored: Stored, removed: Iterable[int] | None, revision: str | None) -> None:
    positions, ids, texts, cells, vectors = stored.entries
    blobs = [None] * len(ids) if vectors is None else map(np.ndarray.tobytes, vectors.astype("<f4"))
    with _connected(path, create=True) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA secure_delete = ON")  # A removed text leaves the file.
        database.execute("BEGIN IMMEDIATE")
        _check_version(database, path)
        for name, columns in _TABLES.items():
            database.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
        if revision is not None and _settings(database).get("revision") != revision:
            raise InputError(
                f"another process has changed {path} since it was loaded. Load it again, and "
                "repeat your changes."
            )
        for name in _TABLES if removed is None else ():
            database.execute(f"DELETE FROM {name}")
        database.executemany("DELETE FROM entries WHERE position = ?", zip(removed or ()))
        rows = zip(positions.tolist(), ids, texts.to_pylist(), cells, blobs, strict=True)
        database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)
        database.executemany("REPLACE INTO model_files VALUES (?, ?)", stored.model_files.items())
        settings = ((name, json.dumps(value)) for name, value in stored.settings.items())
        database.executemany("REPLACE INTO settings VALUES (?, ?)", settings)
        database.execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        database.execute("COMMIT")
