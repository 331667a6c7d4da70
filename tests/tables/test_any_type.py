"""Arrow tables of random types go through `dedupe --drop` into every format."""

import base64
import csv
import json
import math
import os
import random
import re
import uuid
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from likewise.tables.copying import write_without
from likewise.tables.reading import open_table
from likewise.tables.shards import find_shards

TEXTS = ["The parcel never came.", "The parcel never came.", "How do I reset my password?", "Hi"]
KEPT = [0, 2, 3]
STRINGS = ["", "007", "NA", "=1+1", 'a "b", c', "one\ntwo\tthree", "é😀", " x ", "<r>b</r>", "[1]"]
BYTES = [b"\xff\x00", b"\x80\x81"]
MOMENTS = [datetime(2024, 2, 29, 12, 30, 5), datetime(1969, 12, 31), datetime(1800, 1, 1, 1)]
FINE = datetime(2024, 1, 2, 3, 4, 5, 678901)
LEAVES = [
    (pa.null(), [None]),
    (pa.bool_(), [True, False]),
    (pa.int8(), [-128, 0, 127]),
    (pa.int64(), [-(2**63), 7, 2**53 + 1]),
    (pa.uint64(), [2**64 - 1, 10**14]),
    (pa.float16(), [0.5, -2.0, math.nan]),
    (pa.float32(), [0.25, math.inf, 3.0]),
    (pa.float64(), [0.1, 1e300, -1e-300, math.nan, -math.inf, 0.1 + 0.2]),
    (pa.decimal128(30, 2), [Decimal("1.10"), Decimal("-123456789012345678901234.56")]),
    (pa.decimal256(50, 10), [Decimal("0.0000000001"), Decimal(0)]),
    *((kind, STRINGS) for kind in (pa.string(), pa.large_string(), pa.string_view())),
    *((kind, BYTES) for kind in (pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(2))),
    *((kind, [moment.date() for moment in MOMENTS]) for kind in (pa.date32(), pa.date64())),
    *((pa.timestamp(unit), MOMENTS) for unit in ("s", "ms")),
    *((pa.timestamp(unit), [*MOMENTS, FINE]) for unit in ("us", "ns")),
    *(
        (pa.timestamp("us", zone), [*MOMENTS[:2], FINE])
        for zone in ("UTC", "+05:30", "Europe/Paris")
    ),
    (pa.time32("s"), [time(0), time(23, 59, 59)]),
    (pa.time64("ns"), [time(1, 2, 3, 456789)]),
    (pa.duration("s"), [timedelta(hours=30), timedelta(seconds=-5)]),
    (pa.duration("ns"), [timedelta(microseconds=1), timedelta(days=400)]),
    (pa.uuid(), [uuid.UUID(int=5).bytes, uuid.UUID(int=2**127).bytes]),
    (pa.json_(), ['{"a": 1}']),
]


def random_array(rng, count, depth):
    mask = pa.array([rng.random() < 0.2 for _ in range(count)], pa.bool_())
    shape = rng.choice(["leaf", "list", "struct", "map", "fixed", "coded"]) if depth else "leaf"
    if shape == "leaf":
        kind, values = rng.choice(LEAVES)
        cells = [None if gap else rng.choice(values) for gap in mask.to_pylist()]
        if isinstance(kind, pa.BaseExtensionType):
            return pa.ExtensionArray.from_storage(kind, pa.array(cells, kind.storage_type))
        return pa.array(cells, kind)
    if shape == "coded":
        values = pa.array(STRINGS, rng.choice([pa.string(), pa.large_string()]))
        codes = [None if gap else rng.randrange(len(values)) for gap in mask.to_pylist()]
        if rng.random() < 0.3:
            return pa.RunEndEncodedArray.from_arrays(
                range(1, count + 1), values.take(pa.array(codes, pa.int8()))
            )
        return pa.DictionaryArray.from_arrays(pa.array(codes, pa.int8()), values)
    if shape == "struct":
        keys = rng.sample(["a", "b.c", "role", "content", "type", "é"], rng.randint(1, 3))
        members = [random_array(rng, count, depth - 1) for _ in keys]
        return pa.StructArray.from_arrays(members, keys, mask=mask)
    if shape == "fixed" and rng.random() < 0.2:
        members = [pa.array([[0.5, math.nan]] * count), pa.array([{"at": FINE}] * count)]
        codes = pa.array([rng.randrange(2) for _ in range(count)], pa.int8())
        return pa.UnionArray.from_sparse(codes, members)
    if shape == "fixed":
        return pa.FixedSizeListArray.from_arrays(random_array(rng, 2 * count, depth - 1), 2)
    sizes = [0 if gap else rng.randrange(3) for gap in mask.to_pylist()]
    offsets = np.cumsum([0, *sizes]).tolist()
    items = random_array(rng, offsets[-1], depth - 1)
    if shape == "map":
        keys = pa.array([f"k{number}" for number in range(len(items))], pa.string())
        return pa.MapArray.from_arrays(offsets, keys, items, mask=mask)
    kind = rng.choice([pa.ListArray, pa.LargeListArray, pa.ListViewArray, pa.LargeListViewArray])
    if "View" in kind.__name__:
        return kind.from_arrays(offsets[:-1], sizes, items, mask=mask)
    return kind.from_arrays(offsets, items, mask=mask)


def holds(cell, value):
    """Whether a cell of CSV, JSON or a workbook says what a Python value does."""
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return cell in (None, "") or (value is not None and repr(float(cell)) == repr(value))
    if isinstance(value, dict | list | tuple):
        cell = strict_json(cell) if isinstance(cell, str) else cell
        if isinstance(value, dict):
            return list(cell) == list(value) and holds([*cell.values()], [*value.values()])
        return len(cell) == len(value) and all(map(holds, cell, value))
    if isinstance(value, str | uuid.UUID):
        return (cell or "") == str(value)
    if isinstance(value, bytes):
        return base64.b64decode(cell) == value
    if isinstance(value, bool):
        return cell is value or cell == json.dumps(value)
    if isinstance(value, float):
        return float(cell) == value
    if isinstance(value, int | Decimal):
        return Decimal(str(cell)) == value
    if isinstance(value, timedelta) and isinstance(cell, str):
        hours, minutes, seconds = map(float, re.findall(r"[\d.]+", cell))
        cell = timedelta(0, 3600 * hours + 60 * minutes + seconds) * (-1 if "-" in cell else 1)
    elif isinstance(cell, str):
        cell = (time if isinstance(value, time) else datetime).fromisoformat(cell)
    return cell == (datetime.combine(value, time()) if type(value) is date else value)


def strict_json(text):
    return json.loads(text, parse_float=Decimal, parse_constant=pytest.fail)


def rows_in(path):
    if path.suffix == ".xlsx":
        return list(openpyxl.load_workbook(path).active.values)[1:]
    with open(path, encoding="utf-8", newline="") as file:
        if "json" not in path.suffix:
            return list(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t"))[1:]
        rows = strict_json(file.read()) if path.suffix == ".json" else map(strict_json, file)
        return [list(row.values()) for row in rows]


@pytest.mark.parametrize("seed", range(int(os.environ.get("LIKEWISE_SEEDS", 16))))
def test_a_table_of_any_types_comes_back_whole_or_is_refused(seed, tmp_path, command):
    rng = random.Random(seed)
    table = pa.table({"text": TEXTS} | {f"c{n}": random_array(rng, 4, n % 4) for n in range(8)})
    source = tmp_path / rng.choice(["in.parquet", "in.arrow"])
    try:
        pq.write_table(table, tmp_path / "in.parquet")
        stored = pq.read_table(tmp_path / "in.parquet")
    except pa.ArrowException:
        source, stored = tmp_path / "in.arrow", None
    with pa.ipc.new_stream(tmp_path / "in.arrow", table.schema) as stream:
        stream.write_table(table, 3)
    expected = [table.to_pylist()[row] for row in KEPT]
    write_without(find_shards(source), [np.array([1])], copy := tmp_path / f"copy{source.suffix}")
    with open_table(source) as before, open_table(copy) as after:
        assert after.stored == before.stored
        assert repr(after.read().to_pylist()) == repr(before.read().take(KEPT).to_pylist())
    for ending in (".parquet", ".csv", ".tsv", ".jsonl", ".json", ".xlsx"):
        out = tmp_path / f"out{ending}"
        outcome = command("dedupe", source, "--column", "text", "--drop", "-o", out)
        if outcome.status and ending == ".parquet" and stored is None:
            assert "Parquet cannot hold" in outcome.refusal()
            assert not out.exists()
            continue
        assert outcome.status == 0, outcome.err
        if ending == ".parquet" and stored is not None:
            wanted = [stored.to_pylist()[row] for row in KEPT]
            assert repr(pq.read_table(out).to_pylist()) == repr(wanted)
        elif ending != ".parquet":
            for row, wanted in zip(rows_in(out), expected, strict=True):
                for cell, (name, value) in zip(row, wanted.items(), strict=True):
                    assert holds(cell, value), (ending, table[name].type, cell, value)
        else:
            assert pq.read_table(out).num_rows == len(KEPT)
