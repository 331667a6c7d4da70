"""A person's decisions on pairs of texts, which overrule scores and conflicts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sized
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import NONE, Rows
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.fields import DistinctRows, as_one
from likewise.collection.pairs import NO, YES, Pairs, pick
from likewise.errors import InputError, warn
from likewise.text.columns import Column, as_column

Decision = tuple[str, str, bool]
COLUMNS = ("text1", "text2", "label")
_LABELS = {"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False}


class Decided(NamedTuple):
    """Decisions on pairs of distinct rows, sorted."""

    lefts: Rows
    rights: Rows
    decisions: NDArray[np.int8]

    def applied(self, pairs: Pairs) -> Pairs:
        known, wanted = pack_pairs(self.lefts, self.rights), pack_pairs(pairs.lefts, pairs.rights)
        places = known.searchsorted(wanted)
        places[pick(known, places, NONE) != wanted] = NONE
        return pairs._replace(decisions=pick(self.decisions, places, 0))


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


def locate(decisions: list[Decision], left: DistinctRows, right: DistinctRows) -> Decided:
    """The pairs of rows in one group that have these texts, in either order. The last one counts.

    Within one table, the later row is on the left.
    """
    found: dict[tuple[int, int], int] = {}
    if decisions:
        named = copies.tidy(as_column([text for *texts, _ in decisions for text in texts]))
        numbers = copies.first_equal(named, named).reshape(-1, 2).tolist()
        lefts, rights, unused = _rows_named(left, named), _rows_named(right, named), 0
        for (one, other), (*_, is_yes) in zip(numbers, decisions, strict=True):
            pairs = [
                (row, partner)
                for here, there in ((one, other), (other, one))
                for group, rows in lefts[here].items()
                for row in rows
                for partner in rights[there].get(group, ())
                if left is not right or partner < row
            ]
            found |= dict.fromkeys(pairs, YES if is_yes else NO)
            unused += not pairs and not (left is right and one == other and is_yes)
        if unused:
            warn(
                f"{unused:,} of {len(decisions):,} decisions name no two different rows here that "
                "can be compared, and are not used."
            )
        if left is right:
            found = _implied(found) | found
    table = np.array(sorted((*pair, said) for pair, said in found.items()), np.int64).reshape(-1, 3)
    return Decided(table[:, 0].copy(), table[:, 1].copy(), table[:, 2].astype(np.int8))


def _implied(found: dict[tuple[int, int], int]) -> dict[tuple[int, int], int]:
    """Rows that yeses join, however far round, lead to their first. So their order is no matter."""
    from scipy.cluster.hierarchy import DisjointSet

    joined = [pair for pair, said in found.items() if said == YES]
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
