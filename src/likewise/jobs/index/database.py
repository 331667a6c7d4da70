"""Opens an index's SQLite file. SQLite does the locking, and makes each save whole or nothing.

The file uses SQLite's default rollback journal. Unlike a write-ahead log, that lets a process read
under SQLite's locks without the right to write, and leaves no file beside the index.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from likewise.errors import InputError

_WAIT_SECONDS = 120
_TRY_SECONDS = 0.5  # Ctrl-C cannot interrupt SQLite's own waiting.
_VERSIONS, _WRITE_AHEAD, _ROLLBACK = slice(18, 20), b"\2\2", b"\1\1"  # In the file's header.
# Closing a file drops all of this process's locks on it, so nobody reads it beside a connection.
_in_use = threading.RLock()


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """All that is read is as it was at one moment."""
    with _reporting(path), closing(_copy_of_format_1(path) or _connect(path, "rw")) as database:
        database.execute("BEGIN")
        _patiently(database, "PRAGMA schema_version")  # The first read takes the lock.
        yield database


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, with no other writer, which counts only if the block ends well."""
    with _reporting(path), closing(_connect(path, "rwc")) as database:
        _patiently(database, "PRAGMA journal_mode = DELETE")  # Format 1 had a write-ahead log.
        _patiently(database, "PRAGMA secure_delete = ON")  # A removed text leaves the file.
        _patiently(database, "PRAGMA cache_spill = OFF")  # Readers go on until the commit.
        _patiently(database, "BEGIN IMMEDIATE")
        yield database
        _patiently(database, "COMMIT")


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    return sqlite3.connect(address, _TRY_SECONDS, isolation_level=None, uri=True)


def _patiently(database: sqlite3.Connection, statement: str) -> None:
    """Runs a statement that may have to wait for another process."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            database.execute(statement).fetchall()
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(_TRY_SECONDS / 10)


def _copy_of_format_1(path: Path) -> sqlite3.Connection | None:
    """A read-only file in write-ahead mode, copied to memory. None for any other.

    To read that one in place, SQLite must make files beside it. It cannot in a read-only folder,
    and elsewhere leaves read-only ones that bar the next save.
    """
    path = path.resolve()
    is_writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    while not is_writable and not Path(f"{path}-wal").exists():
        with path.open("rb") as file:
            changed, content = path.stat().st_mtime_ns, bytearray(file.read(_VERSIONS.stop))
            if content[_VERSIONS] != _WRITE_AHEAD:
                return None
            content += file.read()
        # Only a checkpoint changes such a file, and that needs the log.
        if not Path(f"{path}-wal").exists() and path.stat().st_mtime_ns == changed:
            content[_VERSIONS] = _ROLLBACK  # As the manual of sqlite3_deserialize advises.
            database = sqlite3.connect(":memory:", isolation_level=None)
            database.deserialize(content)
            return database
    return None


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        with _in_use:
            yield
    except (sqlite3.Error, OSError) as error:
        raise InputError(
            f"the index {path} cannot be used ({error}). Check the disk and its rights, wait for "
            "any other writer, or build the index again."
        ) from error
