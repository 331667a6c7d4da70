from pathlib import Path

import numpy as np
import pytest
from model2vec import StaticModel

import likewise

SENTENCES = [
    "A man is playing the guitar.",
    "I don't want to cancel my order, and she doesn’t either!",
    "The children's café opens on 3 May, doesn't it?",
    "Unbelievably, the hippopotamus outran twelve zookeepers.",
    "How much is the well-known e-book?",
    "In the 1990s, 1,200 U.S. trains left at 9:00 on the 3rd.",
]
WORDS = "the , . a is do n't man Paris paris London 3.50 U.S. 's pay new york".split()


@pytest.fixture
def vector_file(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 6))
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(WORDS, vectors, strict=True)]
    (tmp_path / "vectors.txt").write_text("\n".join(lines))
    return tmp_path / "vectors.txt"


def agreement(model, folder, texts):
    return (model.embed(texts) * StaticModel.from_pretrained(folder).encode(texts)).sum(axis=1)


def test_model2vec_runs_a_model_without_context_as_we_do(command, tmp_path):
    first = Path(__file__).parents[2] / "models" / "likewise-1"
    done, model = (
        command("export", tmp_path / "out", "--format", "model2vec", "--model", first),
        likewise.load(first),
    )
    assert "left out" not in done.err
    texts = [*SENTENCES, SENTENCES[0] * 200 + SENTENCES[3] * 200]
    assert agreement(model, tmp_path / "out", texts).min() > 0.99
    again = likewise.load(tmp_path / "out")
    assert (again.embed(texts) * model.embed(texts)).sum(axis=1).min() > 0.99


def test_the_bundled_model_s_export_says_what_it_leaves_out(command, model, tmp_path):
    assert (
        "context are left out" in command("export", tmp_path / "out", "--format", "model2vec").err
    )
    assert agreement(model, tmp_path / "out", SENTENCES).mean() > 0.85


@pytest.mark.parametrize("recipe", ["sif", "run3", "run3-nostop"])
def test_model2vec_runs_word_vectors_as_their_recipe_does(command, vector_file, tmp_path, recipe):
    model = likewise.load(vector_file, recipe=recipe)
    model.save(tmp_path / "saved")
    command("export", tmp_path / "out", "--format", "model2vec", "--model", tmp_path / "saved")
    texts = ["The man don’t pay 3.50, the U.S. pay.", "Paris is London's zebra", "LONDON, a man"]
    assert agreement(model, tmp_path / "out", texts).min() > 0.9999


def test_an_export_replaces_only_an_earlier_export(command, vector_file, tmp_path):
    arguments = ("--format", "model2vec", "--model", vector_file)
    assert [command("export", tmp_path / "out", *arguments).status for _ in range(2)] == [0, 0]
    assert "Choose a new folder" in command("export", tmp_path, *arguments).refusal()
    assert "Choose a new folder" in command("export", vector_file, *arguments).refusal()
    again = command("export", tmp_path / "more", *arguments[:-1], tmp_path / "out")
    assert "another library's model" in again.refusal()
