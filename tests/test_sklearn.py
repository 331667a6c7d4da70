import importlib
import sys

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import likewise
from likewise.sklearn import Embedder

TEXTS = [
    "The cat sleeps.", "A dog barks.", "My kitten and my puppy play.", "The dog chases a cat.",
    "Pay the invoice.", "The bank wants money.", "Refund my payment.", "The bank sent an invoice.",
]  # fmt: skip
LABELS = ["pets"] * 4 + ["money"] * 4

# check_estimator feeds numbers, so it skips a transformer of texts. These checks need no data.
CHECKS = [
    "check_estimator_cloneable", "check_estimator_repr", "check_estimator_tags_renamed",
    "check_valid_tag_types", "check_no_attributes_set_in_init", "check_mixin_order",
    "check_do_not_raise_errors_in_init_or_set_params", "check_parameters_default_constructible",
    "check_get_params_invariance", "check_set_params",
]  # fmt: skip


@pytest.mark.parametrize("check", CHECKS)
def test_it_passes_scikit_learns_checks(check):
    getattr(estimator_checks, check)("Embedder", Embedder())


@pytest.mark.filterwarnings("ignore:Can't test estimator")
def test_check_estimator_finds_no_fault():
    estimator_checks.check_estimator(Embedder())


@pytest.mark.parametrize(
    "container",
    [list, iter, np.array, pd.Series, pl.Series, pd.DataFrame, lambda x: pl.DataFrame({"a": x})],
)
def test_it_embeds_any_container_with_or_without_fit(model, container):
    np.testing.assert_array_equal(Embedder().transform(container(TEXTS)), model.embed(TEXTS))
    np.testing.assert_array_equal(Embedder().fit_transform(container(TEXTS)), model.embed(TEXTS))


def test_a_pipeline_is_cross_validated_in_other_processes():
    pipeline = make_pipeline(Embedder(), LogisticRegression())
    assert list(cross_val_score(pipeline, TEXTS, LABELS, cv=2, n_jobs=2)) == [1, 1]


def test_a_saved_pipeline_needs_no_model_file(tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("cat 1 0\ndog 1 0.1\ninvoice 0 1\nbank 0.1 1\n")
    pipeline = make_pipeline(Embedder(vectors, recipe="run3"), LogisticRegression())
    joblib.dump(pipeline.fit(TEXTS, LABELS), tmp_path / "pipeline")
    vectors.unlink()
    assert list(joblib.load(tmp_path / "pipeline").predict(["cat", "bank"])) == ["pets", "money"]


def test_columns_of_a_frame_come_back_named_and_indexed(model):
    frame = pd.DataFrame({"a": TEXTS, "b": [None, *TEXTS[1:]]}, index=range(10, 18))
    both = make_column_transformer((Embedder(model), "a"), (Embedder(), ["b"]))
    found = both.set_output(transform="pandas").fit_transform(frame)
    assert (found.shape, list(found.index)) == ((8, 2 * model.dimensions), list(frame.index))
    assert found.loc[10, "embedder-2__embedder0"] == 0
    with pytest.raises(likewise.InputError, match="got 2 columns"):
        Embedder().transform(frame)


def test_without_scikit_learn_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    monkeypatch.delitem(sys.modules, "likewise.sklearn")
    with pytest.raises(ImportError, match=r'pip install "\.\[sklearn\]"'):
        importlib.import_module("likewise.sklearn")
