import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from likewise.native.jit import kernel
from likewise.vectors.keys import ABSENT, SLACK, find, index_keys
from likewise.vectors.word_table import packed


def index_words(words):
    return index_keys(*packed(words))


@kernel
def find_word(keys, data, length):
    return find(keys, data, 0, length)


def position(keys, word):
    return find_word(
        keys, np.frombuffer(word.encode() + b"x" * SLACK, np.uint8), len(word.encode())
    )


# Long words share their first 15 bytes, which is all that the quick comparison reads.
words = st.builds(str.__add__, st.sampled_from(["", "a" * 15]), st.text("abé\0", max_size=4))


@given(st.lists(words, max_size=30), words)
def test_a_word_is_found_where_a_list_has_it(listed, word):
    assert position(index_words(listed), word) == (listed.index(word) if word in listed else ABSENT)


def test_words_that_land_in_one_slot_are_not_swapped():
    listed = [f"{'a' * 15}{n:03}" for n in range(40)]
    keys = index_words(listed)
    keys.slots[:] = np.arange(len(keys.slots)) % 41 - 1  # Every look-up now meets other words.
    keys.slots[keys.slots == ABSENT] = 0
    assert [position(keys, word) for word in listed] == list(range(40))
