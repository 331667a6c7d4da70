"""Tables with statistics, two tables, answers, and the command."""

import csv
import logging
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import likewise
from likewise.jobs.link import blocking
from likewise.jobs.link.grouping import group

CUSTOMERS = Path(__file__).parents[3] / "examples" / "customers.csv"


def people(count, seed=0):
    rng = np.random.default_rng(seed)
    sounds = [a + b for a in "bdfgklmnprstv" for b in "aeiou"]

    def word():
        return "".join(rng.choice(sounds, 3)).title()

    towns = [word() for _ in range(12)]
    return [
        {"name": f"{word()} {word()}", "town": rng.choice(towns).item()}
        | {"phone": str(rng.integers(10**9, 10**10))}
        for _ in range(count)
    ]


def mistyped(row):
    return row | {"name": row["name"][:-2] + row["name"][-1], "phone": ""}


def text(row):
    return "\n".join(map(str, row.values()))


@pytest.mark.parametrize("small", [30_000, 10], ids=["as a small table", "as a large one"])
def test_copies_are_found_among_strangers(monkeypatch, small):
    monkeypatch.setattr(blocking, "_SMALL", small)
    rows = people(400)
    found = likewise.link(rows + [mistyped(row) for row in rows[:80]])
    assert found.entity.tolist() == [*range(400), *range(80)]
    assert (found.confidence[400:] > 0.5).all()
    assert np.isnan(found.confidence[80:400]).all()


def test_a_table_without_duplicates_has_no_links():
    assert likewise.link(people(600)).entity.tolist() == list(range(600))
    assert (likewise.link(people(300), people(300, seed=1)).partner == -1).all()


def test_an_unlisted_placeholder_links_nothing():
    rows = [row | {"name": "Cash sale", "phone": ""} for row in people(60, seed=1)] + people(200)
    assert likewise.link(rows).entity.tolist() == list(range(260))


def test_twins_and_parts_stay_apart_among_true_copies():
    rows = people(200)
    rows += [mistyped(row) for row in rows[:60]]
    home = {"town": "Leeds", "phone": "0113 496 0123"}
    names = ["Jayden Moss", "Kayden Moss", "Flow of Gases, Part I", "Flow of Gases, Part II"]
    found = likewise.link(rows + [{"name": name} | home for name in names])
    assert len(set(found.entity[-4:])) == 4
    assert (260, 261) in found.questions[:5]


def test_a_chain_of_near_pairs_does_not_become_one_group():
    lefts, rights = np.triu_indices(30, 1)
    chances = np.where(rights - lefts == 1, 0.9, 0.05)
    groups = group(30, lefts, rights, chances, np.zeros(len(lefts), np.int8), 0.5)
    assert np.bincount(groups).max() == 2


def test_columns_are_paired_by_content_and_the_note_says_so(caplog):
    rows = people(200)
    other = [
        {"tel": row["phone"], "first": first, "last": last, "place": row["town"], "no": number}
        for number, row in enumerate(rows[::-1][:150])
        for first, last in [row["name"].split()]
    ]
    with caplog.at_level(logging.INFO, "likewise"):
        found = likewise.link(rows, other)
    assert found.partner.tolist() == [-1] * 50 + list(range(149, -1, -1))
    assert "by content: name / first + last, town / place, phone / tel (phone)" in caplog.text
    assert found.table()[-1]["partner_tel"] == rows[-1]["phone"]


def test_two_tables_merge_into_the_things_of_both():
    first = [{"name": "Ann Moore", "phone": None}, {"name": "Raj Patel", "phone": 4155550132}]
    second = [{"Name": "Li Wei", "phone": "", "tier": 1}]
    second.append({"Name": "Ann Moore", "phone": "0113 496 0123", "tier": 2})
    assert [list(row.values()) for row in likewise.link(first, second).merged()] == [
        ["Ann Moore", "0113 496 0123", 2, "1", "2"],
        ["Raj Patel", "4155550132", None, "2", ""],
        ["Li Wei", "", 1, "", "1"],
    ]


def test_answers_overrule_their_pairs_and_are_not_asked_again():
    rows = list(csv.DictReader(CUSTOMERS.open(encoding="utf-8")))
    said = {(0, 2): False, (6, 8): True, (3, 10): True, (1, 12): False}
    decisions = [(text(rows[one]), text(rows[other]), yes) for (one, other), yes in said.items()]
    found = likewise.link(CUSTOMERS, decisions=decisions)
    assert {pair: found.entity[pair[0]] == found.entity[pair[1]] for pair in said} == said
    assert not set(said) & set(found.questions)
    assert found.entity[9] not in found.entity[:9]


def test_a_no_parts_rows_that_differ_in_their_id_alone():
    rows = [{"id": number, "name": "Ann Moore"} for number in (1, 2)]
    no = [(text(rows[0]), text(rows[1]), False)]
    assert likewise.link(rows, decisions=no).entity.tolist() == [0, 1]
    assert likewise.link(rows[:1], rows[1:], decisions=no).partner.tolist() == [-1]


def test_answers_improve_the_pairs_that_nobody_answered():
    rows = people(300)
    rows += [row | {"name": f"{row['name']} Annex"} for row in rows[:100]]
    assert likewise.link(rows).entity.max() == 299
    noes = [(text(rows[n]), text(rows[300 + n]), False) for n in range(20)]
    assert likewise.link(rows, decisions=noes).entity.max() > 390


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])
def test_tables_come_back_as_their_own_kind(kind):
    given = kind([{"name": "Ann Moore", "born": 1980}, {"name": "ann moore", "born": None}])
    found = likewise.link(given)
    assert type(found.table()) is type(found.merged()) is type(given)
    assert (len(found.table()), len(found.merged())) == (2, 1)


def test_the_command_marks_and_merges(command, tmp_path):
    marked, merged = tmp_path / "marked.csv", tmp_path / "merged.csv"
    assert command("link", CUSTOMERS, "-o", marked, "--merged", merged).status == 0
    assert pd.read_csv(marked)["entity"].tolist() == [1, 2, 1, 3, 4, 2, 5, 4, 6, 7, 8, 9, 2]
    assert pd.read_csv(merged).loc[1, ["phone", "source_rows"]].tolist() == [
        "512-555-0148",
        "2; 6; 13",
    ]


def test_the_merged_table_replaces_no_input(command, tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    for path in (first, second):
        path.write_bytes(CUSTOMERS.read_bytes())
    for path in (first, second):
        assert command("link", first, second, "--merged", path).status == 2
        assert path.read_bytes() == CUSTOMERS.read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_confidence": 90}, "above 0 and up to 1"),
        ({"columns": ["nmae"]}, 'no column "nmae"'),
        ({"other_column": "name"}, "second table"),
        ({"other": [{"a": "red", "b": "green"}]}, "--other-column"),
    ],
)
def test_bad_input_is_refused_with_its_remedy(options, message):
    with pytest.raises(likewise.InputError, match=message):
        likewise.link(CUSTOMERS, **options)


@pytest.mark.parametrize(("name", "least"), [("restaurants", 0.93), ("childcare", 0.9)])
def test_public_tables_keep_their_f1(data, name, least):
    frame = pd.read_csv(data / f"dev/records/{name}.csv.gz")
    frame["found"] = likewise.link(frame.drop(columns="entity")).entity

    def pairs(*keys):
        sizes = frame.groupby(list(keys)).size()
        return (sizes * (sizes - 1)).sum()

    assert 2 * pairs("found", "entity") / (pairs("found") + pairs("entity")) > least
