"""The default thresholds. `python -m benchmarks.thresholds` chooses them on dev data."""

from numbers import Real
from typing import TYPE_CHECKING, Any

from likewise.errors import InputError

if TYPE_CHECKING:
    from likewise.scoring.model import Model

DEDUPE = 4.5
# For dedupe --loose. A transformer scores rewordings higher, so it needs more for the same
# precision. `python -m benchmarks.merging --careful` shows both.
LOOSE, LOOSE_OTHER_MODELS = 3.5, 3.7
LEAKS = 4.5
MATCH, JOIN = 2.5, 1.0  # For `match`, and for it with --one-to-one.
# A match is a close call if it leads the runner-up by less than LEAD, or if its score and its lead
# add up to less than SURE.
LEAD, SURE = 0.1, 3.6
# Pairs this far below the threshold are pointed out for review,
REVIEW_MARGIN = 0.5
DOUBT_MARGIN = 0.1  # of which those this far below it are worth a person's time,
# and pairs this far below it are remembered, to show what other thresholds would do.
REPORT_MARGIN = 1.0
_ONE_WORD = 1.5  # The difference that a single rare word or number makes, at most.


def check_min_score(min_score: object) -> float:
    if isinstance(min_score, bool) or not isinstance(min_score, Real):
        raise InputError(f"the minimum score is {min_score!r}. Give a number from 0 to 5.")
    if not 0 <= float(min_score) <= 5:
        raise InputError(
            f"the minimum score is {float(min_score):g}, but scores run from 0 to 5. Give a number "
            "in that range; 4 means the same but for unimportant details."
        )
    return float(min_score)


def choose_min_score(min_score: float | None, model: "Model", default: float) -> float:
    """The caller's threshold, or else the one that `fit` gave the model, or else the default."""
    if min_score is not None:
        return check_min_score(min_score)
    return default if model.threshold is None else model.threshold


def closeness(cosines: Any, has_conflict: Any, differences: Any) -> Any:
    """How alike pairs look, whatever their scores, for arrays.

    It is 4 at a cosine of 0.9; with a conflict, at 0.8; and at 0.6 if the conflicting word is all
    that differs, since one word is much of a short text's vector.
    """
    is_only_conflict = has_conflict & (differences <= _ONE_WORD)
    return 5 * cosines - 0.5 * ~has_conflict + 2.5 * (1 - cosines) * is_only_conflict


def cosine_floor(min_score: float) -> float:
    """Generous, since a pair with a compound or initials can score high at a low cosine."""
    return min_score / 5 - 0.35 if min_score > 2 else -2.0


def search_floor(min_score: float) -> float:
    """A lower `cosine_floor` that neighbouring thresholds share, so that one search serves all."""
    return cosine_floor(min(int(min_score), int(DEDUPE)))
