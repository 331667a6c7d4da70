import copy
import multiprocessing
import pickle
from pathlib import Path

import numpy as np
import pytest

import likewise
from likewise.scoring import pickling
from likewise.scoring.model import unpack
from likewise.scoring.pickling import Address

PAIR = ("the cat", "a cat dog")


@pytest.fixture
def vector_file(tmp_path):
    (tmp_path / "vectors.txt").write_text("the 1 1\na 1 2\ncat 3 0\ndog 2 1\n")
    return tmp_path / "vectors.txt"


def test_the_bundled_model_goes_by_name_and_works_in_a_new_process(model):
    assert len(pickle.dumps(model)) < 200
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(model.score, PAIR).get(300) == model.score(*PAIR)


def test_a_model_arrives_as_it_is_although_its_file_has_changed(vector_file):
    model = likewise.load(vector_file, recipe="run3")
    vector_file.write_text("the 0 1\n")
    received = pickle.loads(pickle.dumps(model))
    assert received.signature == model.signature
    assert received.score(*PAIR) == pytest.approx(5 * 27 / (17 * 45) ** 0.5)
    assert pickle.loads(pickle.dumps(model)) is received  # A worker opens it only once.


def test_a_rescaled_model_is_not_mistaken_for_its_original(model):
    fitted = likewise.Model(model.scorer.rescaled(model.scorer.scale() / 2, 1.5))
    received = pickle.loads(pickle.dumps(fitted))
    assert received.score(*PAIR) == fitted.score(*PAIR) != model.score(*PAIR)
    assert received.threshold == 1.5
    np.testing.assert_array_equal(copy.deepcopy(fitted).embed(PAIR), model.embed(PAIR))


def test_a_huge_model_goes_by_its_path_and_says_so_when_that_is_missing(vector_file, monkeypatch):
    monkeypatch.setattr(pickling, "_MOST_BYTES", 10)
    sent = pickle.dumps(likewise.load(vector_file))
    vector_file.unlink()
    with pytest.raises(likewise.InputError, match="at that path on every machine"):
        pickle.loads(sent)


def test_a_worker_does_not_keep_a_huge_model_that_was_fitted_again(vector_file, monkeypatch):
    monkeypatch.setattr(pickling, "_MOST_BYTES", 10)
    folder, sent = vector_file.with_name("fitted"), []
    for threshold in (1.0, 2.0):
        likewise.load(vector_file).scorer.rescaled(np.array([5, 0]), threshold).save(folder)
        sent.append(pickle.dumps(likewise.load(folder)))
        assert pickle.loads(sent[-1]).threshold == threshold
    unpack.cache_clear()
    with pytest.raises(likewise.InputError, match="not the one that was sent"):
        pickle.loads(sent[0])


# The bundled model, as the first release pickled it within a pipeline.
FIRST_RELEASE = b"clikewise.scoring.loading\nresolve\n(NtR."


def test_a_pipeline_saved_with_an_earlier_bundled_model_gets_that_one_or_the_step(
    monkeypatch, tmp_path
):
    monkeypatch.setenv("LIKEWISE_MODELS", str(Path(__file__).parents[2] / "models"))
    opened = pickle.loads(FIRST_RELEASE)
    assert opened.name == "likewise-1"
    monkeypatch.setenv("LIKEWISE_MODELS", str(tmp_path))
    assert pickle.loads(pickle.dumps(opened)).name == "likewise-1"
    with pytest.raises(likewise.InputError, match="Set LIKEWISE_MODELS"):
        pickle.loads(FIRST_RELEASE)


@pytest.mark.filterwarnings("error")
def test_a_bundled_model_with_the_same_embeddings_stands_in(model):
    assert Address((None, None), ("likewise-2",)).open().name == model.name
