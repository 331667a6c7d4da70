import numpy as np
import pytest
from model2vec import StaticModel

import likewise

TEXTS = ["A man sings.", "the zebra barks loudly", "cat " * 600 + "dog " * 600, "Cats."]


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int8])
@pytest.mark.parametrize("shared_rows", [False, True])
def test_embeddings_equal_model2vecs_own(static, tmp_path, dtype, shared_rows):
    table = (static.arrays["embedding.weight"] * 30).astype(dtype)
    extras = {}
    if shared_rows:
        tokens = np.arange(len(table))
        table, extras = table[:5], {"token_mapping": tokens % 5, "weights": 1 / (tokens + 1)}
    static.tokenizer.post_processor = None
    theirs = StaticModel(table, static.tokenizer, normalize=True, **extras)
    theirs.save_pretrained(tmp_path / "m2v")
    expected = theirs.encode(TEXTS, max_length=None)
    np.testing.assert_allclose(likewise.load(tmp_path / "m2v").embed(TEXTS), expected, atol=1e-3)

    (tmp_path / "m2v" / "modules.json").unlink()  # As early versions saved it.
    model = likewise.load(tmp_path / "m2v")
    np.testing.assert_allclose(model.embed(TEXTS), expected, atol=1e-3)
    assert model.score("zebra", "zebra") == 0


@pytest.mark.parametrize("module", ["", "0_StaticEmbedding"])
def test_a_sentence_transformers_static_model_averages_every_token(static, module):
    (static.folder / module).mkdir(exist_ok=True)
    for name in ("tokenizer.json", "model.safetensors"):
        (static.folder / name).rename(static.folder / module / name)
    static.list_modules(("StaticEmbedding", module))
    for text, vector in zip(TEXTS, likewise.load(static.folder).embed(TEXTS), strict=True):
        tokens = static.tokenizer.encode(text, add_special_tokens=False).ids
        mean = static.arrays["embedding.weight"][tokens].mean(axis=0, dtype=float)
        np.testing.assert_allclose(vector, mean / np.linalg.norm(mean), atol=1e-4)


def test_a_model2vec_model_reads_to_the_end_of_a_long_text(static):
    static.write("model.safetensors", {"embeddings": static.arrays["embedding.weight"]})
    static.write("config.json", {"max_length": 4})
    long, short = likewise.load(static.folder).embed(["zebra " * 50_000 + "cat", "cat"])
    assert long @ short == pytest.approx(1)


def test_many_texts_give_what_each_gives_alone(static):
    model = likewise.load(static.folder)
    texts = ["a cat", None, "the dog barks", " "]
    alone = np.vstack([model.embed([text]) for text in texts])
    np.testing.assert_array_equal(model.embed(texts * 5000), np.tile(alone, (5000, 1)))
    assert model.embed([]).shape == (0, 8)


@pytest.mark.parametrize("mapping", [np.arange(3), np.arange(17) + 1, np.arange(17) - 1])
def test_a_table_that_does_not_fit_its_tokens_is_refused(static, mapping):
    table = static.arrays["embedding.weight"]
    static.write("model.safetensors", {"embeddings": table, "mapping": mapping})
    with pytest.raises(likewise.InputError, match="do not fit its 17 tokens"):
        likewise.load(static.folder)
