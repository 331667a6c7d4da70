"""An index's file, among other processes and without the right to write."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import likewise
from likewise import Index, InputError
from likewise.jobs.index import database, store

FIXTURES = Path(__file__).parents[2] / "fixtures"
TEXTS = ["Where is my parcel?", "How do I reset my password?"]


@pytest.fixture
def read_only(monkeypatch):
    """Root may write anywhere, so a file's mode would not do."""
    connect = database._connect

    def load(path):
        with monkeypatch.context() as patched:
            patched.setattr(os, "access", lambda path, mode: mode != os.W_OK)
            patched.setattr(database, "_connect", lambda path, mode: connect(path, "ro"))
            return Index.load(path)

    return load


def test_two_runs_that_create_one_index_at_once_keep_both_their_rows(tmp_path, monkeypatch):
    path, write = tmp_path / "kept", store.write

    def overtaken(*arguments):
        monkeypatch.setattr(store, "write", write)
        likewise.index(TEXTS[:1], path)
        write(*arguments)

    monkeypatch.setattr(store, "write", overtaken)
    assert likewise.index(TEXTS[1:], path).ids == [1]
    assert sorted(Index.load(path).search("my").texts) == sorted(TEXTS)


def test_a_log_that_a_deleted_index_left_does_not_bring_it_back(tmp_path):
    path = shutil.copy(FIXTURES / "index-1.sqlite", tmp_path)
    dying = (
        "import os, sqlite3, sys; database = sqlite3.connect(sys.argv[1], isolation_level=None);"
        "database.execute('UPDATE entries SET text = 1'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", dying, path], check=True)
    assert Path(f"{path}-wal").stat().st_size
    os.remove(path)
    Index(["a lamp"]).save(path)
    assert Index.load(path).search("lamp").texts.tolist() == ["a lamp"]


def test_no_save_gets_in_while_a_reader_without_write_access_reads(
    tmp_path, read_only, monkeypatch
):
    Index(TEXTS).save(path := tmp_path / "kept")
    settings = store._settings

    def meanwhile(reader):
        with closing(sqlite3.connect(path, 0, isolation_level=None)) as owner:  # noqa: SIM117
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                owner.execute("DELETE FROM entries")
        return settings(reader)

    monkeypatch.setattr(store, "_settings", meanwhile)
    assert read_only(path).ids == [0, 1]


@pytest.mark.parametrize("version", [1, 2])
def test_every_format_opens_read_only_leaves_nothing_and_can_then_be_saved(
    version, tmp_path, read_only
):
    path = Path(shutil.copy(FIXTURES / f"index-{version}.sqlite", tmp_path))
    index = read_only(path)
    assert list(tmp_path.iterdir()) == [path]
    index.add(["a lamp"], ["lamp"])
    index.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert Index.load(path).ids == ["parcel", 7, "lamp"]


def test_a_writer_gives_up_on_a_lock_that_stays(tmp_path, monkeypatch):
    (index := Index(TEXTS)).save(path := tmp_path / "kept")
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(InputError, match="other writer"):
            index.save(path)
