import json
import shutil
from itertools import product

import numpy as np
import pytest
from sklearn import metrics

import likewise

THINGS = ["card", "parcel", "laptop", "invoice", "ticket", "phone", "jacket", "passport"]
TROUBLES = [
    ("My {} has not arrived", "I am still waiting for the {}"),
    ("I lost my {}", "My {} is missing"),
    ("How much does the {} cost?", "What is the price of the {}?"),
    ("Someone stole my {}", "My {} was stolen"),
]
LEFTS, RIGHTS = map(
    list,
    zip(
        *(
            (first[0].format(thing), second[1].format(other))
            for thing, next_thing in zip(THINGS, THINGS[1:] + THINGS[:1], strict=True)
            for first, second, other in product(TROUBLES, TROUBLES[:2], (thing, next_thing))
        ),
        strict=True,
    ),
)


@pytest.fixture
def fit(command, tmp_path):
    def run_fit(labels, *options, lefts=LEFTS, rights=RIGHTS):
        rows = [("text1", "text2", "label"), *zip(lefts, rights, labels, strict=False)]
        pairs = tmp_path / "pairs.tsv"
        pairs.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
        return command("fit", pairs, "-o", tmp_path / "fitted", *options)

    return run_fit


@pytest.fixture(scope="module")
def scores(model):
    return model.score(LEFTS, RIGHTS).astype(float)


@pytest.fixture(scope="module")
def upper_tenth(scores):
    return np.where(scores > np.quantile(scores, 0.9), "yes", "no")


@pytest.mark.parametrize("top", [1, 5, 100])
def test_a_kinder_grader_is_learned_on_any_usual_scale(fit, model, scores, tmp_path, top):
    grades = 2.5 + scores / 2
    result = json.loads(fit(grades * top / 5, "--json").out)
    assert result["helps"]
    assert result["before"]["mean_error"] == pytest.approx(np.abs(scores - grades).mean())
    assert result["after"]["mean_error"] < result["before"]["mean_error"] / 3
    fitted = likewise.load(tmp_path / "fitted")
    assert np.abs(fitted.score(LEFTS, RIGHTS) - grades).mean() < result["before"]["mean_error"] / 3
    assert fitted.signature != model.signature


def test_a_fitted_model_keeps_the_promises(fit, scores, tmp_path):
    fit(2.5 + scores / 2)
    fitted = likewise.load(tmp_path / "fitted")
    assert (fitted.score("a cat", "A cat"), fitted.score("a cat", " ")) == (5, 0)
    assert fitted.score("I want a refund", "I do not want a refund") < 4
    assert np.array_equal(fitted.score(LEFTS, RIGHTS), fitted.score(RIGHTS, LEFTS))


def test_labels_that_the_model_already_fits_change_only_the_threshold(
    fit, scores, upper_tenth, tmp_path
):
    outcome = fit(upper_tenth)
    fitted = likewise.load(tmp_path / "fitted")
    assert "does not help" in outcome.out
    assert f"Recommended threshold: {fitted.threshold}, with precision" in outcome.out
    assert np.array_equal(fitted.score(LEFTS, RIGHTS), scores)
    assert np.array_equal(scores >= fitted.threshold, upper_tenth == "yes")


@pytest.mark.parametrize("labels", [["yes", "no"], [0, 1, 2, 3, 4, 5]])
def test_random_labels_do_not_help(fit, labels):
    outcome = fit(np.random.default_rng(0).choice(labels, len(LEFTS)))
    assert "does not help" in outcome.out
    assert "no better than chance" in outcome.err


def test_a_wanted_precision_raises_the_threshold(fit, scores):
    yes = scores + np.random.default_rng(0).normal(size=len(scores)) / 2 > np.quantile(scores, 0.8)
    usual, strict = (
        json.loads(fit(yes, "--json", *options).out) for options in ([], ["--precision", 0.95])
    )
    assert strict["threshold"] > usual["threshold"]
    assert strict["precision"] > usual["precision"]
    assert strict["recall"] < usual["recall"]


def test_other_commands_use_the_threshold(fit, command, scores, upper_tenth, tmp_path):
    fit(upper_tenth)
    order = np.argsort(scores)
    for row in order[len(order) * 9 // 10 - 3], order[len(order) * 9 // 10 + 3]:
        (tmp_path / "a.txt").write_text(LEFTS[row])
        (tmp_path / "b.txt").write_text(RIGHTS[row])
        files = tmp_path / "a.txt", tmp_path / "b.txt"
        matched = RIGHTS[row] in command("match", *files, "--model", tmp_path / "fitted").out
        assert matched == (upper_tenth[row] == "yes")


def test_word_vectors_get_a_line_and_a_folder_that_needs_nothing_else(fit, tmp_path):
    angles = np.linspace(0, 1.5, 60)
    vectors = tmp_path / "vectors.txt"
    words = [f"w{'x' * count}" for count in range(60)]
    rows = (f"{word} {np.cos(x)} {np.sin(x)}\n" for word, x in zip(words, angles, strict=True))
    vectors.write_text("".join(rows))
    grades = 2 + 2.5 * np.cos(angles)
    fit(grades, "--model", vectors, "--recipe", "run3", lefts=words, rights=["w"] * 60)
    vectors.unlink()
    fitted = likewise.load(shutil.move(tmp_path / "fitted", tmp_path / "moved"))
    assert fitted.score(words, ["w"] * 60) == pytest.approx(grades, abs=0.1)
    assert fitted.threshold == pytest.approx(4, abs=0.1)


def test_the_cross_validated_figure_foretells_unseen_pairs(fit, data, tmp_path):
    rows = (data / "dev" / "paws_wiki.tsv").read_text("utf-8").splitlines()
    lefts, rights, labels = zip(*(row.split("\t") for row in rows), strict=True)
    result = json.loads(fit(labels[:600], "--json", lefts=lefts, rights=rights).out)
    fitted = likewise.load(tmp_path / "fitted")
    yes = np.array(labels[600:]) == "paraphrase"
    unseen = metrics.roc_auc_score(yes, fitted.score(lefts[600:], rights[600:]))
    assert result["after" if result["helps"] else "before"]["auc"] == pytest.approx(
        unseen, abs=0.06
    )
    assert fitted.score(lefts[600:], rights[:-600]).mean() < 1.5


def test_labels_that_cannot_be_fitted_are_refused(fit, scores, upper_tenth, tmp_path):
    assert "only 49 pairs" in fit(upper_tenth[:49]).refusal()
    assert "same label" in fit(["yes"] * 60 + ["no"]).refusal()
    assert "labels fall as the scores rise" in fit(5 - scores).refusal()
    assert "repeats" in fit(upper_tenth, lefts=["a"] * 60, rights=["b"] * 60).refusal()
    assert "precision is 95" in fit(upper_tenth, "--precision", 95).refusal()
    assert not (tmp_path / "fitted").exists()


def test_a_folder_of_other_things_is_not_replaced(fit, upper_tenth, tmp_path):
    (tmp_path / "fitted").mkdir()
    (tmp_path / "fitted" / "notes.txt").write_text("mine")
    assert "not a model folder" in fit(upper_tenth).refusal()
