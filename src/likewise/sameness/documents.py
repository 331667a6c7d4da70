"""Decides whether long texts are copies, by the passages that they share.

documents = Documents(texts)
lefts, rights = documents.propose()
merges = documents.judge(lefts, rights).merges(loose=False)
"""

import re
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection.candidates.search import pack_pairs, unpack_pairs
from likewise.collection.passages.differences import CHANGE, MIDDLE, REST, Comparison, compare
from likewise.collection.passages.runs import RUN
from likewise.collection.passages.scores import CHANGED, COPY, copy_scores
from likewise.collection.passages.search import Passages
from likewise.collection.passages.sizes import LEAST_SHARE, LONG, MIDDLING, SHORTEST
from likewise.collection.passages.tokens import Tokens
from likewise.sameness.decision import difference
from likewise.sameness.templates import Crowd, differ_in_instruction
from likewise.text.columns import Column
from likewise.text.rows import Rows

_MOST_EDITED = 0.2  # The share of the shorter text that an edited copy may have of its own,
# and of that, the share in passages that stand in place of others. Two footers fit in it, and two
# requests after one prompt do not.
_MOST_REPLACED, _PASSAGE = 0.06, 6
_RELATED = 0.4  # Texts that share less than this have nothing to say about each other.
_LONGEST_FRAME = 40  # More tokens than this are called a passage, not a header or footer.
_OPENS_BLOCK = re.compile(r":\r?\n[ \t]+\w")  # As in Python and YAML, where indents have meaning.
# RE2, for Arrow. What a site puts where it has cut a text: an ellipsis, a link's words, or both.
_MORE = (
    r"(?i:(?:read|see|show|view|learn) more|read on|(?:continue|keep) reading"
    r"|(?:read|see|view) (?:the )?(?:full|whole) (?:story|article|post|text)|\+\d+ chars)"
)
_ELLIPSIS = r"[\[(]?(?:…|\.\.\.)[\])]?"
_CUT_MARK = (
    rf"\s*(?:{_ELLIPSIS}[\s\pZ]*[\[(]?(?:{_MORE}|(?i:more))|[\n\[(]{_MORE}|[\[(](?:…|\.\.\.))"
    r"[\s\])>»›→….]*$"
)
_EDITED_SCORES = (4.0, COPY - 0.01)
_SHOWN_CHANGES = 3


class Kind(IntEnum):
    """What two texts are to each other. From REFORMATTED on, one holds all of the other."""

    UNRELATED = 0  # Or too short to tell by passages.
    TEMPLATE = 1  # They share a template or an instruction, and differ in what fills it.
    EDITED = 2  # Words are changed in place, or each has a little that the other lacks.
    REFORMATTED = 3
    FRAMED = 4
    SHORTENED = 5
    CUT = 6


_COPY_REASONS = {
    Kind.REFORMATTED: "layout",
    Kind.FRAMED: "header or footer",
    Kind.SHORTENED: "further passage",
    Kind.CUT: "cut short",
}


class Verdicts(NamedTuple):
    """What was found for each of some pairs."""

    kinds: NDArray[np.uint8]
    fuller: NDArray[np.int8]  # 1 if the left holds all of the right and more; -1 the other way.
    scores: NDArray[np.float32]  # From 4.5 for a copy, from 4 for a pair that is worth a review.

    def merges(self, loose: bool = False) -> NDArray[np.bool_]:
        """Which pairs are copies. With `loose`, edited ones are too."""
        return self.kinds >= (Kind.EDITED if loose else Kind.REFORMATTED)


class Documents:
    """Distinct texts, to be compared with each other, or with `others` on the right.

    With `groups`, a number for each text, only texts of one group are proposed.
    """

    def __init__(
        self, texts: Column, others: Column | None = None, groups: Rows | None = None
    ) -> None:
        self._left = _without_cut_marks(texts)
        self._right = self._left if others is None else _without_cut_marks(others)
        self._ours = Passages(self._left, groups)
        self._theirs = self._ours if others is None else Passages(self._right)
        self.words = self._ours.words  # For each text; 0 for some short ones.
        self.is_long = self.words >= LONG

    def propose(self) -> tuple[Rows, Rows]:
        """The pairs that may be copies, sorted. In one collection, the left is the later one."""
        lefts, rights = self._ours.pairs(self._theirs)
        if self._ours is self._theirs:
            lefts, rights = np.maximum(lefts, rights), np.minimum(lefts, rights)
        return unpack_pairs(pack_pairs(lefts, rights)[self._are_sizeable(lefts, rights)])

    def judge(self, lefts: Rows, rights: Rows) -> Verdicts:
        """Compare any pairs. Those of short texts cost nothing, and are UNRELATED."""
        verdicts = Verdicts(*(np.zeros(len(lefts), kind) for kind in ("u1", "i1", "f4")))
        if len(pairs := np.flatnonzero(self._are_sizeable(lefts, rights))):
            crowd = self._crowd
            parts = compare(
                self._left, self._right, lefts[pairs], rights[pairs], lambda c: _judge(c, crowd)
            )
            verdicts.kinds[pairs] = np.concatenate([part.kinds for part in parts])
            verdicts.fuller[pairs] = np.concatenate([part.fuller for part in parts])
            verdicts.scores[pairs] = np.concatenate([part.scores for part in parts])
        return verdicts

    def reasons(self, lefts: Rows, rights: Rows) -> list[str]:
        """For a copy, its kind. For other pairs what differs, with the left text's words first."""
        if not len(lefts):
            return []
        parts = compare(self._left, self._right, lefts, rights, _reasons)
        return [reason for part in parts for reason in part]

    def _are_sizeable(self, lefts: Rows, rights: Rows) -> NDArray[np.bool_]:
        ours, theirs = self._ours.words[lefts], self._theirs.words[rights]
        return (np.minimum(ours, theirs) >= SHORTEST) & (np.maximum(ours, theirs) >= MIDDLING)

    @cached_property
    def _crowd(self) -> Crowd:
        sides = dict.fromkeys([self._ours, self._theirs])
        return Crowd(*((side.texts, side.crowded_rows()) for side in sides))


def _without_cut_marks(texts: Column) -> Column:
    """With a mere ellipsis for "… Read more", which is no passage of the text."""
    is_marked = pc.match_substring_regex(texts, _CUT_MARK).to_numpy(zero_copy_only=False)
    if not is_marked.any():
        return texts
    plain = pc.replace_substring_regex(texts.filter(is_marked), _CUT_MARK, "…")
    return pc.replace_with_mask(texts, is_marked, plain)


def _judge(compared: Comparison, crowd: Crowd) -> Verdicts:
    shares, sizes, is_held = (
        compared.shares(),
        compared.sizes(compared.shorter),
        compared.are_held(),
    )
    is_held[list(_reindented(compared))] = False
    own, other = compared.own_tokens()
    in_place = np.minimum(own, other)
    moved = compared.moved_tokens()
    shares += moved / np.maximum(compared.sizes(compared.fuller), 1)
    is_replaced = compared.total(in_place * (in_place >= _PASSAGE)) - moved > _MOST_REPLACED * sizes
    is_instructed, is_filled = differ_in_instruction(compared), crowd.fill_one_template(compared)
    is_template = is_replaced | is_instructed | is_filled
    is_edited = (shares >= LEAST_SHARE) & (compared.total(own) - moved <= _MOST_EDITED * sizes)
    kinds = np.select(
        [shares < _RELATED, is_template, is_held, is_edited],
        [Kind.UNRELATED, Kind.TEMPLATE, _copy_kinds(compared), Kind.EDITED],
        Kind.UNRELATED,
    )
    # What looks like two instructions may be two footers, which is worth a person's look.
    is_close = (kinds != Kind.UNRELATED) & is_edited & ~is_replaced & ~is_filled
    scores = np.select(
        [kinds > Kind.EDITED, is_close],
        [copy_scores(shares), np.interp(shares, (LEAST_SHARE, 1), _EDITED_SCORES)],
        CHANGED * shares,
    )
    fuller = np.where(compared.is_left_fuller, 1, -1) * (kinds > Kind.REFORMATTED)
    return Verdicts(kinds.astype(np.uint8), fuller.astype(np.int8), scores.astype(np.float32))


def _reindented(compared: Comparison) -> dict[int, str]:
    """The pairs of code in which only a line's block differs, each with that line."""
    found = {}
    for pair in np.flatnonzero(compared.shares() == 1).tolist():
        texts = [compared.tokens.text(side[pair]) for side in (compared.shorter, compared.fuller)]
        if not all(map(_OPENS_BLOCK.search, texts)):
            continue
        (lines, depths), (other_lines, other_depths) = map(_outline, texts)
        if lines == other_lines and (depths != other_depths).any():
            found[pair] = lines[np.argmax(depths != other_depths)]
    return found


def _outline(text: str) -> tuple[list[str], Rows]:
    """Each line, and the rank of its indentation, which is the same with tabs or spaces."""
    lines = [line.expandtabs() for line in text.splitlines() if line.strip()]
    widths = [len(line) - len(line.lstrip()) for line in lines]
    return [line.strip() for line in lines], np.unique(widths, return_inverse=True)[1]


def _copy_kinds(compared: Comparison) -> NDArray[np.int64]:
    """The kind of each pair, if it is a copy."""
    kinds = compared.differences["kind"]
    is_passage = (kinds == MIDDLE) | (compared.own_tokens()[1] > _LONGEST_FRAME)
    return np.select(
        [compared.total(has) > 0 for has in (kinds == REST, is_passage, kinds != CHANGE)],
        [Kind.CUT, Kind.SHORTENED, Kind.FRAMED],
        Kind.REFORMATTED,
    )


def _reasons(compared: Comparison) -> list[str]:
    found = compared.differences
    firsts = found["pair"].searchsorted(np.arange(len(compared.shorter) + 1))
    reasons = [_COPY_REASONS[kind] for kind in _copy_kinds(compared).tolist()]
    for pair in np.flatnonzero(~compared.are_held() | differ_in_instruction(compared)).tolist():
        own = found[firsts[pair] : firsts[pair + 1]]
        shown = own[np.argsort(own["kind"] != CHANGE, kind="stable")[:_SHOWN_CHANGES]]
        named = [_name(compared.tokens, one, compared.is_left_fuller[pair]) for one in shown]
        more = [f"and {len(own) - len(shown):,} more"] if len(own) > len(shown) else []
        reasons[pair] = "; ".join(named + more)
    for pair, line in _reindented(compared).items():
        reasons[pair] = f'indentation: "{line}"'
    return reasons


def _name(tokens: Tokens, found: Any, is_left_fuller: bool) -> str:
    """One difference in the texts' own words, such as `changed: "$1,200" / "$1,500"`."""
    spans = [(found["a"], found["a_stop"]), (found["b"], found["b_stop"])]
    if found["kind"] == CHANGE:
        before = max(_glued(tokens, start, -1) for start, _ in spans)
        after = max(_glued(tokens, stop, 1) for _, stop in spans)
        spans = [(start - before, stop + after) for start, stop in spans]
    shorter, fuller = (tokens.spelling(start, stop) for start, stop in spans)
    left, right = (fuller, shorter) if is_left_fuller else (shorter, fuller)
    return difference("changed" if found["kind"] == CHANGE else "passage", left, right)


def _glued(tokens: Tokens, edge: int, step: int) -> int:
    """How many tokens beyond an edge belong to the same written word, as in "$1,200"."""
    count = 0
    while count < RUN and edge > 0 and not tokens.breaks[edge]:
        if tokens.starts[edge] != tokens.ends[edge - 1]:
            break
        count, edge = count + 1, edge + step
    return count
