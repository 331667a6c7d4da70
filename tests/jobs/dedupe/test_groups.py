"""Which row stays, loose groups, documents, decisions, an index, and other thresholds."""

import itertools
import random
from pathlib import Path

import numpy as np
import pytest

import likewise
from likewise import dedupe
from likewise.jobs.dedupe.linkage import link

REQUESTS = [
    "My card has not arrived yet",
    "How do I close my account?",
    "My new card still hasn't arrived",
    "How can I close this account?",
    "My card has not arrived yet",
    "How do I close my bank account?",
    "What is the exchange rate for euros?",
    "My card has arrived",
]


@pytest.fixture(scope="module")
def article(sentences):
    return lambda start: ". ".join(sentences[start : start + 15]) + "."


@pytest.fixture(scope="module")
def queries(data):
    lines = (data / "dev/banking77.tsv").read_text("utf-8").splitlines()
    return [line.split("\t")[0] for line in lines[:500]]


@pytest.mark.parametrize(
    ("keep", "stays"), [(None, 0), ("first", 0), ("last", 4), ("longest", 2), ("commonest", 1)]
)
@pytest.mark.parametrize("loose", [False, True])
def test_keep_chooses_the_row_that_stays(keep, stays, loose):
    texts = ["I can't pay", "i cant pay", "I cannot pay!", "i cant pay", "I can't pay.", "Thanks"]
    found = dedupe(texts, keep=keep, loose=loose)
    assert found.duplicate_of.tolist() == [-1 if n in (stays, 5) else stays for n in range(6)]
    assert found.group.tolist() == [0, 0, 0, 0, 0, 1]
    assert found.group_size.tolist() == [5, 5, 5, 5, 5, 1]


def test_loose_groups_rewordings_and_drop_counts_them(command, tmp_path):
    assert dedupe(REQUESTS, loose=True).group.tolist() == [0, 1, 0, 1, 0, 1, 2, 3]
    (tmp_path / "in.csv").write_text("\n".join(["text", *REQUESTS]))
    command("dedupe", tmp_path / "in.csv", "--loose", "--drop", "-o", tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert lines[:3] == ["text,group_size", f"{REQUESTS[0]},3", f"{REQUESTS[1]},3"]


def test_no_loose_group_holds_a_conflict(model, queries):
    found = dedupe(queries, loose=True)
    assert found.kept.mean() < 0.7
    # A plain duplicate goes where its kept row goes.
    rows = np.flatnonzero(dedupe(queries).kept)
    pairs = [pair for pair in itertools.combinations(rows, 2) if np.ptp(found.group[[*pair]]) == 0]
    lefts, rights = ([queries[row] for row in side] for side in zip(*pairs, strict=True))
    assert set(model.judge(lefts, rights).conflicts) == {""}


def test_linkage_finds_the_groups_of_scipys_average_linkage():
    from scipy.cluster.hierarchy import fcluster, linkage

    random = np.random.default_rng(0)
    points = np.repeat(random.uniform(0, 100, (30, 2)), 8, axis=0) + random.normal(0, 0.3, (240, 2))
    lefts, rights = np.tril_indices(len(points), -1)

    def grade(lefts, rights):
        return (5 - np.linalg.norm(points[lefts] - points[rights], axis=1)).astype(np.float32)

    near = grade(lefts, rights) >= 3
    ours = link(len(points), lefts[near], rights[near], grade, min_score=3)
    theirs = fcluster(linkage(points, "average"), 2, "distance")
    assert ((ours[lefts] == ours[rights]) == (theirs[lefts] == theirs[rights])).all()


def test_linkage_does_not_chain():
    def grade(lefts, rights):
        return (5 - np.abs(lefts - rights)).astype(np.float32)

    leaders = link(100, np.arange(1, 100), np.arange(99), grade, min_score=3)
    assert 2 <= np.bincount(leaders).max() <= 6


@pytest.mark.parametrize("loose", [False, True])
def test_another_threshold_gives_exactly_a_run_at_it(queries, loose):
    found = dedupe(queries[:300], loose=loose)
    for threshold in (3.6, 5, 4.2, 4, 2.9):
        run, tried = dedupe(queries[:300], loose=loose, min_score=threshold), found.at(threshold)
        assert tried.to_arrow() == run.to_arrow()


def test_the_summary_counts_what_runs_give(queries):
    found = dedupe(queries)
    assert f"of which {(found.review_with >= 0).sum()} to review" in found.summary()
    assert f"{(~dedupe(queries, min_score=4).kept).sum()} at 4;" in found.summary()


@pytest.mark.parametrize("loose", [False, True])
def test_a_row_has_a_reason_just_if_it_names_another(model, queries, loose):
    found = dedupe(queries, loose=loose)
    assert ((found.reason != "") == (np.maximum(found.duplicate_of, found.review_with) >= 0)).all()
    above = np.tril(model.matrix(queries) >= found.min_score, -1).any(axis=1)
    assert (found.reason[above] != "").all()


@pytest.mark.parametrize("loose", [False, True])
def test_two_rows_with_a_no_never_end_in_one_group(loose):
    texts = ["I can't log in", "I cannot log in", "I can not log in!"]
    found = dedupe(texts, decisions=[(texts[1], texts[2], "no")], loose=loose)
    assert found.duplicate_of.tolist() == [-1, 0, -1]
    assert (found.review_with[2], found.reason[2]) == (-1, "decided to differ")


def test_rows_that_agree_but_for_a_blank_are_flagged():
    found = dedupe(["Ada Byrne", "Ada Byrne", "Omar Khan"], ["555 0134", "", "555 0177"])
    assert found.kept.all()
    assert found.review_with.tolist() == [-1, 0, -1]
    assert found.reason[1] == 'blank cell: "555 0134" in the other row only'
    assert "likewise link" in found.summary()


@pytest.mark.parametrize("loose", [False, True])
@pytest.mark.parametrize("clean", [None, True])
def test_two_instructions_before_one_text_stay_apart_though_cleaning_takes_them(
    sentences, loose, clean
):
    prompt = "You are a careful translator. Translate the following sentence into {}:\n{}."
    texts = [
        prompt.format(tongue, text) for text in sentences[:30] for tongue in ("French", "Dutch")
    ]
    found = dedupe([*texts, texts[0].lower()], loose=loose, clean=clean)
    assert (found.group[0:60:2] != found.group[1:60:2]).all()
    assert found.duplicate_of[60] == 0


def test_one_message_under_two_signatures_is_no_exact_repeat():
    texts = [f"The printer is jammed.\n\nKind regards,\n{name}" for name in ("Ann Lee", "Bob Roy")]
    assert dedupe(texts, clean=True).reason.tolist() == ["", "the same once cleaned"]


def test_the_fuller_document_is_kept_wherever_it_stands(article):
    texts = [article(0), article(20), f"{article(0)}\nShare this article with a friend."]
    for keep in (None, "first"):
        found = dedupe(texts, keep=keep)
        assert found.duplicate_of.tolist() == [2, -1, -1]
    assert "footer" in found.reason[0]
    assert dedupe(texts, keep="first", loose=True).duplicate_of.tolist() == [-1, -1, 0]


def test_an_edited_document_is_held_with_its_changed_words_unless_loose(article):
    texts = [f"{article(0)} The fee is ${fee} in all. {article(20)}" for fee in (1200, 1500)]
    texts.insert(1, article(40))
    found = dedupe(texts)
    assert found.kept.all()
    assert found.review_with.tolist() == [-1, -1, 0]
    assert "1500" in found.reason[2]
    assert "1200" in found.reason[2]
    assert dedupe(texts, loose=True).duplicate_of.tolist() == [-1, -1, 0]


def test_an_index_is_held_to_the_same_decision(article):
    known = ["Deep cut to the left finger with damage to the nail", REQUESTS[0], article(0)]
    index = likewise.Index([*known, f"Translate into French:\n{article(20)}"])
    texts = [
        "Deep cut to the left thumb with damage to the nail",
        "my card has not arived yet",
        article(0).replace(". ", ".\n"),
        f"Translate into German:\n{article(20)}",
        f"{article(0)}\nCorrection: the piano was never sold.",  # It holds more than the index has.
        "My new card still hasn't arrived",
    ]
    found = dedupe(texts, against=index)
    assert found.indexed == [None, 1, 2, None, None, None]
    assert found.reason[1] == "in the index: typo"
    assert '"thumb" / "finger"' in found.reason[0]
    assert dedupe(texts, against=index, loose=True).indexed[3::2] == [None, 1]


def test_the_cache_example_does_not_answer_another_instruction(article, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "examples")
    from semantic_cache import SemanticCache

    cache = SemanticCache(ask=lambda question: question[:21])
    for text in (article(0), "The piano is in the garden."):
        answers = [
            cache.answer(f"Translate into {to}: {text}") for to in ("French", "German", "french")
        ]
        assert answers == [f"Translate into {to}" for to in ("French", "German", "French")]


def test_keep_leaves_plain_groups_as_they_are(sentences):
    texts = [form for text in sentences[:100] for form in (text, text.upper(), f"{text}!")]
    random.Random(0).shuffle(texts)
    assert dedupe(texts).group.tolist() == dedupe(texts, keep="last").group.tolist()
    assert set(dedupe(texts).group_size) == {3}


REPORT = " ".join(f"Station {number} reported calm seas and a light wind." for number in range(15))


@pytest.mark.parametrize(
    ("one", "other"),
    [("Make this friendlier. {}", "Make this stricter. {}"), ("{}\nYes.", "{}\nNo.")],
)
def test_two_requests_or_answers_about_one_text_stay_apart_even_if_loose(one, other):
    assert dedupe([one.format(REPORT), other.format(REPORT)], loose=True).kept.all()


def test_a_document_that_is_held_for_its_instruction_names_it():
    found = dedupe([REPORT, f"Translate into French:\n{REPORT}"])
    assert found.reason[1] == 'passage: "Translate into French" in this row only'


def test_the_summary_counts_duplicates_that_score_below_the_threshold():
    texts = ["How can I pay the bill in the app?", "How do I pay a bill in the app?"]
    assert "below 4.5 but differ only harmlessly: 1." in dedupe(texts, min_score=4.5).summary()
    assert dedupe(texts, min_score=4.6).kept.all()


def test_a_large_table_is_not_tried_at_lower_thresholds_for_its_summary():
    texts = ["Reset my password"] * 2_001
    assert "would remove: 2,000 at 4.75; 2,000 at 5." in dedupe(texts).summary()
    assert "other thresholds" not in dedupe(texts, min_score=5).summary()
