"""Gold labels as people write them: grades on some scale, or yes and no."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError, warn
from likewise.text.labels import label_value

Scale = tuple[float, float]

FULL_SCALE: Scale = (0.0, 5.0)
_USUAL_SCALES = ((0.0, 1.0), FULL_SCALE, (0.0, 10.0), (0.0, 100.0))
_STRAY_SHARE = 0.05


@dataclass(frozen=True, slots=True)
class Gold:
    """The labels of the pairs that have one."""

    count: int  # Of all pairs, the unscored too.
    rows: NDArray[np.intp]
    values: NDArray[np.float64]  # Grades from 0 to 5, or 1 for yes and 0 for no.
    scale: Scale | None  # What the grades were given on. None for yes and no.


def as_numbers(values: Iterable[Any], what: str) -> NDArray[np.float64]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"got {type(values).__name__} as the {what}s. Pass one for each pair.")
    if hasattr(values, "to_pylist"):
        values = values.to_pylist()
    numbers = []
    for position, value in enumerate(values):
        try:
            numbers.append(label_value(value))
        except (TypeError, ValueError):
            raise InputError(
                f"the {what} at position {position} is {value!r:.40}. Give a number, yes or no."
            ) from None
    return np.array(numbers, np.float64)


def as_gold(labels: Iterable[Any], scale: Scale | None = None) -> Gold:
    """Grades are mapped from `scale` onto 0 to 5. Only 0s and 1s, with no scale, are no and yes."""
    if scale is not None and np.shape(scale) != (2,):
        raise InputError(
            f"the scale is {scale!r}. Give the lowest and the highest grade, as (1, 7)."
        )
    numbers = as_numbers(labels, "gold label")
    rows = np.flatnonzero(~np.isnan(numbers))
    values = numbers[rows]
    if not len(rows):
        raise InputError("no pair has a gold label. Give a grade, or yes or no, for some of them.")
    if scale is None and (np.isin(values, (0, 1)).all() or np.isin(values, (-1, 1)).all()):
        return Gold(len(numbers), rows, (values == 1).astype(np.float64), None)
    if scale is None:
        _refuse_strays(values, rows)
    least, most = float(values.min()), float(values.max())
    low, high = scale or _likely_scale(least, most)
    if not (-math.inf < low <= least and most <= high < math.inf and low < high):
        raise InputError(
            f"the gold grades run from {least:g} to {most:g}, which a scale from {low:g} to "
            f"{high:g} does not hold. Give the lowest and then the highest possible grade."
        )
    return Gold(len(numbers), rows, (values - low) * (5 / (high - low)), (low, high))


def _refuse_strays(values: NDArray[np.float64], rows: NDArray[np.intp]) -> None:
    """A slip of the finger or a row of totals must not set the scale for all the others."""
    strays = np.flatnonzero((values < 0) | (values > 5))
    if 0 < len(strays) <= _STRAY_SHARE * len(values):
        raise InputError(
            f"the gold grade of pair {rows[strays[0]] + 1:,} is {values[strays[0]]:g}, but nearly "
            "all lie within 0 to 5. Correct or remove it, or give the scale (--scale LOW HIGH)."
        )


def _likely_scale(least: float, most: float) -> Scale:
    fitting = (scale for scale in _USUAL_SCALES if scale[0] <= least and most <= scale[1])
    low, high = next(fitting, (min(least, 0.0), max(most, 0.0)))
    if (low, high) != FULL_SCALE:
        warn(
            f"the gold grades run from {least:g} to {most:g}, so they are mapped onto 0 to 5 from "
            f"a scale of {low:g} to {high:g}. If that is wrong, give the scale (--scale LOW HIGH)."
        )
    return low, high
