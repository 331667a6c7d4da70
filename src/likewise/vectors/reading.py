"""Reads word2vec (text and binary), GloVe and fastText .vec files, told apart by their content."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError, warn
from likewise.text.columns import pack
from likewise.text.files import HEAD_BYTES, unpacked
from likewise.vectors.word_table import LARGEST_VALUE, WordTable

# Real rows take a few kilobytes. Without a limit, a small compressed file could fill the memory.
_LONGEST_ROW = HEAD_BYTES
_CHUNK_BYTES = 1 << 22
_BLOCK_LINES = 2048

_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,9})[ \t\r]*(?:\n|\Z)")
_NUMBER = re.compile(rb"(?i)[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTHER_FORMATS = {
    rb"\xba\x16\x4f\x2f": "a fastText .bin model. Use the .vec file that comes with it",
    rb"\x80[\x02-\x05]|\([dl]p\d|[}\]]q[\x00\x01]|c[\w.]+\n\w+\n[pq(]": (
        "a pickle, such as a saved gensim model, and opening one can run code. If you trust it, "
        "load it in gensim and write it with save_word2vec_format"
    ),
    rb"PK\x03\x04": "a zip archive. Unpack it, and name the file of vectors inside",
    rb"\x93NUMPY": "a NumPy array, which has no words. Use a word2vec or GloVe file",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text. Save it as UTF-8",
    rb'(?s:.{4})\0\0\0\0\{|\{\s*"[^"\n]*":': "one file of a model folder. Name the folder",
    rb"[^\0\r\n]*\r[^\r\n]": "text whose lines end in CR alone. Save it with LF or CRLF",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with git lfs pull",
}


def read_vector_file(path: Path) -> WordTable:
    with path.open("rb") as file, unpacked(file, path) as content:
        if content.peek(3).startswith(codecs.BOM_UTF8):
            content.read(3)
        head = content.peek(HEAD_BYTES)
        for start, advice in _OTHER_FORMATS.items():
            if re.match(start, head):
                raise InputError(f"{path} is {advice}.")
        header = _HEADER.match(head)
        count, dimensions = map(int, header.groups()) if header else (None, _glove_width(head))
        if not dimensions:
            raise InputError(
                f"{path} is not a file of word vectors: it has no lines of a word and then "
                "numbers, with spaces between. Use a word2vec, GloVe or fastText .vec file."
            )
        skipped = content.read(header.end() if header else 0)
        if header and _is_binary(head[header.end() :], dimensions):
            keys, values = _binary_rows(content, dimensions, count, path)
        else:
            keys, values = _text_rows(content, dimensions, skipped.count(b"\n") + 1, path)
    if count not in (None, len(keys)):
        raise InputError(
            f"the header of {path} counts {count:,} words, but the file has {len(keys):,}. "
            "Download it again, or correct its first line."
        )
    if not keys:
        raise InputError(f"{path} has no words. Use a file with at least one vector.")
    return _table(keys, np.frombuffer(values, "<f4").reshape(-1, dimensions), path)


def _final_numbers(line: bytes) -> int:
    """How many numbers end a line, after at least one field for the key."""
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, line.split()[:0:-1]))


def _glove_width(head: bytes) -> int:
    """With no header, the commonest width among the first rows: a key may end in a number."""
    rows = islice(filter(bytes.strip, head.split(b"\n", 1000)), 50)
    widths = Counter(map(_final_numbers, rows))
    # In a tie the first wins, unless it is 1: that is likelier a row cut short.
    return max(widths, key=lambda width: (widths[width], width > 1), default=0)


def _is_binary(body: bytes, dimensions: int) -> bool:
    start = body.find(b" ") + 1
    values = body[start : start + 4 * dimensions]
    if _final_numbers(body.lstrip().partition(b"\n")[0]):
        return bool(_CONTROL.search(values))
    return not values.isascii() or bool(_CONTROL.search(body, 0, 4096))


def _binary_rows(
    content: io.BufferedReader, dimensions: int, count: int | None, path: Path
) -> tuple[list[bytes], bytearray]:
    keys: list[bytes] = []
    values, rest, size = bytearray(), b"", 4 * dimensions + 1
    while more := content.read(_CHUNK_BYTES):
        chunk, start = rest + more, 0
        view, last = memoryview(chunk), max(len(chunk) - size + 1, 0)
        while (space := chunk.find(b" ", start, last)) >= 0:
            keys.append(chunk[start:space].lstrip(b"\n"))
            start = space + size
            values += view[space + 1 : start]
        rest = chunk[start:]
        if len(rest) > _LONGEST_ROW:
            raise _too_long(f"row {len(keys) + 1:,}", path)
    if rest.strip():
        raise InputError(
            f"the header of {path} counts {count:,} words, but the file ends inside a row, after "
            f"{len(keys):,}. Download it again."
        )
    vectors = np.frombuffer(values, "<f4").reshape(-1, dimensions)
    if not _usable(vectors):
        row = next(row for row, vector in enumerate(vectors) if not _usable(vector))
        raise InputError(
            f"row {row + 1:,} of {path} has a value that is not a number within "
            f"±{LARGEST_VALUE:g}. Check its header's dimensions, or download it again."
        )
    return keys, values


def _too_long(place: str, path: Path) -> InputError:
    return InputError(
        f"{place} of {path} is longer than {_LONGEST_ROW >> 20} MB, which no word and its vector "
        "are. Use a word2vec, GloVe or fastText .vec file."
    )


def _usable(values: NDArray[Any]) -> bool:
    return bool(values.min(initial=0) >= -LARGEST_VALUE and values.max(initial=0) <= LARGEST_VALUE)


def _text_rows(
    content: io.BufferedReader, dimensions: int, first_line: int, path: Path
) -> tuple[list[bytes], bytearray]:
    keys: list[bytes] = []
    values = bytearray()
    rows = _split_lines(content, dimensions, first_line, path)
    while block := list(islice(rows, _BLOCK_LINES)):
        keys += [key for _, key, _ in block]
        vectors = _parsed([numbers for _, _, numbers in block])
        if vectors is None:
            line, _, numbers = next(row for row in block if _parsed([row[2]]) is None)
            value = next((one for one in numbers.split() if _parsed([one]) is None), numbers)
            raise InputError(
                f"line {line:,} of {path} has {value.decode(errors='replace')!r:.40} where one of "
                f"{dimensions} numbers within ±{LARGEST_VALUE:g} belongs. Correct the line."
            )
        values += vectors.tobytes()
    _check_numbered_keys(keys, dimensions, path)
    return keys, values


def _split_lines(
    content: io.BufferedReader, dimensions: int, first_line: int, path: Path
) -> Iterator[tuple[int, bytes, bytes]]:
    """Each row's line number, key and values, counted from the right: a key may have spaces."""
    lines = iter(lambda: content.readline(_LONGEST_ROW + 1), b"")
    for number, whole in enumerate(lines, first_line):
        if len(whole) > _LONGEST_ROW:
            raise _too_long(f"line {number:,}", path)
        line = whole.rstrip()
        if line.count(b" ") == dimensions and b"  " not in line and b"\t" not in line:
            key, _, numbers = line.partition(b" ")
            yield number, key, numbers
        elif line:
            key, *fields = line.rsplit(None, dimensions)
            if len(fields) == dimensions - 1 and line.startswith(b"  "):
                key, fields = b" ", [key, *fields]
            if len(fields) < dimensions:
                raise InputError(
                    f"line {number:,} of {path} has {len(fields):,} of the {dimensions:,} values "
                    "that each word needs. Correct the line, or download the file again."
                )
            yield number, key, b" ".join(fields)


def _parsed(rows: list[bytes]) -> NDArray[np.float32] | None:
    try:
        vectors = np.loadtxt(rows, "<f4", comments=None, delimiter=" ", encoding="ascii")
    except ValueError:
        return None
    return vectors if _usable(vectors) else None


def _check_numbered_keys(keys: list[bytes], dimensions: int, path: Path) -> None:
    """A row with a value too many reads like the key "route 66"."""
    numbered = [key for key in keys if _final_numbers(key)]
    if len(numbered) == len(keys) > 1:
        raise InputError(
            f"every row of {path} has more than the {dimensions:,} values that its header gives. "
            "Correct its first line."
        )
    if doubtful := [key for key in numbered if b"." in key.split()[-1]]:
        warn(
            f"{path} has keys that end in a decimal number ({len(doubtful):,}, such as "
            f"{doubtful[0].decode(errors='replace')!r:.40}). Those rows may have too many values."
        )


def _table(keys: list[bytes], vectors: NDArray[np.float32], path: Path) -> WordTable:
    try:
        b" ".join(keys).decode()
    except UnicodeError:
        mended = [key.decode(errors="replace").encode() for key in keys]
        broken = sum(old != new for old, new in zip(keys, mended, strict=True))
        warn(
            f"{path} has keys that are cut inside a character or are not UTF-8 ({broken:,}). "
            "They are kept with U+FFFD for the broken bytes, and will match no word."
        )
        keys = mended
    if repeats := len(keys) - len(set(keys)):
        warn(f"{path} has repeated keys ({repeats:,}). The first vector of each is used.")
        first: dict[bytes, int] = {}
        for row, key in enumerate(keys):
            first.setdefault(key, row)
        keys, vectors = list(first), vectors[list(first.values())]
    return WordTable(pack(keys), vectors)
