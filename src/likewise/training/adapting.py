"""Tunes a fast model to the user's own texts, with a transformer as teacher. See docs/adapt.md."""

import logging
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Unpack

import numpy as np
from threadpoolctl import threadpool_limits

from likewise.collection.pool import check_whole
from likewise.errors import InputError, warn
from likewise.progress import progress as progress_bar
from likewise.running.calls import job
from likewise.running.options import ColumnChoice, PathLike, ReadingOptions, TextsOrTable
from likewise.running.request import Request, as_path
from likewise.scoring.aligning.scorer import AligningScorer
from likewise.scoring.aligning.stored.lexicon import WIDTH, open_lexicon
from likewise.scoring.kinds import DEFAULT_TEACHER
from likewise.scoring.model import Model
from likewise.scoring.scorer import Scorer
from likewise.text.columns import as_list
from likewise.training.student.arrays import Arrays, student_arrays, student_of
from likewise.training.student.learning import RowSteps, batches, loss_slopes
from likewise.training.student.network import Floats, Pass, Student, embed, unit
from likewise.training.student.new_words import with_new_words
from likewise.training.student.sequences import Sequences, sequences_of
from likewise.vectors.folder import Folder, check_destination

FEWEST_TEXTS, MOST_TEXTS = 200, 30_000
_MOST_WORDS, _MOST_CHARACTERS = 600_000, 1_000  # That the teacher reads, in all and of one text.
_HELD_SHARE, _MOST_HELD = 0.1, 500
_NEAREST, _LEAST_GAIN = 5, 0.01
_BLOCK = 512
# Chosen on BANKING77 and STS dev.
EPOCHS, BATCH, FEWEST_PAIRS = 10, 256, 2
WORD_RATE, PAIR_RATE, RANKING_WEIGHT = 0.5, 0.5, 0.6
HOLD = 100.0  # Over a word's rank: how much evidence it takes to move it. Common words stay put.
_SUMMARY = (
    "{teacher} read {texts:,} texts. New words: {new words:,}.\n"
    "On {held back:,} texts that were held back, the model finds {after:.0%} of the teacher's "
    "nearest neighbours. Before, it found {before:.0%}."
)


@job("texts")
def adapt(
    texts: TextsOrTable,
    *,
    column: ColumnChoice = None,
    teacher: Model | PathLike | None = None,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
    output: PathLike | None = None,
    **options: Unpack[ReadingOptions],
) -> Model:
    """Teach the fast model your own texts, without labels, and keep its speed.

    If it comes no closer to the teacher on texts that were held back, it warns, and the result
    scores as the model that it started from does.

    Args:
        texts: 200 or more texts, or a table of them.
        column: A table's text column, or several. By default, the obvious one.
        teacher: A transformer, by name or folder. By default, all-MiniLM-L6-v2.
        seed: Fixes the result.
        progress: Called with the share of the work that is done. By default, a bar shows it.
        output: A folder to save the model in. It holds words from the texts.
        options: Those that all jobs share. `model` is the one to start from.

    >>> model = adapt(Path("tickets.csv"), output="my-model")  # doctest: +SKIP
    """
    request, folder, seed = Request(options), as_path(output), check_whole(seed, "seed", 0)
    if folder:
        check_destination(folder)
    given = request.prepare(request.read(texts, column=column))
    with progress_bar("Adapting", total=1) as show:
        model = _adapt(request.model.scorer, as_list(given.texts), teacher, seed, progress or show)
    logging.getLogger("likewise").info("%s", _SUMMARY.format_map(model.scorer.notes["adapt"]))
    if folder:
        model.save(folder)
    return model


def _adapt(
    start: Scorer,
    texts: list[str],
    teacher: Model | PathLike | None,
    seed: int,
    progress: Callable[[float], None],
) -> Model:
    random = np.random.default_rng(seed)
    if not isinstance(start, AligningScorer):
        raise InputError(
            f"{start.name} cannot be adapted. Leave it out, or name a folder of the fast kind."
        )
    sample = _sample(texts, random)
    reader, taught = _open_teacher(teacher), []
    for first in range(0, len(sample), _BLOCK):
        progress(0.8 * first / len(sample))
        taught.append(reader.embed(sample[first : first + _BLOCK])[0])
    vectors, held = (
        np.vstack(taught),
        min(max(int(_HELD_SHARE * len(sample)), FEWEST_TEXTS // 4), _MOST_HELD),
    )
    settings, old, _ = start.contents()
    with threadpool_limits(1):  # Threads would add in any order, and the seed would fix nothing.
        arrays, words = with_new_words(old, sample[held:])
        arrays = _learn(arrays, sample[held:], vectors[held:], random, progress)
    name = f"{start.name}+adapt-{zlib.crc32(arrays['vectors'].tobytes()):08x}"
    settings = {key: value for key, value in settings.items() if key not in ("threshold", "fit")}
    adapted: Scorer = AligningScorer(Folder(Path(), settings | {"name": name}, arrays))
    before, after = (
        _agreement(x.embed(sample[:held])[0], vectors[:held]) for x in (start, adapted)
    )
    helps = after >= before + _LEAST_GAIN
    if not helps:
        warn("adapting did not help, so the model scores as it did. More texts may help.")
    notes = {"teacher": reader.name, "texts": len(sample), "held back": held, "new words": words}
    notes |= {"before": before, "after": after, "helps": helps}
    chosen = adapted if helps else start
    return Model(chosen.rescaled(chosen.scale(), chosen.threshold, notes={"adapt": notes}))


def _sample(texts: list[str], random: np.random.Generator) -> list[str]:
    distinct = [x for x in dict.fromkeys(text[:_MOST_CHARACTERS].strip() for text in texts) if x]
    if len(distinct) < FEWEST_TEXTS:
        raise InputError(
            f"there are {len(distinct):,} different texts, and adapting needs {FEWEST_TEXTS}. "
            "Give more; for so few, --careful is quick enough."
        )
    drawn = [distinct[row] for row in random.permutation(len(distinct))[:MOST_TEXTS]]
    return drawn[: np.cumsum([len(text.split()) for text in drawn]).searchsorted(_MOST_WORDS)]


def _open_teacher(teacher: Model | str | os.PathLike[str] | None) -> Scorer:
    if isinstance(teacher, Model):
        return teacher.scorer
    from likewise.scoring.foreign.scorer import open_foreign

    return open_foreign(os.fspath(teacher or DEFAULT_TEACHER), whole=True)


def _learn(
    arrays: Arrays,
    texts: list[str],
    taught: Floats,
    random: np.random.Generator,
    progress: Callable[[float], None],
) -> Arrays:
    """The words and their pairs learn. The context, the lexicon and the head stay."""
    student, rows = (
        student_of(arrays),
        sequences_of(open_lexicon(Folder(Path(), {}, arrays)), texts),
    )
    usable = np.flatnonzero(np.diff(rows.offsets) * taught.any(axis=1))
    if len(usable) < FEWEST_TEXTS // 2:
        raise InputError(
            "most of the texts have no word that the model can spell. Give English texts."
        )
    rows = rows.take(usable)
    targets = _turned(taught[usable], embed(student, rows))
    _add_pairs(student, rows)
    words, pairs = RowSteps(student.words, WORD_RATE), RowSteps(student.pairs, PAIR_RATE)
    listed = np.flatnonzero(arrays["rows"] >= 0)[::-1]
    words.squares[arrays["rows"][listed]] += HOLD / (listed + 100)
    for epoch in range(EPOCHS):
        progress(0.8 + 0.2 * epoch / EPOCHS)
        for chosen in batches(targets, BATCH, random):
            forward = Pass(student, rows.take(chosen))
            by_word, by_pair = forward.table_gradients(
                loss_slopes(forward.sums, targets[chosen], RANKING_WEIGHT)[0]
            )
            words.step(by_word, 1 - epoch / EPOCHS)
            pairs.step(by_pair, 1 - epoch / EPOCHS)
    return arrays | student_arrays(student)


def _turned(taught: Floats, own: Floats) -> Floats:
    """The teacher's vectors on their main axes, rotated to lie as near the model's as they can."""
    axes = np.linalg.eigh(taught.T @ taught)[1][:, -WIDTH:]
    left, _, right = np.linalg.svd(axes.T @ taught.T @ own, full_matrices=False)
    return unit(taught @ (axes @ left @ right))


def _add_pairs(student: Student, texts: Sequences) -> None:
    keys, seen = np.unique(texts.pairs(), return_counts=True)
    keys = np.union1d(student.pair_keys, keys[(seen >= FEWEST_PAIRS) & (keys >= 0)])
    pairs = np.zeros((len(keys), WIDTH), np.float32)
    pairs[keys.searchsorted(student.pair_keys)] = student.pairs
    student.pair_keys, student.pairs = keys, pairs


def _agreement(own: Floats, taught: Floats) -> float:
    """The share of each text's nearest, by the teacher, that are among its nearest here too."""
    mine, theirs = (np.argsort(2 * np.eye(len(x)) - x @ x.T)[:, :_NEAREST] for x in (own, taught))
    return float((mine[:, :, None] == theirs[:, None, :]).any(axis=2).mean())
