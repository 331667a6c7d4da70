"""The two kernels of the bundled model: one embeds texts, the other judges pairs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, kernel, part
from likewise.native.memory import pointers, reference
from likewise.native.vectors import LANES, add_scaled, lane_sum, load, zeros
from likewise.scoring.aligning.align.equal_words import are_equal
from likewise.scoring.aligning.align.passes import link_words
from likewise.scoring.aligning.align.screening import are_far
from likewise.scoring.aligning.conflicts.passes import check_signs, check_words
from likewise.scoring.aligning.explain.columns import Notes, write_notes
from likewise.scoring.aligning.read.numerals import mark_identifiers, read_numbers
from likewise.scoring.aligning.read.reading import (
    add_words,
    expect_words,
    find_tokens,
    find_unspaced_words,
    most_pieces,
)
from likewise.scoring.aligning.read.rereading import comes_again, copy_reading
from likewise.scoring.aligning.read.spelling_correction import correct_spelling
from likewise.scoring.aligning.read.summing import list_pairs, list_terms, open_gates, sum_terms
from likewise.scoring.aligning.score.characters import blend_characters, score_characters
from likewise.scoring.aligning.score.head import (
    SIGNALS,
    Head,
    describe,
    describe_far,
    make_way,
    weigh_signals,
    write_hidden,
)
from likewise.scoring.aligning.stored.lexicon import WIDTH, Lexicon
from likewise.scoring.aligning.stored.traits import (
    AFTER_STOP,
    DIGITS,
    NEGATOR,
    NUMBER,
    UNLISTED,
    WELDED,
)
from likewise.scoring.aligning.workspace import USUAL_BYTES, Side, Workspace
from likewise.text.columns import Utf8
from likewise.text.folding import is_space
from likewise.vectors.sums import write_unit

VERDICT = np.dtype(
    [("score", "f4"), ("cosine", "f4"), ("difference", "f4"), ("kinds", "u1"), ("blank", "?")],
    align=True,
)


@kernel
def embed_texts(
    lexicon: Lexicon, texts: Utf8, for_search: bool, work: Workspace, out: NDArray[np.float32]
) -> int:
    """out[i] = the unit sum of text i's word vectors.

    `for_search` corrects its typos first, and adds its characters if they are not Latin. Returns 0;
    or, if the workspace is too small, the length of the longest text.
    """
    longest = _longest(texts)
    if longest > work.capacity:
        return longest
    work.left.constants[0] = work.right.constants[0] = lexicon.constants[0]
    table, data, rows = reference(lexicon), pointers(texts.data), pointers(out)
    side, earlier, count = reference(work.left), reference(work.right), len(texts.offsets) - 1
    for text in range(count + 1):  # Each is summed while the next is read.
        first, last = texts.offsets[text], texts.offsets[min(text + 1, count)]
        find_tokens(table, data, first, last, len(texts.data), side)
        if last - first > USUAL_BYTES and most_pieces(table, side) > work.room:
            return longest
        if text:
            list_pairs(table, earlier)
        expect_words(table, side)
        if text:
            open_gates(table, earlier)
        add_words(table, side)
        if text:
            write_unit(earlier.total, sum_terms(table, earlier), WIDTH, rows, (text - 1) * WIDTH)
            if for_search and earlier.tally[0].not_latin:
                blend_characters(earlier, pointers(work.runs), rows, (text - 1) * WIDTH)
        if for_search and side.tally[0].traits & UNLISTED and side.tally[0].not_latin < 1:
            correct_spelling(table, side, earlier.folded)
        list_terms(table, side)
        side, earlier = earlier, side
    return 0


@inline
def _longest(texts: Utf8) -> int:
    longest = 0
    for text in range(len(texts.offsets) - 1):
        longest = max(longest, texts.offsets[text + 1] - texts.offsets[text])
    return longest


@inline
def _precedence(left: Side, right: Side) -> int:
    """-1, 0 or 1, by the texts' words alone. 0 means that the words are the very same."""
    count, right_count = left.tally[0].words, right.tally[0].words
    for at in range(min(count, right_count)):
        word, other = left.words[at], right.words[at]
        if word.key != other.key:
            return -1 if word.key < other.key else 1
        if word.entry != other.entry:
            return -1 if word.entry < other.entry else 1
        stops = (word.traits & AFTER_STOP) - (other.traits & AFTER_STOP)
        if stops and at and left.words[at - 1].traits & NEGATOR:  # "No, refund needed"
            return -1 if stops < 0 else 1
        if not are_equal(left, word, right, other):  # Two spellings with one hash.
            byte = 0
            while (
                byte < word.length
                and left.folded[word.start + byte] == right.folded[other.start + byte]
            ):
                byte += 1
            return -1 if left.folded[word.start + byte] < right.folded[other.start + byte] else 1
    return 0 if count == right_count else -1 if count < right_count else 1


@part
def _sum_texts(lexicon: Lexicon, left: Side, right: Side, first: int) -> None:
    """Add up the listed terms of both texts, or with `first` = 1, of the right one alone."""
    sides = left, right
    for which in range(first, 2):
        list_pairs(lexicon, sides[which])
    for which in range(first, 2):
        open_gates(lexicon, sides[which])
    for which in range(first, 2):
        sides[which].tally[0].length = np.sqrt(sum_terms(lexicon, sides[which]))


@inline
def _cosine(left: Side, right: Side) -> np.float32:
    lengths, products = left.tally[0].length * right.tally[0].length, zeros()
    for column in range(0, WIDTH, LANES):
        products = add_scaled(products, load(left.total, column), load(right.total, column))
    return min(lane_sum(products) / lengths, np.float32(1)) if lengths > 0 else np.float32(0)


@part
def _signs_differ(left: Side, right: Side) -> bool:
    """Whether two texts differ in more than white space."""
    at, other, size, other_size = 0, 0, left.tally[0].size, right.tally[0].size
    while at < size or other < other_size:
        byte = left.folded[at] if at < size else 0
        other_byte = right.folded[other] if other < other_size else 0
        if is_space(byte) or is_space(other_byte):
            at, other = at + is_space(byte), other + is_space(other_byte)
        elif byte != other_byte:
            return True
        else:
            at, other = at + 1, other + 1
    return False


@inline
def _align(lexicon: Lexicon, work: Workspace, verdict: Any) -> bool:
    """Write the pair's features and conflicts. Returns whether its words are the very same."""
    # Ties go to the first text, so symmetry needs the same text first either way round.
    precedence = _precedence(work.left, work.right)
    left, right = (work.right, work.left) if precedence > 0 else (work.left, work.right)
    loose_cosine = link_words(lexicon, left, right, work.slots)
    if precedence or _signs_differ(left, right):
        check_signs(left, right)
    if precedence:  # The very same words can differ in their signs alone.
        check_words(lexicon, left, right)
    if left.tally[0].changed or right.tally[0].changed:
        list_terms(lexicon, left)
        list_terms(lexicon, right)
        _sum_texts(lexicon, left, right, 0)
        verdict.cosine = _cosine(left, right)
    verdict.difference = describe(left, right, verdict.cosine, loose_cosine, work.signals)
    verdict.kinds = left.tally[0].kinds
    return precedence == 0


@inline
def _judge(lexicon: Lexicon, head: Head, work: Workspace, verdict: Any) -> None:
    left, right, constants, are_same = work.left, work.right, lexicon.constants[0], False
    verdict.cosine = _cosine(left, right)
    if are_far(left, right, verdict.cosine, work.marks):
        verdict.difference = max(left.tally[0].words, right.tally[0].words)
        describe_far(constants, verdict.cosine, work.signals)
    else:
        are_same = _align(lexicon, work, verdict)
    write_hidden(head, work.signals)
    foreign = min(left.tally[0].foreign, right.tally[0].foreign)
    if foreign:
        make_way(work.signals, foreign, score_characters(left, right, work.runs))
    verdict.score = weigh_signals(head, constants, work.signals, verdict.kinds != 0)
    if are_same and not verdict.kinds:
        verdict.score = 5


@inline
def _read_pair(
    lexicon: Lexicon, texts: tuple[Utf8, Utf8], pair: int, work: Workspace, first: int
) -> bool:
    """Read both texts, or with `first` = 1, the right one alone. Returns whether they fit."""
    sides = work.left, work.right
    for which in range(first, 2):
        side, column = sides[which], texts[which]
        start, stop = column.offsets[pair], column.offsets[pair + 1]
        find_tokens(lexicon, pointers(column.data), start, stop, len(column.data), side)
        find_unspaced_words(lexicon, side)
        if stop - start > USUAL_BYTES and most_pieces(lexicon, side) > work.room:
            return False
    for which in range(first, 2):
        expect_words(lexicon, sides[which])
    for which in range(first, 2):
        add_words(lexicon, sides[which])
    for which in range(first, 2):
        side = sides[which]
        list_terms(lexicon, side)
        if side.tally[0].traits & (DIGITS | WELDED):
            mark_identifiers(side)
        if side.tally[0].traits & NUMBER:
            read_numbers(lexicon, side)
    _sum_texts(lexicon, work.left, work.right, first)
    return True


@kernel
def judge_pairs(
    lexicon: Lexicon,
    head: Head,
    lefts: Utf8,
    rights: Utf8,
    work: Workspace,
    verdicts: NDArray[Any],
    signals: NDArray[np.float32],
    notes: Notes,
) -> int:
    """Fill in each pair's verdict, and its signals and notes unless those are empty.

    The workspace is left holding the last pair's alignment. Returns as `embed_texts` does.
    """
    longest = max(_longest(lefts), _longest(rights))
    if longest > work.capacity:
        return longest
    work.left.constants[0] = work.right.constants[0] = lexicon.constants[0]
    table, network, space = reference(lexicon), pointers(head), reference(work)
    is_kept = False
    for pair in range(len(verdicts)):
        if is_kept:
            copy_reading(space.kept, space.left)
        if not _read_pair(table, (lefts, rights), pair, space, 1 if is_kept else 0):
            return longest
        was_kept, is_kept = is_kept, comes_again(lefts, pair)
        if is_kept and not was_kept:
            copy_reading(space.left, space.kept)
        verdict = verdicts[pair]
        verdict.blank = space.left.tally[0].words == 0 or space.right.tally[0].words == 0
        verdict.score = verdict.cosine = verdict.difference = verdict.kinds = 0
        if not verdict.blank:
            _judge(table, network, space, verdict)
            for signal in range(SIGNALS if len(signals) else 0):
                signals[pair, signal] = space.signals[signal]
        if notes.room:
            ends = (
                lefts.offsets[pair],
                lefts.offsets[pair + 1],
                rights.offsets[pair],
                rights.offsets[pair + 1],
            )
            write_notes(
                pointers(notes),
                pair,
                space.left,
                space.right,
                (pointers(lefts.data), pointers(rights.data)),
                ends,
            )
    return 0
