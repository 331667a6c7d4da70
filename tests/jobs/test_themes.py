import csv
import json
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import likewise
from likewise.collection.k_means import k_means, unit
from likewise.jobs.themes.clustering import _silhouette
from likewise.jobs.themes.naming import name_clusters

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


def test_k_means_finds_planted_clusters_and_the_silhouette_is_scikit_learn_s():
    from sklearn.metrics import silhouette_score

    random, truth = np.random.default_rng(0), np.arange(300) % 12
    vectors = unit(random.normal(size=(12, 32))[truth] + random.normal(0, 0.3, (300, 32)))
    found = k_means(vectors.astype(np.float32), 12, seed=0, restarts=3)
    assert len(set(zip(found, truth, strict=True))) == 12 == found.max() + 1
    distances, clusters = np.abs(1 - vectors @ vectors.T) * (1 - np.eye(300)), truth // 2
    clusters[0] = 6  # A cluster of one.
    expected = silhouette_score(distances, clusters, metric="precomputed")
    assert _silhouette(distances, clusters) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ("Ich habe die Gebühr nicht|Ich will eine Gebühr|Ich kann nicht in das Konto", {"gebühr"}),
        ("Où est le dépôt|Le dépôt n'est pas là|Je n'ai pas de l'argent", {"dépôt"}),
        ("Где моя карта|Это не моя карта|Это мой пароль", {"карта"}),
        ("मेरा कार्ड नहीं है|यह कार्ड है|यह पासवर्ड है", {"कार्ड"}),
        ("我的信用卡丢了|我的信用卡在哪里|我的密码", {"信用卡"}),
        ("カードがありません|カードはどこですか|パスワードです", {"カード"}),
    ],
)
def test_names_keep_their_accents_and_drop_any_language_s_commonest_words(texts, words):
    texts = unicodedata.normalize("NFD", texts).split("|")
    found = set(name_clusters(texts, np.array([0, 0, 1]))[0].replace(",", "").split())
    assert words <= found
    assert not found & {"ich", "die", "nicht", "le", "est", "не", "моя", "है", "我的", "です"}


def test_the_last_example_or_correction_of_a_text_decides_its_row():
    first, second, third = TEXTS[:3]
    found = likewise.label(
        [first, f" {second}", third, "my courier is late"],
        [*TEXTS, first],
        [*TRUTH, "cooking"],
        decisions=[(second, "cooking"), (second, "password"), (third, None)],
    )
    assert found.labels.tolist() == ["cooking", "password", None, "delivery"]
    assert found.confidence[:2].tolist() == [1, 1]


def test_a_row_that_is_not_labelled_yet_decides_nothing(tmp_path):
    rows = [{"text": text, "label": label} for text, label in zip(TEXTS, TRUTH, strict=True)]
    rows[0]["label"] = ""
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with pytest.warns(likewise.LikewiseWarning, match="1 of 60 examples have no label"):
        assert likewise.label(path, path, column="text").labels[0] == "delivery"


def test_stored_corrections_still_decide_their_rows():
    stored = Path(__file__).parents[1] / "fixtures" / "corrections-1.jsonl"
    found = likewise.label(TEXTS[:3], TEXTS, TRUTH, decisions=stored)
    assert found.labels.tolist() == ["cooking", None, "delivery"]


def test_label_takes_themes_as_they_are_also_beside_a_column_of_categories(command, table):
    found, out = likewise.themes(table, 3, column="text"), table.with_name("themes.csv")
    found.write(out)
    names = [found.names[theme] for theme in found.theme[[0, 20]]]
    for examples in (found, out, found.table()):
        assert likewise.label(["lost parcel", "new login"], examples).labels.tolist() == names


def test_rows_that_fit_no_label_become_new_themes_and_are_counted(tmp_path):
    rows = pd.DataFrame({"text": ["lost parcel", "late parcel", *TEXTS[40:]]})
    counts = tmp_path / "counts.csv"
    found = likewise.label(rows, TEXTS[:40:4], TRUTH[:40:4], new_themes=True, counts=counts)
    table = found.table()
    assert (table["label"].isna() == table["new_theme"].notna()).all()
    assert table["new_theme"].notna().sum() >= 5
    written = pd.read_csv(counts)
    assert written["rows"].tolist() == found.counts()["rows"].tolist()
    assert written["rows"].sum() == len(rows)
    for column in ("label", "new_theme"):
        sizes = written.dropna(subset=column).query("rows > 0").set_index(column)["rows"]
        assert sizes.to_dict() == table[column].value_counts().to_dict()


def test_a_new_topic_of_the_same_trade_becomes_a_new_theme():
    """Every row is about a card, so the classifier alone is sure that each has some label."""
    topics = {
        "arrival": ["my card has not arrived", "when is my card delivered", "my card is not here"],
        "fee": ["a fee on my card payment", "card payment was charged extra", "a card payment fee"],
        "twice": ["my card was charged twice", "a double card charge", "duplicate card charge"],
    }
    endings = ["", ", why?", ", please help", " again", " today", ", what now?", " this week"]
    old = [text + end for topic in ("arrival", "fee") for text in topics[topic] for end in endings]
    labels = ["arrival"] * 21 + ["fee"] * 21
    rows = [*old[1::3], *(text + end for text in topics["twice"] for end in endings)]
    examples = [at for at in range(42) if at % 3 != 1]
    taught = [old[at] for at in examples], [labels[at] for at in examples]
    assert np.median(likewise.label(rows, *taught).confidence[14:]) > 0.9
    found = likewise.label(rows, *taught, new_themes=True)
    assert found.labels.tolist() == labels[1::3] + [None] * 21
    assert all(found.new_theme[14:])
    assert found.confidence[14:].max() < 0.5


def test_a_name_has_each_word_in_one_form():
    texts = ["card working", "cards work", "card worked"] * 2 + ["soup"] * 2
    assert name_clusters(texts, np.array([0] * 6 + [1] * 2))[0].count("work") == 1


def test_counts_never_replace_another_file_of_the_run(command, table):
    out = table.with_name("out.csv")
    for counts in (table, out):
        assert "--counts" in command("themes", table, "-o", out, "--counts", counts).refusal()
    assert not out.exists()


@pytest.mark.filterwarnings("ignore::likewise.LikewiseWarning")
def test_texts_in_another_script_are_labelled_and_grouped_by_their_characters():
    cards = ["我的信用卡丢了", "信用卡被偷了怎么办", "新的信用卡还没到"]
    passwords = ["我忘记了密码", "怎么修改登录密码", "密码输入错误"]
    found = likewise.label(cards[1:] + passwords[1:], [cards[0], passwords[0]], ["a", "b"])
    assert found.labels.tolist() == ["a", "a", "b", "b"]
    grouped = likewise.themes(cards + passwords, 2)
    assert [grouped.names[theme] for theme in grouped.theme] == ["信用卡"] * 3 + ["密码"] * 3
