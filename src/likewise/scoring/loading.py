"""Opens a model."""

import logging
import os
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from likewise.errors import InputError
from likewise.scoring.kinds import MULTILINGUAL_TRANSFORMER, open_scorer, origin_of
from likewise.scoring.model import Model
from likewise.scoring.pickling import earlier_bundled
from likewise.text.columns import Texts

# What a public function's `model=` takes.
ModelChoice: TypeAlias = Model | str | os.PathLike[str] | None


def load(
    model: str | os.PathLike[str] | None = None, *, recipe: str | None = None, careful: bool = False
) -> Model:
    """Open a model, which scores, embeds and explains.

    Args:
        model: A model folder, a file of word vectors or a Hugging Face name. By default, the one
            that comes with likewise.
        recipe: How word vectors read a text; see docs/paper.md.
        careful: Let a transformer read the texts too. `model` can then name either of the two.

    >>> load().dimensions
    256
    """
    if not isinstance(model, str | os.PathLike | None):
        raise InputError(f"cannot load {model!r}. Give a model's path or name, or nothing.")
    return Model(open_scorer(model, recipe, careful), origin_of(model, recipe, careful))


def load_for(
    columns: Iterable[Texts],
    model: str | os.PathLike[str] | None = None,
    *,
    recipe: str | None = None,
    careful: bool = False,
) -> Model:
    """`load` for a job on these texts. Where a column is not English, `careful` alone takes the
    multilingual transformer."""
    from likewise.cleaning.survey import count_foreign, survey_sample

    if careful and model is None and any(count_foreign(survey_sample(x)).is_much for x in columns):
        model = MULTILINGUAL_TRANSFORMER
        logging.getLogger("likewise").info("Using %s, since the texts are not English.", model)
    return load(model, recipe=recipe, careful=careful)


def as_model(model: ModelChoice) -> Model:
    """The model that a function's `model=` argument stands for."""
    if isinstance(model, Model):
        return model
    return _bundled() if model is None else load(model)


@cache
def _bundled() -> Model:
    return load()


def resolve(_: None) -> Model:
    """A pipeline that was saved with likewise-1 as the bundled model opens by calling this."""
    return load(earlier_bundled("likewise-1"))
