"""The user's categories and their examples, checked and embedded."""

import re
from collections.abc import Container
from typing import Any, NamedTuple

import numpy as np

from likewise.collection import copies
from likewise.collection.pool import embed_for_grouping
from likewise.errors import InputError, warn
from likewise.scoring.model import Model
from likewise.text.columns import as_column
from likewise.text.rows import NONE, Rows, Vectors

MOST_CATEGORIES = 4_000
_WORD = re.compile(r"[^\W\d_]{2}")
_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")


class Examples(NamedTuple):
    """Distinct examples. A category's name counts as one more, if it has words."""

    labels: list[Any]  # One for each category.
    categories: Rows
    vectors: Vectors
    positions: Rows  # Among the user's examples; NONE for a name that was not one of them.


def embed_examples(
    model: Model, texts: list[str], labels: list[Any], overruled: Container[int] = ()
) -> Examples:
    """`overruled` are the positions of examples whose text got another label later.

    Those teach nothing, unless they are all that their category has.
    """
    names = {label: _spelled(label) for label in dict.fromkeys(labels) if label is not None}
    _check(list(names))
    upheld = {label for position, label in enumerate(labels) if position not in overruled}
    entries: dict[tuple[Any, str], int] = {}
    for position, (label, text) in enumerate(zip(labels, texts, strict=True)):
        if label is None or (position in overruled and (names[label] or label in upheld)):
            continue
        is_name = text.strip() in ("", str(label))
        entries.setdefault((label, names[label] if is_name else text), position)
    for entry in names.items():
        entries.setdefault(entry, NONE)
    vectors = embed_for_grouping(model, as_column([text for _, text in entries]))
    readable = copies.is_readable(vectors)
    numbers = {label: number for number, label in enumerate(names)}
    categories = np.array([numbers[label] for label, _ in entries])[readable]
    if len(bare := np.setdiff1d(np.arange(len(names)), categories)):
        raise InputError(
            f"the category {list(names)[bare[0]]!r:.60} has no words that the model can read, in "
            "its name or its examples. Give it an example."
        )
    positions = np.array(list(entries.values()))
    return Examples(list(names), categories, vectors[readable], positions[readable])


def _spelled(label: Any) -> str:
    """`card_arrival` and `CardArrival` as words; nothing for a number or a letter."""
    is_words = isinstance(label, str) and _WORD.search(label)
    return _WORD_BREAK.sub(" ", label) if is_words else ""


def _check(labels: list[Any]) -> None:
    if len(labels) < 2:
        found = f"only the category {labels[0]!r:.60}" if labels else "no category"
        raise InputError(f"the examples have {found}. Give two or more to choose from.")
    if len(labels) > MOST_CATEGORIES:
        raise InputError(
            f"the examples have {len(labels):,} categories, and the limit is {MOST_CATEGORIES:,}. "
            "Check that the labels are the right column; to look up so many, use match."
        )
    spellings: dict[str, Any] = {}
    for label in labels:
        if (other := spellings.setdefault(str(label).strip().casefold(), label)) != label:
            warn(f"{other!r} and {label!r} are two categories. If they are one, spell them alike.")
            return
