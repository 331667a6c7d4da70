"""Tokenises a corpus once, on all cores, into small files that each epoch reads again."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from likewise.errors import InputError
from likewise.text.tokens import tokenise
from likewise.training.word2vec.corpus import Block
from likewise.training.word2vec.wikipedia import plain_text

# As in the C toolkit: a longer line is trained as several.
_SENTENCE_TOKENS = 1000
# As in the C toolkit, the rarest words are forgotten when there are too many: here about 1 GB.
MOST_WORDS = 10_000_000
# Up to this many blocks take less time than starting processes does.
_FEW_BLOCKS = 8
_MOST_WINDOWS_WORKERS = 61  # A process pool there refuses more.


def piece_path(folder: Path, number: int) -> Path:
    return folder / f"{number}.txt"


def read_piece(folder: Path, number: int, size: int) -> list[list[str]]:
    """The sentences of a piece that was written with `size` tokens."""
    path = piece_path(folder, number)
    lines = path.read_bytes().decode(errors="replace").split("\n")[:-1]
    sentences = [line.split(" ") for line in lines]
    if sum(map(len, sentences)) != size:
        raise InputError(
            f"{path} has changed since the corpus was tokenised. Delete {folder.parent} and train "
            "again."
        )
    return sentences


def write_pieces(
    blocks: Iterable[Block], folder: Path, workers: int, advance: Callable[[int], None]
) -> tuple[Counter[str], list[int]]:
    """Write a piece for each block. Returns each word's count, and each piece's tokens."""
    counts: Counter[str] = Counter()
    sizes = []
    rare = 0
    for found, bytes_read in _written(blocks, folder, workers):
        counts.update(found)
        sizes.append(found.total())
        if len(counts) > MOST_WORDS:
            rare += 1
            counts = Counter({word: count for word, count in counts.items() if count > rare})
        advance(bytes_read)
    return counts, sizes


def _written(
    blocks: Iterable[Block], folder: Path, workers: int
) -> Iterator[tuple[Counter[str], int]]:
    jobs = ((block, piece_path(folder, number)) for number, block in enumerate(blocks))
    yield from (_write(*job) for job in islice(jobs, _FEW_BLOCKS if workers > 1 else None))
    if sys.platform == "win32":
        workers = min(workers, _MOST_WINDOWS_WORKERS)
    # Processes start only when they are given work.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _follow_parent) as pool:
        running: deque[Future[tuple[Counter[str], int]]] = deque()
        for job in jobs:
            running.append(pool.submit(_write, *job))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _write(block: Block, path: Path) -> tuple[Counter[str], int]:
    counts: Counter[str] = Counter()
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for text in block.texts:
            for line in (plain_text(text) if block.is_markup else text).split("\n"):
                tokens = tokenise(line)
                counts.update(tokens)
                for start in range(0, len(tokens), _SENTENCE_TOKENS):
                    file.write(" ".join(tokens[start : start + _SENTENCE_TOKENS]) + "\n")
    return counts, block.bytes_read


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
