"""A person's decisions on pairs of texts, which overrule scores and conflicts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sized
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.fields import DistinctRows, as_one
from likewise.collection.pairs import NO, YES, Pairs, pick
from likewise.errors import InputError, warn
from likewise.text.columns import Column, as_column
from likewise.text.rows import NONE, Rows

Decision = tuple[str, str, bool]
DECISIONS_VERSION = 1
COLUMNS = ("text1", "text2", "label")
_LABELS = {"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False}


class Decided(NamedTuple):
    """Decisions on pairs of distinct rows, sorted."""

    lefts: Rows
    rights: Rows
    decisions: NDArray[np.int8]
    unanswered: Rows  # The left rows for which no right row at all is to be given.

    def applied(self, pairs: Pairs) -> Pairs:
        return pairs._replace(decisions=self.of(pairs.lefts, pairs.rights))

    def of(self, lefts: Rows, rights: Rows) -> NDArray[np.int8]:
        """YES, NO or 0 for each of these pairs."""
        known, wanted = pack_pairs(self.lefts, self.rights), pack_pairs(lefts, rights)
        places = known.searchsorted(wanted)
        places[pick(known, places, NONE) != wanted] = NONE
        decisions = pick(self.decisions, places, 0)
        decisions[np.isin(lefts, self.unanswered)] = NO
        return decisions


def as_decisions(decisions: Iterable[Any] | None) -> list[Decision]:
    found = []
    for number, decision in enumerate(() if decisions is None else decisions, 1):
        if isinstance(decision, Mapping) and all(name in decision for name in COLUMNS):
            decision = [decision[name] for name in COLUMNS]
        is_triple = isinstance(decision, Sized) and len(decision) == 3
        is_triple = is_triple and not isinstance(decision, str | Mapping)
        label = _LABELS.get(str(decision[2]).strip().lower()) if is_triple else None
        if label is None:
            raise InputError(
                f"decision {number:,} is {decision!r:.80}. Give two texts, and yes or no."
            )
        found.append((decision[0], decision[1], label))
    return found


def locate(
    decisions: list[Decision], left: DistinctRows, right: DistinctRows, most_yeses: int = 1
) -> Decided:
    """The pairs of rows in one group that have these texts, in either order. The last one counts.

    Within one table, the later row is on the left. Between two, a left row keeps only its last
    `most_yeses` yeses, and a no to an empty text means "none of these": a no to every right row.
    """
    found: dict[tuple[int, int], int] = {}
    unused = 0
    if decisions:
        named = copies.tidy(as_column([text for *texts, _ in decisions for text in texts]))
        numbers = copies.first_equal(named, named).reshape(-1, 2).tolist()
        lefts, rights = _rows_named(left, named), _rows_named(right, named)
        for (one, other), (_, text, is_yes) in zip(numbers, decisions, strict=True):
            pairs = [
                (row, partner)
                for here, there in ((one, other), (other, one))
                for group, rows in lefts[here].items()
                for row in rows
                for partner in rights[there].get(group, ())
                if left is not right or partner < row
            ]
            if left is not right and not text and not is_yes:
                pairs = [(row, NONE) for rows in lefts[one].values() for row in rows]
            for pair in pairs:
                found.pop(pair, None)  # So that the latest comes last.
                found[pair] = YES if is_yes else NO
            unused += not pairs and not (left is right and one == other and is_yes)
    if unused:
        warn(
            f"{unused:,} of {len(decisions):,} decisions name no two different rows here that "
            "can be compared, and are not used."
        )
    found = _implied(found) | found if left is right else _latest(found, most_yeses)
    table = np.array(sorted((*pair, said) for pair, said in found.items()), np.int64).reshape(-1, 3)
    table, unanswered = table[table[:, 1] != NONE], table[table[:, 1] == NONE, 0]
    return Decided(table[:, 0].copy(), table[:, 1].copy(), table[:, 2].astype(np.int8), unanswered)


def _latest(found: dict[tuple[int, int], int], most_yeses: int) -> dict[tuple[int, int], int]:
    """Without each left row's replaced answers. A yes and "none of these" replace each other."""
    kept, yeses, unanswered = {}, Counter[int](), set()
    for (row, partner), said in reversed(found.items()):
        if partner == NONE:
            unanswered.add(row)
            if yeses[row]:
                continue
        elif said == YES:
            if row in unanswered or yeses[row] == most_yeses:
                continue
            yeses[row] += 1
        kept[row, partner] = said
    return kept


def _implied(found: dict[tuple[int, int], int]) -> dict[tuple[int, int], int]:
    """Rows that yeses join, however far round, lead to their first. So their order is no matter."""
    joined = [pair for pair, said in found.items() if said == YES]
    if not joined:  # SciPy is slow to import.
        return {}
    from scipy.cluster.hierarchy import DisjointSet

    groups, led = DisjointSet(row for pair in joined for row in pair), {row for row, _ in joined}
    for pair in joined:
        groups.merge(*pair)
    ordered = map(sorted, groups.subsets())
    return {(row, first): YES for first, *rest in ordered for row in rest if row not in led}


def _rows_named(rows: DistinctRows, named: Column) -> dict[int, dict[int, list[int]]]:
    """For each text that is named: its rows, by group."""
    numbers = copies.first_equal(copies.tidy(as_one([f.texts for f in rows.fields])), named)
    found: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in np.flatnonzero(numbers != NONE).tolist():
        found[int(numbers[row])][int(rows.groups[row])].append(row)
    return found
