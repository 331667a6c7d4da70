"""Floors on the dev sets, for the bundled model."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score


def rows(path):
    return [line.split("\t") for line in path.read_text("utf-8").rstrip("\n").split("\n")]


def test_dev_scores_agree_with_people_as_well_as_a_small_transformer(model, data):
    *_, gold, lefts, rights = zip(
        *(row[:7] for row in rows(data / "dev/sts-dev-without-track5.csv")), strict=True
    )
    gold, scores = np.array(gold, float), model.score(lefts, rights)
    assert np.corrcoef(scores, gold)[0, 1] >= 0.875
    assert np.abs(scores - gold).mean() <= 0.6
    alike = [pair for *pair, grade in zip(lefts, rights, gold, strict=True) if grade >= 4.5]
    assert np.mean([bool(model.explain(*pair).conflicts) for pair in alike]) <= 0.04


def test_scrambled_sentences_are_told_from_paraphrases(model, data):
    lefts, rights, labels = zip(*rows(data / "dev/paws_wiki.tsv"), strict=True)
    is_paraphrase = [label == "paraphrase" for label in labels]
    assert roc_auc_score(is_paraphrase, model.score(lefts, rights)) >= 0.86
    flagged = [
        any(conflict.kind == "order" for conflict in model.explain(left, right).conflicts)
        for left, right, wanted in zip(lefts, rights, is_paraphrase, strict=True)
        if wanted
    ]
    assert np.mean(flagged) <= 0.02


@pytest.mark.parametrize(
    ("name", "floor"), [("questions", 0.817), ("tweets", 0.776), ("products", 0.94)]
)
def test_true_pairs_of_users_own_kinds_outscore_false_ones(model, data, name, floor):
    lefts, rights, labels = zip(*rows(data / f"dev/work/{name}.tsv"), strict=True)
    found, is_true = model.judge(lefts, rights), np.array(labels) == "1"
    assert roc_auc_score(is_true, found.scores) >= floor
    assert np.mean(found.conflicts[is_true] != "") <= 0.2
