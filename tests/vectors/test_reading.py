import bz2
import gzip
import pickle
import struct

import numpy as np
import pytest
from gensim.models import KeyedVectors

from likewise.errors import InputError, LikewiseWarning
from likewise.vectors import reading
from likewise.vectors.word_table import unpacked_words

pytestmark = pytest.mark.filterwarnings("error::likewise.errors.LikewiseWarning")

ONE_WORD = b"1 2\ncat 1 0 \n"
TWO_WORDS = {"cat": [1, 0], "dog": [0, 1]}


@pytest.fixture
def read(tmp_path):
    def read_content(content):
        (tmp_path / "vectors").write_bytes(content)
        table = reading.read_vector_file(tmp_path / "vectors")
        return dict(zip(unpacked_words(table.words), table.vectors.tolist(), strict=True))

    return read_content


def binary(*rows, end=b"", count=None):
    body = b"".join(key + b" " + struct.pack("<2f", *values) + end for key, values in rows)
    return b"%d 2\n" % (count or len(rows)) + body


@pytest.mark.parametrize(
    ("content", "table"),
    [
        (b"cat 1 0\ndog 0 1", TWO_WORDS),
        (b"cat\t1\t0\n\ndog  0.0  1e0\n\n", TWO_WORDS),
        (ONE_WORD, {"cat": [1, 0]}),
        (ONE_WORD.replace(b"\n", b"\r\n"), {"cat": [1, 0]}),
        (b"\xef\xbb\xbf" + ONE_WORD, {"cat": [1, 0]}),
        (gzip.compress(ONE_WORD, mtime=0), {"cat": [1, 0]}),
        (bz2.compress(b"\xef\xbb\xbf" + ONE_WORD), {"cat": [1, 0]}),
        (b"2 2\nnew york 1 0\nroute 66 0 1", {"new york": [1, 0], "route 66": [0, 1]}),
        (b"route 66 1 1\ncat 1 0\ndog 0 1", {"route 66": [1, 1], **TWO_WORDS}),
        (b"1990 1 0\n# 0 1\nnan 1 1", {"1990": [1, 0], "#": [0, 1], "nan": [1, 1]}),
        ("a 1 0\na\u00a0b 0 1".encode(), {"a": [1, 0], "a\u00a0b": [0, 1]}),
        ("2 1\né 1\n\u0085 2".encode(), {"é": [1], "\u0085": [2]}),
        (b"cat 1 0\n  0 1", {"cat": [1, 0], " ": [0, 1]}),
        (binary((b"cat", [1, 0]), (b"dog", [0, 1])), TWO_WORDS),
        (binary((b"cat", [1, 0]), (b"dog", [0, 1]), end=b"\n"), TWO_WORDS),
        (gzip.compress(binary((b"cat", [1, 0]), (b"dog", [0, 1])), mtime=0), TWO_WORDS),
    ],
)
def test_formats_are_recognised_by_content(read, content, table):
    assert read(content) == table


@pytest.mark.parametrize("start", [b"7\n\x80?", b" \n \xbf", b"ABCD"])
def test_binary_values_may_look_like_text(read, start):
    (value,) = struct.unpack("<f", start)
    assert read(binary((b"cat", [value, 1]), (b"dog", [0, 1])))["cat"] == [value, 1]


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_a_file_from_gensim_is_read_exactly_across_chunks(tmp_path, monkeypatch, options):
    monkeypatch.setattr(reading, "_CHUNK_BYTES", 97)
    monkeypatch.setattr(reading, "_BLOCK_LINES", 7)
    theirs = KeyedVectors(30)
    words = [f"wörd{number}" for number in range(99)]
    theirs.add_vectors(words, np.random.default_rng(0).normal(size=(99, 30)))
    theirs.save_word2vec_format(str(tmp_path / "vectors"), **options)
    table = reading.read_vector_file(tmp_path / "vectors")
    assert unpacked_words(table.words) == words
    assert np.array_equal(table.vectors, theirs.vectors)


def test_a_key_cut_inside_a_character_leaves_later_rows_aligned(read):
    with pytest.warns(LikewiseWarning, match=r"cut inside a character.*\(1\)"):
        assert read(binary((b"caf\xc3", [1, 0]), (b"dog", [0, 1])))["dog"] == [0, 1]


def test_the_first_of_repeated_keys_wins(read):
    with pytest.warns(LikewiseWarning, match=r"repeated keys \(2\)"):
        assert read(b"cat 1 0\ncat 0 1\ndog 0 1\ncat 2 2") == TWO_WORDS


def test_a_row_with_a_value_too_many_is_pointed_out(read):
    with pytest.warns(LikewiseWarning, match=r"dog 0\.5"):
        read(b"2 2\ncat 1 0\ndog 0.5 0 1")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"3 2\ncat 1 0\ndog 0 1", "counts 3 words, but the file has 2"),
        (b"1 2\ncat 1 0\ndog 0 1", "counts 1 words, but the file has 2"),
        (binary((b"cat", [1, 0]), count=10**15), "000 words, but the file has 1"),
        (binary((b"cat", [1, 0]), (b"dog", [0, 1]), count=1), "counts 1 words, but the file has 2"),
        (binary((b"cat", [1, 0]), (b"dog", [0, 1]))[:-3], "counts 2 .* inside a row, after 1"),
        (binary((b"cat", [1, 0]), (b"dog", [np.nan, 1])), "row 2 "),
        (b"2 2\ncat 7\ndog 0 1", "line 2 .* 1 of the 2 values"),
        (b"cat 1 0\ndog 7", "line 2 "),
        (b"cat 7\ndog 0 1", "line 1 .* 1 of the 2 values"),
        (b"2 2\ncat 1 0\ndog nan 1", "line 3 .*'nan'"),
        (b"cat nan 0\ndog 0 1", "line 1 .*'nan'"),
        (b"2 2\ncat 1e39 0\ndog 0 1", "line 2 .*'1e39'"),
        (b"2 2\ncat 0,5 0\ndog 0 1", "line 2 .*'0,5'"),
        (b"2 2\ncat 1 0 0\ndog 0 1 0", "more than the 2 values"),
        (gzip.compress(ONE_WORD * 9, mtime=0)[:-12], "cut short"),
        (struct.pack("<3i", 793712314, 12, 300), r"fastText \.bin.*\.vec"),
        (pickle.dumps(TWO_WORDS), "pickle.*save_word2vec_format"),
        (pickle.dumps(TWO_WORDS, 0), "pickle"),
        (b"PK\x03\x04", "zip archive"),
        (ONE_WORD.decode().encode("utf-16"), "UTF-16"),
        (b"cat 1 0\rdog 0 1\r", "CR alone"),
        (b"Just some notes.\n", "not a file of word vectors"),
        (b"", "not a file of word vectors"),
        (b"0 2\n", "no words"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("start", [b"", b"cat 1 0\n", b"2 2\ncat \0\0\x80?\0\0\0\0"])
@pytest.mark.parametrize("filling", [b"ab", b"1 "])
def test_a_line_of_gigabytes_is_refused_before_it_is_unpacked(read, start, filling):
    if b"\0" in start:
        filling = b"ab"  # In the binary format, a space would end the key.
    content = gzip.compress(start) + gzip.compress(filling * 5_000_000, 9) * 300
    with pytest.raises(InputError, match=r"longer than 1 MB|not a file of word vectors"):
        read(content)
