"""The builder and `adapt`, with the bundled model standing in for a transformer."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import likewise
from likewise.scoring.aligning.score.settings import new_settings
from likewise.vectors.folder import write_folder

WORDNET = Path("/usr/share/wordnet")
PEOPLE = ["Anna", "Mark", "the doctor", "my sister", "a driver", "your teacher"]
DEEDS = ["opened", "closed", "lost", "found", "paid", "turned off", "zorbled"]
THINGS = [
    "the door",
    "a parcel",
    "2 invoices",
    "the red bike",
    "my card",
    "the quibbix",
    "his phone",
]
TEXTS = [" ".join(words) for words in product(PEOPLE, DEEDS, THINGS)]


class Jargon(likewise.Model):
    """A teacher that knows two words more."""

    def __init__(self, model):
        super().__init__(model.scorer.rescaled(model.scorer.scale()))
        self.scorer.embed = lambda texts: model.scorer.embed(
            [text.replace("zorbled", "paid").replace("quibbix", "card") for text in texts]
        )


def test_adapting_learns_jargon_keeps_the_rules_and_is_repeatable(model, tmp_path):
    adapted = likewise.adapt(TEXTS, teacher=Jargon(model))
    notes, pair = adapted.scorer.notes["adapt"], ("she zorbled a quibbix", "she paid a card")
    assert (notes["new words"], notes["helps"]) == (2, True)
    assert adapted.score(*pair) > model.score(*pair) + 1
    assert adapted.signature == likewise.adapt(TEXTS, teacher=Jargon(model)).signature
    with pytest.warns(likewise.LikewiseWarning, match="holds words from your texts"):
        adapted.save(tmp_path / "adapted")
    opened = likewise.load(tmp_path / "adapted")
    assert opened.score(*pair) == adapted.score(*pair)
    assert opened.judge(["the quibbix is here"], ["the quibbix is not here"]).conflicts == [
        "negation"
    ]
    assert opened.explain("he passed away", "he died").alignment[-1].left.text == "passed away"


def test_adapting_says_when_it_does_not_help_and_refuses_too_few_texts(model):
    with pytest.warns(likewise.LikewiseWarning, match="did not help"):
        assert likewise.adapt(TEXTS, teacher=model).score("a cat", "a dog") == model.score(
            "a cat", "a dog"
        )
    with pytest.raises(likewise.InputError, match="needs 200"):
        likewise.adapt(TEXTS[:20] * 20, teacher=model)


def test_a_tiny_model_is_built_from_end_to_end(model, tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="needs the distil extra")
    if not WORDNET.is_dir():
        pytest.skip("needs Debian's wordnet-base")
    from likewise.training.distil import build, corpus, head, table, teacher, vocabulary

    monkeypatch.setattr(corpus, "wordnet_examples", lambda _: ["She gave up.", "He went away."] * 9)
    monkeypatch.setattr(vocabulary, "WORD_ROWS", 1_500)
    monkeypatch.setattr(table, "CUE_ROWS", 64)
    monkeypatch.setattr(head, "STEPS", 150)
    rights = np.random.default_rng(0).permutation(TEXTS).tolist()
    grades = model.score(TEXTS, rights).astype(float)
    reader = teacher.Teacher(model.scorer, tmp_path / "work", print)
    sources = build.Sources(
        [TEXTS],
        reader,
        model.scorer,
        (TEXTS, rights, grades),
        (TEXTS, rights, 1.0 * (grades > 2)),
        WORDNET,
    )
    write_folder(tmp_path / "tiny", new_settings() | {"name": "tiny"}, build.build(sources, print))
    tiny = likewise.load(tmp_path / "tiny")
    assert np.corrcoef(tiny.score(TEXTS, rights), grades)[0, 1] > 0.85
    found = tiny.judge(
        ["Anna opened it", "take 2 kg", "take 2 kg"], ["Anna closed it", "take 2000 g", "take 2 g"]
    )
    assert found.conflicts.tolist() == ["opposite", "", "number"]
    kept = build.rebuild_head(replace(sources, earlier=tiny.scorer), print)
    write_folder(tmp_path / "kept", new_settings() | {"name": "kept"}, kept)
    assert np.array_equal(likewise.load(tmp_path / "kept").embed(TEXTS), tiny.embed(TEXTS))
    monkeypatch.setattr(type(model.scorer), "embed", None)  # A second run reads nothing anew.
    assert len(reader.read(corpus.shuffled(TEXTS))) == len(TEXTS)
