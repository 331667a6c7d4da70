from pathlib import Path

import numpy as np
import pytest

import likewise

FIXTURES = Path(__file__).parent / "fixtures"


def test_encode_ignores_hints_and_refuses_another_kind_of_result(model):
    encoded = model.encode(["a text"], batch_size=8, precision="float32")
    np.testing.assert_array_equal(encoded, model.embed(["a text"]))
    with pytest.raises(likewise.InputError, match="truncate_dim=8"):
        model.encode(["a text"], truncate_dim=8)


def test_load_refuses_what_is_no_name(model):
    with pytest.raises(likewise.InputError, match="path or name"):
        likewise.load(model)


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(likewise.LikewiseWarning) as caught:
        likewise.dedupe(["", "a text"])
    assert caught[0].filename == __file__


TEXTS = ["Take 20 mg", "Take 40 mg", "The door is not open", "The door is open", "", None]


def test_judge_gives_each_pairs_score_and_kinds_of_conflict(model):
    found = model.judge(TEXTS[::2], TEXTS[1::2])
    assert found.conflicts.tolist() == ["number", "negation", ""]
    np.testing.assert_array_equal(found.scores, model.score(TEXTS[::2], TEXTS[1::2]))
    assert found.to_arrow().column_names == ["score", "conflicts"]
    with pytest.raises(likewise.InputError, match="Put it in a list"):
        model.judge("one", "two")


@pytest.mark.parametrize("rights", [None, TEXTS[1:3], []])
@pytest.mark.parametrize("name", [None, FIXTURES / "format-1" / "word-vectors"])
def test_a_matrix_holds_every_pairs_score(name, rights, monkeypatch):
    monkeypatch.setattr("likewise.scoring.model._BLOCK_PAIRS", 4)
    model, columns = likewise.load(name), TEXTS if rights is None else rights
    matrix = model.matrix(TEXTS, rights)
    assert matrix.dtype == np.float32
    assert matrix.tolist() == [[model.score(a, b) for b in columns] for a in TEXTS]


def test_a_matrix_too_large_to_hold_is_refused(model):
    with pytest.raises(likewise.InputError, match=r"use likewise\.match"):
        model.matrix(["a"] * 40_000)


def test_a_fitted_model_is_saved_with_its_scores_and_threshold(tmp_path):
    things = ["parcel", "card", "bill", "phone", "room", "flight", "ticket", "bike", "key", "coat"]
    pairs = [(a, b) for a in things for b in things if a <= b]
    lefts, rights = [f"I lost my {a}" for a, _ in pairs], [f"My {b} is lost" for _, b in pairs]
    result = likewise.fit(lefts, rights, ["yes" if a == b else "no" for a, b in pairs])
    assert (result.pairs, result.threshold) == (55, result.to_dict()["threshold"])
    assert result.recall > 0.7
    result.model.save(str(tmp_path / "fitted"))
    opened = likewise.load(tmp_path / "fitted")
    assert (opened.signature, opened.threshold) == (result.model.signature, result.threshold)
    np.testing.assert_array_equal(opened.score(lefts, rights), result.model.score(lefts, rights))
