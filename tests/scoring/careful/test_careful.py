import pickle

import numpy as np
import pytest

import likewise
from likewise.scoring.careful.calibration import Calibration
from likewise.scoring.careful.scorer import CarefulScorer
from likewise.scoring.foreign.scorer import ForeignScorer, open_foreign

LONG = "the cat sleeps. " * 60
LEFTS = [
    "the cat sleeps",
    "a dog barks",
    "a dog barks 2 times",
    "",
    LONG + "a man sings",
    "配送",
    "👍",
]
RIGHTS = [
    "a dog sleeps",
    "A DOG  barks",
    "a dog barks 3 times",
    "a cat",
    LONG + "a dog barks",
    "退款",
    "👎",
]


def joined(model, saved, is_multilingual=False):
    reader = open_foreign(str(saved.folder), whole=True)
    return likewise.Model(
        CarefulScorer(model.scorer, reader, Calibration(0.2, 0.8, is_multilingual))
    )


@pytest.fixture
def careful(model, transformer):
    return joined(model, transformer("bert"))


def test_the_promises_of_a_score_hold(careful, model):
    scores = careful.score(LEFTS, RIGHTS)
    assert scores.tolist() == [
        careful.score(b.upper(), a) for a, b in zip(LEFTS, RIGHTS, strict=True)
    ]
    assert (scores[1], scores[3]) == (5, 0)
    assert scores[2] < 4
    assert scores[5:].tolist() == model.score(LEFTS[5:], RIGHTS[5:]).tolist()
    assert (careful.score(LEFTS[4:], LEFTS[4:]) == 5).all()
    assert not np.allclose(*careful.embed([LEFTS[4], RIGHTS[4]]))


def test_the_explanation_adds_up(careful, model):
    found, alone = (each.explain(LEFTS[2], RIGHTS[2]) for each in (careful, model))
    assert (found.conflicts, found.alignment) == (alone.conflicts, alone.alignment)
    assert found.score == pytest.approx(alone.score + found.transformer)
    assert "transformer" in str(found)


def test_a_text_is_read_once_and_only_if_it_has_a_candidate(careful, monkeypatch):
    read, embed = [], ForeignScorer.embed
    monkeypatch.setattr(
        ForeignScorer, "embed", lambda self, texts: read.extend(texts) or embed(self, texts)
    )
    likewise.dedupe(
        ["the cat sleeps", "a cat sleeps", "cats sleep", "Interest rates rose"], model=careful
    )
    assert sorted(read) == ["a cat sleeps", "cats sleep", "the cat sleeps"]


def test_a_folder_and_a_pickle_hold_both_halves(careful, tmp_path):
    careful.save(tmp_path / "saved")
    for twin in (likewise.load(tmp_path / "saved"), pickle.loads(pickle.dumps(careful))):
        assert twin.score(LEFTS, RIGHTS).tolist() == careful.score(LEFTS, RIGHTS).tolist()


def test_in_another_language_only_figures_conflict(model, transformer):
    careful = joined(model, transformer("bert"), True)
    lefts = [
        "Die Lieferung kostet 12,50 Euro",
        "Il a perdu son pied, non sa main",
        "Modell KX-410 ist kaputt",
    ]
    rights = [
        "Die Lieferung kostet 13,50 Euro",
        "Il a perdu son pied, sa main",
        "Modell KX-420 ist kaputt",
    ]
    assert careful.judge(lefts, rights).conflicts.tolist() == ["number", "", "identifier"]
    assert careful.explain(lefts[0], rights[0]).conflicts[0].left.text.startswith("12")
    lefts = ["Die Dosis beträgt 1,500 mg", "Öffne die Datei /var/log/app", "Enable OAuth webhooks"]
    rights = ["Die Dosis beträgt 1500 mg", "Öffne die Datei /var/app/log", "Disable OAuth webhooks"]
    assert careful.judge(lefts, rights).conflicts.tolist() == ["number", "identifier", "opposite"]


def test_the_transformer_vouches_for_no_sign_pronoun_or_added_word(careful, model):
    lefts, rights = ["He paid her", "RTX 3080 card"], ["She paid him", "RTX 3080 Ti card"]
    own, alone = (each.scorer.judge(lefts, rights)[0].differences for each in (careful, model))
    assert own.tolist() == alone.tolist()
