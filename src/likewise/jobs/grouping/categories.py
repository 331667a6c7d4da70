"""The user's categories and their examples, checked and embedded."""

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from likewise.collection import copies
from likewise.collection.candidates.nearest import NONE, Rows, Vectors
from likewise.errors import InputError, warn
from likewise.scoring.model import Model
from likewise.text.columns import as_list

MOST_CATEGORIES = 4_000
_WORD = re.compile(r"[^\W\d_]{2}")
_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")


class Examples(NamedTuple):
    """Distinct examples. A category's name counts as one more, if it has words."""

    labels: list[Any]  # One for each category.
    categories: Rows
    vectors: Vectors
    positions: Rows  # Among the user's examples; NONE for a name that was not one of them.


def read_examples(model: Model, examples: Iterable[Any], labels: Iterable[Any]) -> Examples:
    texts, given = as_list(examples), as_labels(labels, "label")
    if len(texts) != len(given):
        raise InputError(
            f"got {len(texts):,} examples but {len(given):,} labels. Pass one label for each "
            "example."
        )
    if unlabelled := given.count(None):
        warn(f"{unlabelled:,} of {len(given):,} examples have no label, and are left out.")
    names = {label: _spelled(label) for label in dict.fromkeys(given) if label is not None}
    _check(list(names))
    entries: dict[tuple[Any, str], int] = {}
    for position, (label, text) in enumerate(zip(given, texts, strict=True)):
        if label is not None:
            is_name = text.strip() in ("", str(label))
            entries.setdefault((label, names[label] if is_name else text), position)
    for entry in names.items():
        entries.setdefault(entry, NONE)
    vectors = model.embed([text for _, text in entries])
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


def as_labels(labels: Any, noun: str) -> list[Any]:
    """Plain Python values, with None for a missing or blank one."""
    is_table = hasattr(labels, "columns") or getattr(labels, "ndim", 1) != 1
    if is_table or isinstance(labels, str | bytes | Mapping) or not isinstance(labels, Iterable):
        raise InputError(f"got {type(labels).__name__} as the {noun}s. Pass one list of them.")
    values = labels.to_pylist() if isinstance(labels, pa.Array | pa.ChunkedArray) else labels
    return [_plain(value, position, noun) for position, value in enumerate(values)]


def _plain(label: Any, position: int, noun: str) -> Any:
    if not isinstance(label, Hashable):
        raise InputError(
            f"the {noun} at position {position} is {label!r:.40}. Give one text or number."
        )
    label = label.item() if isinstance(label, np.generic) else label
    is_missing = type(label).__name__ == "NAType" or label != label or not str(label).strip()
    return None if is_missing else label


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
