import numpy as np
import pytest
from gensim.models import KeyedVectors

import likewise

FORMATS = pytest.mark.parametrize("form", ["word2vec", "word2vec-binary"])


def in_gensim(path, form):
    return KeyedVectors.load_word2vec_format(str(path), binary=form.endswith("binary"))


@FORMATS
@pytest.mark.parametrize("name", ["out", "out.gz"])
def test_gensim_and_likewise_read_an_export_exactly(command, tmp_path, form, name):
    words = ["the", "café", "a\u00a0b", "1", "猫"]
    vectors = np.random.default_rng(0).normal(size=(5, 7)).astype(np.float32) ** 5
    rows = (" ".join([word, *map(str, row)]) for word, row in zip(words, vectors, strict=True))
    (tmp_path / "glove").write_text("\n".join(rows), "utf-8")
    outcome = command("export", tmp_path / name, "--format", form, "--model", tmp_path / "glove")
    assert outcome.status == 0
    theirs, ours = (
        in_gensim(tmp_path / name, form),
        likewise.load(tmp_path / name).scorer.word_vectors(),
    )
    assert theirs.index_to_key == ours[0] == words
    assert theirs.vectors.tolist() == ours[1].tolist() == vectors.tolist()


@FORMATS
def test_spaces_in_keys_become_underscores_and_no_key_is_lost(command, tmp_path, form):
    (tmp_path / "in").write_text("3 1\nroute 66 1\nnew york 2\nnew_york 3")
    outcome = command("export", tmp_path / "out", "--format", form, "--model", tmp_path / "in")
    assert "underscores" in outcome.err
    assert in_gensim(tmp_path / "out", form).index_to_key == ["route_66", "new_york_", "new_york"]


def test_the_bundled_model_is_exported_by_default(command, tmp_path):
    assert command("export", tmp_path / "out", "--format", "word2vec-binary").status == 0
    theirs = in_gensim(tmp_path / "out", "binary")
    assert theirs.similarity("cat", "kitten") > theirs.similarity("cat", "invoice")


@pytest.mark.parametrize(("model", "file"), [("in", "in"), ("saved", "saved/weights.safetensors")])
def test_an_export_does_not_replace_its_own_model(command, tmp_path, model, file):
    (tmp_path / "in").write_text("new york 1 0\ncat 0 1")
    likewise.load(tmp_path / "in").save(tmp_path / "saved")
    before = (tmp_path / file).read_bytes()
    out = command("export", tmp_path / file, "--format", "word2vec", "--model", tmp_path / model)
    assert "would replace the model" in out.refusal()
    assert (tmp_path / file).read_bytes() == before


def test_an_unknown_format_is_refused_with_the_choices(command, tmp_path):
    assert "word2vec-binary" in command("export", tmp_path / "out", "--format", "glove").refusal()
