"""No shape of chat hides a text, and what tells two turns apart is compared."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import likewise
from likewise.tables.columns import find_column, texts, turns
from likewise.tables.frames import FrameSource
from likewise.tables.reading import open_table
from likewise.tables.scanning import scan
from likewise.tables.shards import find_shards
from likewise.text.columns import as_list
from likewise.text.turns import as_turns

QUESTION = "Which river flows through Prague?\nName its “source” too."
ASKED = {"role": "user", "content": "Please deal with the account of this customer."}
DONE = {"role": "assistant", "content": "Done."}


def call(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "tool_calls": [{"type": "function", "function": function}]}


def shown(*parts):
    return {"role": "user", "content": [{"type": "text", "text": "What is this?"}, *parts]}


def picture(address):
    return shown({"type": "image_url", "image_url": {"url": address}})


def inline(data):
    return {"role": "user", "parts": [{"inlineData": {"mimeType": "image/png", "data": data}}]}


def used(**arguments):
    part = {"type": "tool_use", "id": "t1", "name": "move", "input": arguments}
    return {"role": "assistant", "content": [part]}


HIDING_PLACES = {
    "replies": {
        "role": "prompter",
        "text": "Hello",
        "replies": [
            {"role": "assistant", "text": "Hi", "replies": [{"role": "prompter", "text": QUESTION}]}
        ],
    },
    "responses": [
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Hello"}]},
        {"type": "function_call", "call_id": "c1", "name": "find", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c1", "output": QUESTION},
    ],
    "summary": [{"type": "reasoning", "summary": [{"type": "summary_text", "text": QUESTION}]}],
    "arguments": [call("search", query=QUESTION)],
    "a key of no known API": [ASKED | {"context": {"retrieved": [QUESTION]}}],
    "a part of no known API": [shown({"type": "quiz", "stem": QUESTION})],
    "a caption": [shown({"type": "image", "caption": QUESTION})],
    "under a key for ids": [ASKED | {"source_id": QUESTION}],
    "a key itself": {QUESTION: "The Vltava."},
    "JSON in a result": [{"role": "tool", "content": json.dumps({"hits": [QUESTION]})}],
    "JSON in a cell": json.dumps({"question": QUESTION}),
    "as pandas spells it": str([{"role": "user", "content": QUESTION}]),
}


def as_parquet(path, values):
    pq.write_table(pa.table({"chat": values, "source": ["a forum"] * len(values)}), path)


def as_json_lines(path, values):
    path.write_text("".join(json.dumps({"chat": value}) + "\n" for value in values))


def as_datasets_saves(path, values):
    """Each turn is JSON by itself, or the whole value is."""
    if isinstance(values[0], list):
        turns = pa.array([[json.dumps(turn) for turn in value] for value in values])
        column = pa.ListArray.from_arrays(turns.offsets, turns.values.cast(pa.json_()))
    else:
        column = pa.array(map(json.dumps, values), pa.json_())
    table = pa.table({"chat": column, "source": ["a forum"] * len(values)})
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table)


def scanned(path, *wanted):
    found = scan(find_shards(path), wanted=wanted)
    return [text for batch in found for text in batch.texts.to_pylist()]


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_a_text_is_found_wherever_it_lies_and_alike_in_every_format(place, tmp_path):
    values = [HIDING_PLACES[place]] * 2
    expected = as_turns(values if place != "a key itself" else [values])[0].to_pylist()
    assert QUESTION in expected
    for save in (as_parquet, as_json_lines, as_datasets_saves):
        save(tmp_path / save.__name__, values)
        assert sorted(scanned(tmp_path / save.__name__, "chat")) == sorted(expected), save


@pytest.mark.parametrize("container", [list, pd.DataFrame])
def test_chats_of_all_shapes_are_read_from_one_table_in_memory(container):
    chats = [value for value in HIDING_PLACES.values() if isinstance(value, list)]
    chats.append(np.array([shown() | {"content": np.array([{"text": QUESTION}])}]))
    source = FrameSource("chats", container([{"chat": chat} for chat in chats]))
    found, rows = turns(source, source.read(), [0])
    assert rows[np.array(found.to_pylist()) == QUESTION].tolist() == list(range(len(chats)))


def test_a_role_is_followed_down_a_tree(tmp_path):
    as_json_lines(tmp_path / "trees", [HIDING_PLACES["replies"]])
    assert scanned(tmp_path / "trees", "chat.user") == ["Hello", QUESTION]


DIFFERENT = {
    "tools": (call("suspend_account", user=7), call("delete_account", user=7)),
    "like a turn": (call("pay", **{"from": "user", "value": 5}), call("pay", value=5)),
    "senders": (used(**{"from": "savings", "value": "5"}), used(**{"from": "loan", "value": "5"})),
    "keys": (call("find", least=5), call("find", most=5)),
    "truth": (used(force=True), used(force=False)),
    "addresses": (picture("https://example.com/a.png"), picture("https://example.com/b.png")),
    "pictures": (picture("data:image/png;base64,aGk="), picture("data:image/png;base64,aG8=")),
    "inline": (inline("aGk="), inline("aG8=")),
    "beside": (ASKED | {"images": ["aGk="]}, ASKED | {"images": ["aG8="]}),
    "files": tuple(shown({"type": "input_file", "file_id": key}) for key in ("file-a", "file-b")),
}


RULES = " ".join(
    f"If a customer writes about a {topic}, look the {topic} up and say what you found."
    for topic in "parcel refund card password invoice voucher return delivery warranty".split()
)


@pytest.mark.parametrize(
    "start", [[], [{"role": "system", "content": RULES}]], ids=["short", "long"]
)
@pytest.mark.parametrize("kind", DIFFERENT)
def test_chats_that_differ_in_a_tool_or_a_picture_are_kept_apart(kind, start, tmp_path):
    chats = [[*start, ASKED, turn] for turn in DIFFERENT[kind]]
    expected = as_list(chats)
    assert likewise.dedupe([*chats, chats[0]]).duplicate_of.tolist() == [-1, -1, 0]
    for save in (as_json_lines, as_datasets_saves):
        save(tmp_path / save.__name__, chats)
        source = open_table(tmp_path / save.__name__)
        assert texts(source, source.read(), find_column(source, "chat")).to_pylist() == expected


def test_ids_times_ratings_and_the_order_of_arguments_tell_no_chats_apart():
    first = [ASKED | {"id": "m1", "created_at": "2024-01-02 10:00", "rank": 1}, used(a=1, b=2)]
    second = [ASKED | {"id": "m2", "created_at": "2025-03-04 11:00", "rank": 2}, used(b=2, a=1)]
    assert len(set(as_list([first, second]))) == 1


def test_pictures_that_are_stored_as_bytes_tell_rows_apart():
    chats = pd.Series([[DONE | {"image": {"bytes": b"\x89PNG" + bytes([n])}}] for n in (1, 2)])
    assert len(set(as_list(chats))) == 2


def chat(*turns):
    return [{"role": role, "content": content} for role, content in turns]


SORRY, AGREED = "I am sorry about that. Can it wait?", "That is fine."
SPEAKERS = {
    "traded": (
        chat(("user", SORRY), ("assistant", AGREED)),
        chat(("assistant", SORRY), ("user", AGREED)),
    ),
    "one turn": (chat(("user", SORRY)), chat(("assistant", SORRY))),
    "system": (
        chat(("system", SORRY), ("user", AGREED)),
        chat(("user", SORRY), ("user", AGREED)),
    ),
    "twice": (
        chat(("user", SORRY), ("assistant", AGREED)),
        chat(("user", SORRY), ("user", AGREED)),
    ),
    "names": tuple(
        [ASKED | {"name": first}, ASKED | {"name": second, "content": AGREED}]
        for first, second in (("ann", "bob"), ("bob", "ann"))
    ),
}


@pytest.mark.parametrize(
    "start", [[], [{"role": "system", "content": RULES}]], ids=["short", "long"]
)
@pytest.mark.parametrize("kind", SPEAKERS)
def test_chats_that_differ_in_who_said_what_are_kept_apart(kind, start):
    assert likewise.dedupe([[*start, *turns] for turns in SPEAKERS[kind]]).kept.all()


def test_one_chat_in_two_formats_is_one_text():
    shared = [{"from": "human", "value": SORRY}, {"from": "gpt", "value": AGREED}]
    assert as_list([shared, SPEAKERS["traded"][0]]) == [f"{SORRY}\n{AGREED}"] * 2
