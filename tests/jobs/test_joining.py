import json
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import likewise
from likewise.collection.ranking import Shortlists
from likewise.jobs.match.assignment import assign

DECISIONS = Path(__file__).parents[1] / "fixtures" / "decisions-1.jsonl"
WORDS = "red blue small large wooden steel chair table lamp shelf desk sofa".split()


@pytest.mark.parametrize("seed", range(40))
def test_an_assignment_has_the_highest_total_that_any_has(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 40, 2)
    merits = rng.integers(1, 5 if seed % 2 else 150, shape) * (rng.random(shape) < rng.random())
    room, (lefts, rights) = rng.integers(0, 4, shape[1]), map(np.array, np.nonzero(merits))
    chosen = assign(Shortlists(lefts, rights, merits[lefts, rights] / 4, None, None, None), room)
    assert len(set(lefts[chosen])) == len(chosen)
    assert (np.bincount(rights[chosen], minlength=len(room)) <= room).all()
    seats = merits.repeat(room, axis=1) ** 2
    best = seats[linear_sum_assignment(-seats)].sum()
    assert (merits[lefts, rights][chosen] ** 2).sum() == best


@pytest.mark.parametrize("count", [20, 400])
@pytest.mark.parametrize("are_copies", [False, True])
def test_one_to_one_serves_all_queries_that_want_the_same_few(count, are_copies):
    rng = np.random.default_rng(0)
    lefts = [f"a red lamp{'' if are_copies else '!' * n}" for n in range(count)]
    rights = [" ".join(rng.choice(WORDS, 4)) for _ in range(count)]
    found = likewise.match(lefts, rights, min_score=0, one_to_one=True)
    assert sorted(found.indices[:, 0]) == list(range(count))


@pytest.mark.parametrize("min_score", [1, 2.5, 3.5])
def test_one_to_one_leaves_no_query_and_free_candidate_that_reach_the_threshold(model, min_score):
    rng = np.random.default_rng(0)
    lefts = [" ".join(rng.choice(WORDS[:8], 3)) for _ in range(300)]
    rights = [" ".join(rng.choice(WORDS[2:], 4)) for _ in range(300)]
    found = likewise.match(lefts, rights, min_score=min_score, one_to_one=True).indices[:, 0]
    assert len(set(found[found >= 0])) == (found >= 0).sum()
    free = [rights[row] for row in np.setdiff1d(range(300), found)]
    for row in np.flatnonzero(found < 0):
        assert model.score([lefts[row]] * len(free), free).max() < min_score


def test_an_answers_phrasings_vote_together(given_vectors):
    """Three phrasings surround the query, and one of another answer is a little nearer."""
    turns = {"a": (1, 0, 0), "b": (-0.5, 0.87, 0), "c": (-0.5, -0.87, 0), "d": (0, 0, 0.9)}
    model = given_vectors({"q": [1, 0, 0, 0]} | {x: [2, *turn] for x, turn in turns.items()})
    assert likewise.match(["q"], list(turns), model=model).indices.tolist() == [[3]]
    found = likewise.match(["q"], list(turns), 2, answers=[1, 1, 1, 2], model=model)
    assert (found.indices[0] == 3).tolist() == [False, True]


def test_one_to_one_serves_more_copies_than_a_shortlist_holds():
    found = likewise.match(
        ["thanks"] * 300 + [""], ["thanks"] * 200 + ["a lamp"], min_score=4, one_to_one=True
    )
    assert sorted(found.indices[:, 0]) == [-1] * 101 + list(range(200))


def test_all_columns_must_agree_and_groups_are_kept_apart():
    names, towns = ["Acme Ltd", "Acme Ltd"], ["Leeds", "Oslo"]
    assert likewise.match(names, names, also=[(towns, towns[::-1])]).indices.tolist() == [[1], [0]]
    found = likewise.match([*names, "Acme"], names, group_by=([*towns, "Rome"], towns[::-1]))
    assert found.indices.tolist() == [[1], [0], [-1]]


def test_an_entry_with_several_phrasings_takes_one_rank():
    phrasings = ["reset my password", "I forgot my password", "password reset", "change my e-mail"]
    found = likewise.match(
        ["how to reset a password"], phrasings, 3, 0, answers=["a", "a", "a", "b"]
    )
    assert found.indices[0, 1:].tolist() == [3, -1]
    assert found.runner_up_scores[0, 0] == found.scores[0, 1]


def test_a_close_call_is_marked_and_can_be_left_out():
    faq = ["How do I pay by card?", "How do I pay by cheque?", "Where is my parcel?"]
    queries = ["How do I pay?", "Where's my parcel?"]
    assert likewise.match(queries, faq, min_score=2).close_calls.tolist() == [True, False]
    assert likewise.match(queries, faq, min_score=2, sure=True).indices.tolist() == [[-1], [2]]


def test_decisions_overrule_scores_and_conflicts_in_match():
    said = [("Take 20 mg", "take 20 mg", "no"), ("a volcano", "Take 20 mg", "yes")]
    found = likewise.match(
        ["Take 20 mg"], ["take 20 mg", "Take 40 mg", "a volcano"], 2, 1, decisions=said
    )
    assert found.indices.tolist() == [[2, 1]]


def test_stored_decisions_apply_after_the_rows_are_sorted(command, tmp_path):
    said = [json.loads(line) for line in DECISIONS.read_text().splitlines()]
    texts = sorted(row[name] for row in said for name in ("text1", "text2"))
    (tmp_path / "rows.txt").write_text("\n".join(texts))
    done = command("dedupe", tmp_path / "rows.txt", "--decisions", DECISIONS)
    assert [line.split("\t")[1] for line in done.out.splitlines()[1:]] == ["", "", "", "3"]
    (tmp_path / "new.jsonl").write_text(json.dumps(said[0] | {"version": 2}))
    assert (
        "newer"
        in command("dedupe", tmp_path / "rows.txt", "--decisions", tmp_path / "new.jsonl").refusal()
    )


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_yeses_join_their_rows_in_any_order(order):
    texts = ["I lost my card", "My card has gone missing", "I cannot find my card"]
    said = [{"text1": text, "text2": texts[0], "label": "yes"} for text in texts[1:]]
    found = likewise.dedupe([texts[row] for row in order], decisions=said)
    assert found.duplicate_of.tolist() == [-1, 0, 0]


def test_a_yes_that_cannot_be_followed_is_told():
    texts = ["My card has gone missing", "I cannot find my card", "I lost my card"]
    said = [(texts[0], texts[2], "yes"), (texts[1], texts[2], "yes")]
    with pytest.warns(likewise.LikewiseWarning, match="said to be the same"):
        likewise.dedupe(texts, decisions=[*said, (texts[0], texts[1], "no")])
    with pytest.warns(likewise.LikewiseWarning, match="another query has it"):
        likewise.match(texts[:2], [texts[2], "Card stolen"], one_to_one=True, decisions=said)
    with pytest.raises(likewise.InputError, match="decision 1 is 5"):
        likewise.dedupe(texts, decisions=[5])


def test_a_yes_to_a_removed_row_leads_to_its_kept_one():
    texts = ["Reset my password", "reset my password!", "I am locked out"]
    assert likewise.dedupe(texts, decisions=[(texts[2], texts[1], True)]).duplicate_of.tolist() == [
        -1,
        0,
        0,
    ]
    with pytest.warns(likewise.LikewiseWarning, match="1 of 1 decisions"):
        likewise.dedupe(texts, decisions=[("not", "here", "no")])


def test_related_rows_are_earlier_and_share_a_rare_word(model):
    titles = [
        "Job hangs at start",
        "Build is slow",
        "Crash in the reader",
        "",
        "Job fails",
    ]
    bodies = [
        "disk is full",
        "no network",
        "ZkSessionLost thrown by QuorumPeer",
        "",
        "QuorumPeer: ZkSessionLost",
    ]
    with pytest.warns(likewise.LikewiseWarning, match="1 of 5"):
        found = likewise.related(titles, bodies, top_k=2)
    assert (found.indices < np.arange(5)[:, None]).all()
    assert found.indices[3].tolist() == [-1, -1]
    assert 2 in found.indices[4]
    texts = [f"{title}\n{body}" for title, body in zip(titles, bodies, strict=True)]
    assert found.scores[4, 0] == model.score(texts[4], texts[found.indices[4, 0]])


def test_a_no_rejects_the_whole_entry_and_blank_answers_are_entries_of_their_own():
    faq, query = (
        ["reset my password", "password reset", "a password", "new password"],
        "reset a password",
    )
    found = likewise.match(
        [query], faq, 4, answers=["a", "a", "", None], decisions=[(query, faq[0], "no")]
    )
    assert sorted(found.indices[0]) == [-1, -1, 2, 3]


def test_two_rows_that_differ_do_not_both_merge_into_a_third():
    texts = ["Reset my password", "reset my password!", "Reset my pasword"]
    found = likewise.dedupe(texts, decisions=[(*texts[1:], "no")])
    assert found.duplicate_of.tolist() == [-1, 0, -1]
    assert found.reason[2] == "decided to differ"
