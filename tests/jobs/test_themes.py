import csv
import json

import numpy as np
import pytest

import likewise

TOPICS = {
    "delivery": ["parcel", "package", "delivery", "shipment", "courier"],
    "password": ["password", "login", "username", "passcode", "sign-in"],
    "cooking": ["soup", "recipe", "oven", "pasta", "sauce"],
}
FORMS = ["a question about the {}", "{} problem", "help with my {}", "the {} again"]
TEXTS = [form.format(word) for words in TOPICS.values() for word in words for form in FORMS]
TRUTH = np.repeat(list(TOPICS), 20)


def test_themes_part_plain_topics_and_name_them_by_their_own_words():
    with pytest.warns(likewise.LikewiseWarning, match="1 of 61"):
        found = likewise.themes([*TEXTS, ""], 3)
    assert found.theme[-1] == -1
    assert len(set(zip(found.theme, TRUTH, strict=False))) == 3
    assert found.sizes.tolist() == [20, 20, 20]
    for name, examples in zip(found.names, found.examples, strict=True):
        assert any(word in name for word in TOPICS[TRUTH[examples[0]]])


def test_themes_are_seeded_and_a_stray_is_least_typical():
    texts = [*TEXTS, "Volcanic ash grounded the senate"]
    assert (
        likewise.themes(texts, seed=3).theme.tolist()
        == likewise.themes(texts, seed=3).theme.tolist()
    )
    assert likewise.themes(texts, 3).typicality.argmin() == 60


@pytest.mark.parametrize("texts", [[], ["one"], ["one", "one"], ["one", "a lamp"]])
def test_tiny_inputs_work(texts):
    assert len(likewise.themes(texts).theme) == len(texts)
    assert len(likewise.related(texts).indices) == len(texts)
    assert len(likewise.label(texts, ["tea", "cars"], ["a", "b"]).labels) == len(texts)


def test_labels_come_from_names_alone_and_abstain_on_request():
    names = list(TOPICS)
    assert np.mean(likewise.label(TEXTS, names, names).labels == TRUTH) > 0.9
    found = likewise.label(
        ["my parcel is late", "Glaciers carve valleys"], TEXTS, TRUTH, min_confidence=0.6
    )
    assert found.labels.tolist() == ["delivery", None]
    assert found.accuracy > 0.9


def test_a_sample_meets_a_rare_topic():
    texts = [f"{text} {n}" for text in TEXTS[:40] for n in ("", "now", "please", "today")] + TEXTS[
        40:46
    ]
    chosen = likewise.sample(texts, 12).indices
    assert len(set(chosen)) == 12
    assert chosen.max() >= 160


@pytest.fixture
def table(tmp_path):
    with open(tmp_path / "rows.csv", "w", newline="") as file:
        rows = [(f"{n:03}", *row) for n, row in enumerate(zip(TEXTS, TRUTH, strict=True))]
        csv.writer(file).writerows([("id", "text", "category"), *rows])
    return tmp_path / "rows.csv"


@pytest.mark.parametrize(
    ("job", "count", "column"),
    [
        (["themes"], 60, "theme_name"),
        (["sample", "--count", 5], 5, "id"),
        (["related", "--top-k", 1], 60, "match_id"),
    ],
)
def test_the_commands_give_the_table_back_whole(command, table, job, count, column):
    assert command(*job, table, "--clean", "-o", table.with_name("out.csv")).status == 0
    rows = list(csv.DictReader(table.with_name("out.csv").read_text().splitlines()))
    assert len(rows) == count
    assert rows[-1][column]
    assert all(TEXTS[int(row["id"])] == row["text"] and len(row["id"]) == 3 for row in rows)


def test_label_finds_the_column_of_labels_and_reports_its_accuracy(command, table):
    done = command("label", table, table)
    assert "Cross-validated accuracy" in done.err
    assert [
        row["label"] for row in csv.DictReader(done.out.splitlines(), delimiter="\t")
    ] == TRUTH.tolist()


def test_evaluate_and_fit_take_groups_and_answers(command, table, tmp_path):
    for option in ("--group-column", "--answer-column"):
        found = json.loads(command("evaluate", table, option, "category", "--json").out)
        assert found["answerable"] == 60
        assert found["recall"]["10"] >= found["recall"]["1"] > 0.7
    done = command("fit", table, "--group-column", "category", "-o", tmp_path / "fitted")
    assert "in the top 5" in done.out
    assert likewise.load(tmp_path / "fitted").score("soup", "soup") == 5


def test_random_labels_give_no_threshold_and_a_stored_low_one_is_not_used(
    command, table, model, tmp_path
):
    rng = np.random.default_rng(0)
    with pytest.warns(likewise.LikewiseWarning):
        assert likewise.fit(TEXTS, rng.permutation(TEXTS), rng.random(60) < 0.5).threshold is None
    model.scorer.rescaled(model.scorer.scale(), 0.07).save(tmp_path / "low")
    assert (
        "--min-score" in command("dedupe", table, "--drop", "--model", tmp_path / "low").refusal()
    )
    assert command("dedupe", table, "--model", tmp_path / "low", "--min-score", 4.6).status == 0
