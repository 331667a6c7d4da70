"""From a corpus to a model folder, with a checkpoint after each epoch."""

import logging
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from likewise.errors import InputError, require
from likewise.native.threads import thread_count
from likewise.progress import progress
from likewise.training.word2vec.corpus import STANDARD_INPUT, blocks, corpus_files, disk_size
from likewise.training.word2vec.pieces import piece_path, write_pieces
from likewise.training.word2vec.settings import Settings
from likewise.training.word2vec.skipgram import SkipGram
from likewise.vectors.folder import (
    SETTINGS_FILE,
    Folder,
    check_destination,
    read_folder,
    write_folder,
)
from likewise.vectors.word_table import (
    FOLDER_KIND,
    LARGEST_VALUE,
    WordTable,
    packed,
    table_in,
    unpacked_words,
)

_log = logging.getLogger("likewise")
_MARK = "unfinished-likewise-training"


class Trained(NamedTuple):
    words: int
    tokens: int


def train(corpus: Sequence[Path], output: Path, settings: Settings) -> Trained:
    """Train and save word vectors, going on from a checkpoint if this same run left one."""
    require("gensim", "train")
    check_destination(output)
    output = output.resolve()
    work = output.with_name(f"{output.name}.checkpoint")
    files = corpus_files(corpus, leave_out=(output, work))
    run = {"settings": asdict(settings), "files": [_stamp(file) for file in files]}
    saved = _checkpoint(work, run)
    try:
        if saved:
            done, sizes, table = saved.settings["epochs"], saved.settings["sizes"], table_in(saved)
            frequencies = saved.array("counts", np.int64, None).tolist()
            counts = dict(zip(unpacked_words(table.words), frequencies, strict=True))
            _log.info("Resuming after epoch %d of %d, from %s.", done, settings.epochs, work)
        else:
            done, (counts, sizes) = 0, _prepare(files, work, settings)
        skipgram = SkipGram(counts, settings)
        vectors, contexts = skipgram.weights
        if saved:
            vectors[:], contexts[:] = saved.arrays["vectors"], saved.arrays["contexts"]
            del saved, table  # Or the weights would stay in memory twice.
        table = WordTable(packed(list(counts)), vectors, np.array([*counts.values()], np.int64))
        for epoch in range(done + 1, settings.epochs + 1):
            with _stage(f"Epoch {epoch} of {settings.epochs}", sum(sizes)) as advance:
                skipgram.train_epoch(epoch - 1, work / "pieces", sizes, thread_count(), advance)
                _check_bounded(vectors)
                if epoch < settings.epochs:
                    state = {"run": run, "epochs": epoch, "sizes": sizes}
                    write_folder(work / "state", state, table.arrays() | {"contexts": contexts})
        record = {"method": "skip-gram", **asdict(settings), "tokens": sum(sizes)}
        record["corpus"] = [path.absolute().name for path in corpus]
        write_folder(output, {"kind": FOLDER_KIND, "training": record}, table.arrays())
    except BaseException:
        if not (work / "state").exists():
            shutil.rmtree(work, ignore_errors=True)
        raise
    shutil.rmtree(work)
    return Trained(len(counts), sum(sizes))


@contextmanager
def _stage(name: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar while a stage runs, and a line when it ends, which a log keeps too."""
    start = time.monotonic()
    with progress(name, total=total or None) as show:
        yield show
    _log.info("%s took %s.", name, timedelta(seconds=round(time.monotonic() - start)))


def _stamp(file: Path) -> list[Any] | None:
    """What tells that a file is unchanged. Nothing does for a pipe."""
    if file == STANDARD_INPUT or not file.is_file():
        return None
    return [file.name, file.stat().st_size, file.stat().st_mtime_ns]


def _checkpoint(work: Path, run: dict[str, Any]) -> Folder | None:
    if work.exists() and not (work / _MARK).exists():
        raise InputError(f"{work} is in the way of the checkpoint. Move it, or choose another -o.")
    if not (work / "state" / SETTINGS_FILE).exists():
        return None
    saved = read_folder(work / "state")
    pieces = (piece_path(work / "pieces", n) for n in range(len(saved.settings["sizes"])))
    if saved.settings["run"] != run or None in run["files"] or not all(map(Path.exists, pieces)):
        raise InputError(
            f"{work} holds an unfinished training with another corpus or other options. Repeat "
            "that command to finish it, or delete the folder to start anew."
        )
    return saved


def _prepare(
    files: Sequence[Path], work: Path, settings: Settings
) -> tuple[dict[str, int], list[int]]:
    """Tokenise into `work`. Returns the counts of the words to train, and each piece's tokens."""
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    (work / _MARK).touch()
    (work / "pieces").mkdir()
    with _stage("Tokenising", sum(map(disk_size, files))) as advance:
        text = blocks(files, settings.encoding)
        counts, sizes = write_pieces(text, work / "pieces", thread_count(), advance)
    if not counts:
        raise InputError("the corpus has no words. Name files that hold text.")
    kept = {word: count for word, count in counts.most_common() if count >= settings.min_count}
    if not kept:
        raise InputError(
            f"no word occurs {settings.min_count} times in the corpus's {sum(sizes):,} tokens. "
            "Give more text, or lower --min-count."
        )
    return kept, sizes


def _check_bounded(vectors: Any) -> None:
    if not -LARGEST_VALUE <= vectors.min() <= vectors.max() <= LARGEST_VALUE:
        raise InputError("the vectors grew without bound. Lower --learning-rate.")
