"""Lists and chats are read as their texts."""

import json
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise import InputError
from likewise.cli.declaring import refuse_repeats
from likewise.cli.main import build_app
from likewise.running.given import choose_columns
from likewise.tables.choosing import text_column
from likewise.tables.columns import find_column, joined_texts, texts, turns
from likewise.tables.reading import open_table
from likewise.tables.scanning import scan
from likewise.tables.shards import find_shards
from likewise.tables.turns import pieces
from likewise.text.columns import as_list
from likewise.text.nested import texts_in
from likewise.text.turns import as_turns

Q, A = "Which planet is largest?\nMars\nJupiter", "It is Jupiter."
OPENAI = [{"role": "user", "content": Q, "name": "jo"}, {"role": "assistant", "content": A}]
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "aGk="}}
CHATS = {
    "openai": OPENAI,
    "sharegpt": [{"from": "human", "value": Q}, {"from": "gpt", "value": A, "weight": 1}],
    "blocks": [
        {"role": "user", "content": [IMAGE, {"type": "text", "text": Q}]},
        {"role": "assistant", "content": [{"type": "text", "text": A}]},
    ],
    "gemini": [{"role": "user", "parts": [{"text": Q}]}, {"role": "model", "parts": [{"text": A}]}],
    "transcript": f"\n\nHuman: {Q}\n\nAssistant: {A}",
    "in a string": json.dumps(OPENAI),
}


def save(path, records):
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    elif path.suffix == ".json":
        path.write_text(json.dumps(records if len(records) > 1 else records[0], indent=1))
    else:
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read(path, wanted=None):
    source = open_table(path)
    with source:
        position = text_column(source, wanted)
        return texts(source, source.read([position]), position).to_pylist()


def scanned(path, *wanted):
    found = scan(find_shards(path), wanted=wanted)
    return [pair for t in found for pair in zip(t.rows.tolist(), t.texts.to_pylist(), strict=True)]


@pytest.mark.parametrize("ending", [".jsonl", ".json", ".parquet"])
@pytest.mark.parametrize("style", CHATS)
def test_a_chat_is_read_whole_by_role_or_turn_by_turn(style, ending, tmp_path):
    path = save(tmp_path / f"one{ending}", [{"id": "a1", "chat": CHATS[style]}])
    (asked,) = read(path, "chat.user")
    assert re.sub(r"^attachment \d+\n", "", asked) == Q
    assert read(path) == [f"{asked}\n{A}"]
    assert read(path, "chat[0]") == read(path, "chat[role=human]") == [asked]
    assert read(path, "CHAT.assistant[-1]") == [A]
    assert scanned(path) == [(0, Q), (0, A)]
    assert scanned(path, "chat.assistant") == [(0, A)]


def test_tool_calls_and_their_results_are_text_but_their_ids_are_not():
    call = {"id": "c1", "type": "function", "function": {"name": "f", "arguments": json.dumps([Q])}}
    result = {"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": A}]}
    chat = [{"role": "assistant", "tool_calls": [call]}, {"role": "user", "content": [result]}]
    assert texts_in(chat) == [Q, A]


@pytest.mark.parametrize("ending", [".jsonl", ".parquet"])
def test_a_path_leads_into_objects_and_lists(ending, tmp_path):
    rows = [{"a.b": "dotted", "meta": {"title": Q, "year": 1999, "tags": ["x", "y"]}}]
    path = save(tmp_path / f"rows{ending}", [*rows, {"a.b": "", "meta": None}])
    assert read(path, "meta") == [f"{Q}\n1999\nx\ny", ""]
    assert read(path, "meta.tags[1]") == read(path, "2.tags.1") == ["y", ""]
    assert read(path, "meta.year") == ["1999", ""]
    assert read(path, "a.b") == ["dotted", ""]


@pytest.mark.parametrize("wanted", ["chat.usr", "chat.system", "chat[5]", "chats"])
def test_a_path_that_leads_nowhere_is_refused(wanted, tmp_path):
    path = save(tmp_path / "rows.jsonl", [{"chat": OPENAI}])
    for reader in (read, scanned):
        with pytest.raises(InputError, match="chat"):
            reader(path, wanted)


def test_rows_without_any_text_do_not_scan_as_clean(tmp_path):
    with pytest.raises(InputError, match="no text in any column"):
        scanned(save(tmp_path / "tokens.jsonl", [{"input_ids": [1, 2]}]))


def test_several_columns_are_joined_or_taken_turn_by_turn(tmp_path):
    rows = [{"id": "r1", "question": Q, "options": ["Yes", "No"], "vector": [0.5, 1.5, 2.5]}]
    source = open_table(save(tmp_path / "rows.parquet", [*rows, {"question": A}]))
    table, positions = source.read(), choose_columns(source, ["question", "2", "options"])
    assert positions == [1, 2]
    assert joined_texts(source, table, positions).to_pylist() == [f"{Q}\nYes\nNo", A]
    found, rows = turns(source, table, [find_column(source, "options[-1]"), 1], 10)
    assert (found.to_pylist(), rows.tolist()) == (["No", Q, A], [10, 10, 11])


def test_an_option_for_one_column_is_refused_twice():
    from typer.main import get_command

    program = get_command(build_app(("evaluate", "dedupe")))
    refuse_repeats(program, ["dedupe", "x", "--column", "a", "--column", "b"])
    with pytest.raises(InputError, match="--gold-column is given twice"):
        refuse_repeats(program, ["evaluate", "x", "--gold-column=a", "--gold-column", "b"])


@pytest.mark.parametrize("ending", [".jsonl", ".parquet"])
def test_dedupe_compares_the_chosen_turns_and_writes_chats_back(ending, tmp_path, command):
    chats = [
        [{"role": "user", "content": q}, {"role": "assistant", "content": A}] for q in (Q, "Hi")
    ]
    path = save(tmp_path / f"in{ending}", [{"messages": chat} for chat in chats])
    for role, kept in (("user", chats), ("assistant", chats[:1])):
        out = tmp_path / "out.json"
        assert not command(
            "dedupe", path, "--column", f"messages.{role}", "--drop", "-o", out
        ).status
        assert json.loads(out.read_text()) == [{"messages": chat} for chat in kept]


CHAT = [{"role": "user", "content": Q}, {"role": "assistant", "content": A}]


@pytest.mark.parametrize("container", [list, pa.array, pd.Series, pl.Series])
def test_python_takes_chats_where_it_takes_texts(container):
    chats = container([CHAT, None, CHAT[1:]])
    assert as_list(chats) == [f"{Q}\n{A}", "", f"ASSISTANT: {A}"]
    found, rows = as_turns(chats)
    assert (found.to_pylist(), rows.tolist()) == ([Q, A, "", A], [0, 0, 1, 2])


def test_python_takes_lists_of_texts_but_no_rows_or_numbers():
    assert as_list([np.array(["a", "b"]), "c", ["d"]]) == ["a\nb", "c", "d"]
    for item in (("a", "b"), {"text": "a"}, [1, 2]):
        with pytest.raises(InputError, match="position 1"):
            as_list([["a"], item])


WORDS = st.sampled_from([None, "", "user", "text", "image", "a b", "é"])
KEYS = st.sampled_from(["role", "content", "from", "value", "type", "text", "name", "id", "data"])
SHAPES = st.recursive(
    st.sampled_from([WORDS, st.none() | st.integers(0, 9)]),
    lambda inner: (
        inner.map(lambda items: st.none() | st.lists(items, max_size=3))
        | st.dictionaries(KEYS, inner, min_size=1).map(
            lambda d: st.none() | st.fixed_dictionaries(d)
        )
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(SHAPES.flatmap(lambda shape: st.lists(shape, min_size=1, max_size=5)))
def test_a_whole_column_gives_what_each_of_its_cells_gives(values):
    column = pa.array(values[:1] + values).slice(1)
    found, rows = pieces(column)
    cells = column.to_pylist()  # Arrow gives all of them their keys in one order.
    expected = [(row, text) for row, value in enumerate(cells) for text in texts_in(value)]
    assert list(zip(rows.tolist(), found.to_pylist(), strict=True)) == expected
