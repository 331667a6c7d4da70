import random
import re

from likewise.collection.words import read_words, word_shares
from likewise.text.columns import as_column, utf8


def spelled(texts):
    column = as_column(texts)
    words, data = read_words(column), utf8(column).data.tobytes()
    places = zip(words.starts, words.ends, strict=True)
    return [data[start:end].decode() for start, end in places], words.hashes.tolist()


def test_words_are_those_of_a_pattern_and_equal_hashes_mean_equal_words():
    chance = random.Random(0)
    texts = [
        "".join(chance.choices("aAzZbéя7 @[`{-", k=chance.randrange(40), weights=[4] * 8 + [1] * 6))
        for _ in range(2_000)
    ]
    texts += [text.replace("é", "E") for text in texts]
    words, hashes = spelled(texts)
    assert words == re.findall(r"\w+", " ".join(texts))
    folded = [word.lower().replace("é", "e") for word in words]
    assert len(set(folded)) == len(set(hashes)) == len(set(zip(folded, hashes, strict=True)))
    assert [value & 1 for value in hashes] == ["7" in word for word in words]


def test_a_script_without_spaces_gives_a_word_for_each_character():
    text = "东京，iPhone15で 서울 กา"
    assert spelled([text])[0] == ["东", "京", "iPhone15", "で", "서울", "ก", "า"]
    column = as_column([text])
    assert word_shares(column, read_words(column)).tolist() == [0.5, 0.5, 1, 0.5, 1, 0.25, 0.25]
