"""Reads a corpus of any size in blocks."""

import glob
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from likewise.errors import InputError
from likewise.text.encodings import WINDOWS, encoding_of, first_utf8_line
from likewise.text.files import HEAD_BYTES, unpacked
from likewise.training.word2vec.wikipedia import articles, is_dump

STANDARD_INPUT = Path("-")
# About a second of training, so that progress is smooth and no thread waits long for the others.
BLOCK_CHARACTERS = 400_000
_START_BYTES = 4096


class Block(NamedTuple):
    texts: list[str]
    is_markup: bool
    bytes_read: int  # Of the corpus as it lies on disk, up to here.


def corpus_files(paths: Sequence[Path], leave_out: Sequence[Path] = ()) -> list[Path]:
    """The files named, and those below the folders named, but for hidden ones."""
    files = []
    for path in paths:
        if path.is_dir():
            # Unlike Path.rglob, this follows links to folders, and passes over hidden names.
            below = (path / name for name in glob.iglob("**", root_dir=path, recursive=True))
            once = {file.resolve(): file for file in sorted(below, reverse=True) if file.is_file()}
            found = sorted(
                file for real, file in once.items() if not any(map(real.is_relative_to, leave_out))
            )
            if not found:
                raise InputError(f"the folder {path} has no files. Name a folder of text files.")
            files += found
        elif path == STANDARD_INPUT or path.exists():
            files.append(path)
        else:
            raise InputError(f"there is no corpus at {path}. Name text files or folders of them.")
    return files


def disk_size(path: Path) -> int:
    return path.stat().st_size if path != STANDARD_INPUT else 0


def blocks(files: Sequence[Path], encoding: str | None) -> Iterator[Block]:
    """Short files share a block; no word is cut between two."""
    texts: list[str] = []
    length, was_markup, position = 0, False, 0
    for text, is_markup, position in _texts(files, encoding):
        if texts and (length + len(text) > BLOCK_CHARACTERS or is_markup != was_markup):
            yield Block(texts, was_markup, position)
            texts, length = [], 0
        texts.append(text)
        length, was_markup = length + len(text), is_markup
    if texts:
        yield Block(texts, was_markup, position)


def _texts(files: Sequence[Path], encoding: str | None) -> Iterator[tuple[str, bool, int]]:
    before = 0
    for path in files:
        source = nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb")
        with source as file, unpacked(file, path) as content:
            head = content.peek(HEAD_BYTES)
            chosen = encoding_of(head, len(head) < HEAD_BYTES, encoding)
            start = head[:_START_BYTES].decode(chosen or "ascii", "ignore").removeprefix("\ufeff")
            if not chosen or "\0" in start:
                raise InputError(
                    f"{path} is not text. Give plain text or a Wikipedia XML dump, as it is or "
                    "compressed with gzip, bzip2 or xz; unpack an archive first."
                )
            if not encoding and chosen == WINDOWS and (line := first_utf8_line(head)) is not None:
                raise InputError(
                    f"{path} is not UTF-8 throughout, though line {line + 1} is. Mend the lines "
                    "that are not, or name its encoding with --encoding."
                )
            is_markup = is_dump(start)
            texts = articles(content, path) if is_markup else _stretches(content, chosen, path)
            for text in texts:
                yield text, is_markup, before + (file.tell() if file.seekable() else 0)
        before += disk_size(path)


def _stretches(content: io.BufferedReader, encoding: str, path: Path) -> Iterator[str]:
    """The text, cut at line ends, or between words where a line is longer than a block."""
    text = io.TextIOWrapper(content, encoding)
    try:
        rest = ""
        while more := text.read(BLOCK_CHARACTERS):
            rest += more
            end = rest.rfind("\n") + 1 or rest.rfind(" ") + 1 or len(rest)
            yield rest[:end]
            rest = rest[end:]
        yield rest
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding} throughout. Name its encoding with --encoding."
        ) from error
