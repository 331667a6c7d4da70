"""likewise as a step of a scikit-learn pipeline."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError, require
from likewise.scoring.loading import as_model, load
from likewise.scoring.model import Model

require("sklearn", "sklearn")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402

__all__ = ["Embedder"]


class Embedder(TransformerMixin, BaseEstimator):
    """Turns each text into its embedding: a float32 row of length 1, or zeros for a blank text.

    It takes a list, array or Series of texts, or a table of one column. It learns nothing, so
    `transform` works without `fit`. Once fitted it holds its model, and is saved with it.

    Parameters
    ----------
    model : Model, str or path, optional
        A model, or what `likewise.load` takes. Default: the bundled model.
    recipe : str, optional
        How word vectors read a text, when `model` names some.

    Attributes
    ----------
    model_ : Model
        The model that `fit` opened.
    """

    def __init__(
        self, model: Model | str | os.PathLike[str] | None = None, *, recipe: str | None = None
    ) -> None:
        self.model = model
        self.recipe = recipe

    def fit(self, X: Any, y: Any = None) -> Self:
        """Open the model."""
        self.model_ = self._open()
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        """One row for each text."""
        return self._model().embed(_only_column(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """embedder0, embedder1 and so on."""
        return np.array([f"embedder{i}" for i in range(self._model().dimensions)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _model(self) -> Model:
        return self.model_ if hasattr(self, "model_") else self._open()

    def _open(self) -> Model:
        if self.recipe is None:
            return as_model(self.model)
        if isinstance(self.model, Model):
            raise InputError("an open model already has its recipe. Give it to likewise.load.")
        return load(self.model, recipe=self.recipe)


def _only_column(texts: Any) -> Any:
    """A ColumnTransformer passes a table when its columns are given as a list."""
    shape: Any = getattr(texts, "shape", ())
    if len(shape) != 2:
        return texts
    if shape[1] != 1:
        raise InputError(
            f"got {shape[1]} columns, but an Embedder reads one. Give each column of texts its "
            "own Embedder in a ColumnTransformer."
        )
    return np.asarray(texts, object)[:, 0]
