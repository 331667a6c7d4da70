import string

import numpy as np
import pytest

import likewise


def slips(word):
    """Every slip that spares the first letter, and every swap."""
    for at in range(1, len(word) + 1):
        yield word[:at] + word[at + 1 :]
        yield word[: at - 1] + word[at : at + 1] + word[at - 1] + word[at + 1 :]
        for letter in string.ascii_lowercase:
            yield word[:at] + letter + word[at:]
            yield word[:at] + letter + word[at + 1 :]


@pytest.mark.parametrize("word", ["umbrella", "password", "tomorrow", "responsibilities"])
def test_a_slip_is_searched_for_near_the_word_meant(model, word):
    typos = sorted(set(slips(word)) - set(model.scorer.word_vectors()[0]))
    cosines = model.scorer.embed_for_search(typos)[0] @ model.embed([word])[0]
    assert np.mean(cosines > 0.8) > 0.98  # A few are as near to a commoner word.


def test_texts_without_a_typo_keep_their_embeddings(model):
    texts = ["The baker sold a boat", "Refund order AB-5512", "", "👍", "zqxjkv wvkzqx"]
    np.testing.assert_array_equal(model.scorer.embed_for_search(texts)[0], model.embed(texts))


def test_every_task_finds_a_short_text_with_a_typo():
    texts = ["Where is the hospital?", "I need an umbrella", "Reset my password"]
    typos = ["Where is the hopsital?", "I need an umbrela", "Reset my passsword"]
    others = [f"{start} {n} times" for start in ("Where is", "I need", "Reset") for n in range(50)]
    assert likewise.dedupe(texts + others + typos).duplicate_of[-3:].tolist() == [0, 1, 2]
    assert likewise.leaks(texts + others, typos).train_index.tolist() == [0, 1, 2]
    assert likewise.match(typos, texts + others).indices[:, 0].tolist() == [0, 1, 2]
