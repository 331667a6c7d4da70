"""The model that a job's options name. This loads no table library, so `compare` starts quickly."""

import logging
from collections.abc import Iterable

from likewise.errors import InputError, warn
from likewise.scoring.loading import ModelChoice, as_model, load_for
from likewise.scoring.model import Model
from likewise.text.columns import Texts


def choose_model(
    model: ModelChoice, recipe: str | None, careful: bool, columns: Iterable[Texts]
) -> Model:
    """`columns` are the job's texts, whose language chooses a careful model's transformer."""
    if not (recipe or careful):
        return as_model(model)
    if isinstance(model, Model):
        raise InputError("the model is loaded already. Give careful and recipe to load().")
    return load_for(columns, model, recipe=recipe, careful=careful)


def report_coverage(model: Model) -> None:
    """Say how many words had no vector. Only word vectors can lack a word."""
    totals = model.totals
    totals.warn_of_unknown()
    if totals.tally.words and not totals.warned_of_unknown:
        logging.getLogger("likewise").info("%s.", totals.tally)


def warn_of_blank_pairs(count: int) -> None:
    if count == 1:
        warn("1 pair has a text that is blank or has no known word, so it scores 0.")
    elif count:
        warn(f"{count:,} pairs have a text that is blank or has no known word, so they score 0.")
