"""Tables in several files: finding, scanning, and copying them without some rows."""

import gzip
import json
import pickle
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise import InputError, LikewiseWarning
from likewise.tables import decoding, json_reading
from likewise.tables.cells import as_text
from likewise.tables.copying import check_copy, write_without
from likewise.tables.reading import open_table
from likewise.tables.scanning import scan
from likewise.tables.shards import find_shards
from likewise.tables.writing import check_output, write_table
from likewise.text.whole_file import whole_folder

FORMATS = [".jsonl", ".jsonl.zst", ".json.gz", ".csv", ".tsv.xz", ".parquet", ".arrow", ".xlsx"]


def save(path, *texts):
    path.parent.mkdir(parents=True, exist_ok=True)
    table = pa.table({"id": [f"r{len(text)}" for text in texts], "text": list(texts)})
    if path.suffix == ".arrow":
        with pa.ipc.new_stream(path, table.schema) as writer:
            writer.write_table(table)
    else:
        write_table(table, path)
    return path


def read(path):
    return as_text(open_table(path).read()["text"]).to_pylist()


def scanned(path):
    found = scan(find_shards(path))
    return [pair for t in found for pair in zip(t.rows.tolist(), t.texts.to_pylist(), strict=True)]


def copy(path, out, *removed):
    write_without(find_shards(path), [np.array(rows, np.int64) for rows in removed], out)
    return out


@pytest.fixture
def mixed(tmp_path):
    for number, ending in enumerate(FORMATS):
        save(
            tmp_path / "in" / "data" / f"part-{number + 5}{ending}", f"go {number}", f"up {number}"
        )
    (tmp_path / "in" / "README.md").write_text("About")
    (tmp_path / "in" / "_SUCCESS").touch()
    return tmp_path / "in"


def test_a_folder_a_glob_and_a_list_are_one_table(mixed):
    expected = [f"{word} {number}" for number in range(len(FORMATS)) for word in ("go", "up")]
    files = [shard.path for shard in find_shards(mixed).shards]
    for path in (mixed, f"{mixed}/**/*", files):
        assert read(path) == expected
        assert scanned(path) == list(enumerate(expected))
    assert read(f"{mixed}/*/*.jsonl*") == expected[:4]
    with pytest.raises(InputError, match="no file that matches"):
        read(f"{mixed}/*.csv")


@pytest.mark.parametrize("out", ["out", "out.jsonl.zst", "out.parquet", "out.csv"])
def test_shards_are_copied_without_some_rows(mixed, out):
    out = copy(mixed, mixed.parent / out, *[[0]] * (len(FORMATS) - 2), [0, 1], [])
    last = len(FORMATS) - 1
    assert read(out) == [
        *(f"up {number}" for number in range(last - 1)),
        f"go {last}",
        f"up {last}",
    ]
    for shard in find_shards(mixed).shards if out.is_dir() else ():
        assert (out / shard.relative).read_bytes()[:2] == shard.path.read_bytes()[:2]


def test_zstd_is_read_across_frames_and_refused_when_cut(tmp_path):
    frames = [pa.compress(b'{"text": "%d a"}\n' % n, "zstd", asbytes=True) for n in (1, 2)]
    (tmp_path / "rows").write_bytes(b"".join(frames))
    assert read(tmp_path / "rows") == ["1 a", "2 a"]
    (tmp_path / "rows").write_bytes(b"".join(frames)[:-3])
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path / "rows")


LINES = [
    *['{"text":"a b","n":1.10}\n', '{"text": "caf\\u00e9 é"}\r\n', '{"n": 2}\n'] * 4,
    '{"text": "2024-01-02", "late": ["c d"]}\n',
    '{"text": 7}\n',
    '{\n "text": "e f"\n}\n',
    '{"text": "g"}',
    '{"text": "h", "text": "i"}\n',
    "{}\n",
]


@settings(max_examples=120)
@given(st.lists(st.sampled_from(LINES), min_size=2, max_size=30), st.data(), st.integers(40, 150))
def test_json_lines_are_scanned_and_copied_alike_wherever_blocks_end(
    tmp_path_factory, lines, data, block
):
    folder, lines = tmp_path_factory.getbasetemp(), [LINES[0], *lines, LINES[0]]
    (folder / "in.jsonl").write_bytes("".join(lines).encode())
    places = [at for at, line in enumerate(lines) if line != "{}\n"]
    removed = sorted(data.draw(st.sets(st.integers(0, len(places) - 1))))
    with (
        mock.patch.multiple(decoding, HEAD_BYTES=block, BLOCK_BYTES=block),
        mock.patch.object(json_reading, "_LESSON_BYTES", 30),
    ):
        found = scanned(folder / "in.jsonl")
        copied = copy(folder / "in.jsonl", folder / "out.jsonl", removed).read_bytes()
    rows = [json.loads(lines[at], object_pairs_hook=list) for at in places]
    cells = [(n, v[0] if key == "late" else v) for n, row in enumerate(rows) for key, v in row]
    assert sorted(found) == sorted(cell for cell in cells if isinstance(cell[1], str))
    gone = {places[row] for row in removed}
    assert copied == "".join(line for at, line in enumerate(lines) if at not in gone).encode()


def test_half_a_surrogate_pair_does_not_stop_a_scan(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "cut \\ud83d"}\n')
    assert scanned(tmp_path / "a.jsonl") == [(0, "cut ?")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("gap", ["", "\r\n"])
def test_a_copied_csv_keeps_every_other_byte(encoding, gap, tmp_path):
    rows = [f'id;"text"\r\n{gap}', '1;"café"\r\n', '2;"two\nlines"\r\n', "3;c\r\n"]
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress("".join(rows).encode(encoding)))
    copied = copy(tmp_path / "a.csv.gz", tmp_path / "out", [1]) / "a.csv.gz"
    assert gzip.decompress(copied.read_bytes()) == (rows[0] + rows[1] + rows[3]).encode(encoding)


def test_json_shards_become_one_file_of_their_own_lines(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(b'{"a":"x"}\n{"a" :1.0}')
    (tmp_path / "b.json").write_bytes(b'[{"b":"y"},\n {\n  "b": 2\n }]')
    out = copy(f"{tmp_path}/*.json*", tmp_path / "out.ndjson", [0], [])
    assert out.read_bytes() == b'{"a" :1.0}\n{"b":"y"}\n{ "b": 2 }\n'


def test_a_saved_dataset_is_read_by_its_list_and_stays_loadable(tmp_path):
    for split in ("train", "test"):
        save(tmp_path / "in" / split / "data-0.arrow", f"{split} one", f"{split} two")
        save(tmp_path / "in" / split / "cache-1.arrow", "a cached row")
        state = {"_data_files": [{"filename": "data-0.arrow"}], "_fingerprint": "abc"}
        (tmp_path / "in" / split / "state.json").write_text(json.dumps(state))
        (tmp_path / "in" / split / "dataset_info.json").write_text("{}")
    (tmp_path / "in" / "dataset_dict.json").write_text('{"splits": ["train", "test"]}')
    assert read(tmp_path / "in" / "test") == ["test one", "test two"]
    with pytest.warns(LikewiseWarning, match="splits train, test"):
        out = copy(tmp_path / "in", tmp_path / "out", [0], [])
    with pytest.warns(LikewiseWarning):
        assert read(out) == ["train two", "test one", "test two"]
    assert json.loads((out / "train" / "state.json").read_text())["_fingerprint"] != "abc"


def test_a_copy_replaces_an_earlier_one_and_nothing_else(tmp_path):
    save(tmp_path / "in" / "a.jsonl", "one", "two")
    for removed, left in (([0], "two"), ([1], "one")):
        assert read(copy(tmp_path / "in", tmp_path / "out", removed)) == [left]
    (tmp_path / "out" / "mine.txt").touch()
    refusals = {"out": "mine.txt", "in": "destroy", "in/a.jsonl": "destroy", "in/new": "part of"}
    for out, cause in refusals.items():
        with pytest.raises(InputError, match=cause):
            check_copy(find_shards(tmp_path / "in"), tmp_path / out)


@pytest.mark.parametrize("failure", [KeyboardInterrupt, InputError])
def test_a_folder_is_written_whole_or_not_at_all(failure, tmp_path):
    def write():
        with whole_folder(tmp_path / "out", lambda name: name.suffix == ".csv") as draft:
            save(draft / "a.csv", "new")
            if failure is KeyboardInterrupt:
                raise failure
            (tmp_path / "out" / "_late").touch()

    save(tmp_path / "out" / "a.csv", "old")
    with pytest.raises(failure):
        write()
    assert (read(tmp_path / "out"), len(list(tmp_path.iterdir()))) == (["old"], 1)


def test_no_shard_is_written_over_with_the_whole_table(mixed):
    with open_table(mixed) as source, pytest.raises(InputError, match="one of the files"):
        check_output(source.shards[0].path, source)


def test_parquet_files_of_any_name_are_read_and_others_are_not_left_out_in_silence(tmp_path):
    for name in ("a.parquet", "b.parq", "000000_0", "c.snappy"):
        save(tmp_path / "new.parquet", name).rename(tmp_path / name)
    (tmp_path / "notes.csv").write_text("name,date\nJo,2024\n")
    (tmp_path / "rows.dat").write_text("more")
    with pytest.warns(LikewiseWarning) as warned:
        assert read(tmp_path) == ["000000_0", "a.parquet", "b.parq", "c.snappy"]
    assert "rows.dat" in str(warned[0].message)
    assert "notes.csv" in str(warned[1].message)


@pytest.mark.parametrize(
    ("log", "kind"),
    [
        ("_delta_log/0.json", "Delta"),
        (".hoodie/x", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
    ],
)
@pytest.mark.parametrize("path", ["", "/t", "/t/data", "/t/data/*.parquet"])
def test_a_table_with_a_log_of_deletions_is_refused(log, kind, path, tmp_path):
    save(tmp_path / "t" / "data" / "a.parquet", "deleted")
    (tmp_path / "t" / log).parent.mkdir()
    (tmp_path / "t" / log).touch()
    with pytest.raises(InputError, match=f"{kind} table"):
        find_shards(f"{tmp_path}{path}")


def test_parts_of_parquet_files_are_read_in_another_process(tmp_path):
    frame = pd.DataFrame({"text": list("abcde")}, pd.RangeIndex(10, 20, 2, name="id"))
    frame.to_parquet(tmp_path / "a.parquet", row_group_size=2)
    with open_table(tmp_path / "a.parquet") as source:
        parts = pickle.loads(pickle.dumps(source.parts(2, 1 << 30)))
    assert [(part.first_row, part.rows) for part in parts] == [(0, 2), (2, 2), (4, 1)]
    assert parts[1].read().to_pydict() == {"text": ["c", "d"], "id": [14, 16]}
