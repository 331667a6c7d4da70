from collections import Counter
from math import log

import numpy as np
import pytest

from likewise.collection.rarity import Rarity, character_terms, overlaps, word_terms
from likewise.text.columns import as_column

TEXTS = ["red lamp", "red red chair", "", "a lamp for the red desk", "chair", "kx 108 lamp"]


def trigrams(text):
    return [f" {text} "[at : at + 3] for at in range(len(text))]


@pytest.mark.parametrize(("read", "split"), [(word_terms, str.split), (character_terms, trigrams)])
def test_overlaps_are_the_cosines_of_plain_tf_idf(read, split):
    counts = [Counter(split(text)) for text in TEXTS]
    sharing = Counter(term for count in counts for term in count)
    plain = np.array(
        [
            [(1 + log(count[x])) * log(7 / n) if x in count else 0 for x, n in sharing.items()]
            for count in counts
        ]
    )
    plain /= np.maximum(np.linalg.norm(plain, axis=1, keepdims=True), 1e-9)
    terms = read(as_column(TEXTS))
    rows = Rarity(terms).weigh(terms)
    lefts, rights = np.divmod(np.arange(36), 6)
    assert overlaps(rows, rows, lefts, rights) == pytest.approx((plain @ plain.T).ravel(), abs=1e-6)
    assert (rows.matrix() @ rows.matrix().T).toarray() == pytest.approx(plain @ plain.T, abs=1e-6)


def test_texts_without_spaces_share_their_characters():
    terms = character_terms(as_column(["配送很慢", "配送太慢", "无法登录"]))
    rows = Rarity(terms).weigh(terms)
    near, far = overlaps(rows, rows, np.array([0, 0]), np.array([1, 2]))
    assert near > 0.2
    assert far == 0


def test_texts_that_are_taken_out_leave_no_trace():
    first, second = (word_terms(as_column(part * 1_000)) for part in (TEXTS[:3], TEXTS[3:]))
    both = Rarity(first, second)
    both.count(second, times=-1)
    assert both.texts == 3_000
    assert (both.sharing == Rarity(first).sharing).all()
