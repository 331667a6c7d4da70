"""What every model offers, whatever is inside it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from likewise._version import __version__
from likewise.errors import InputError
from likewise.scoring.explanation import Explanation
from likewise.text.columns import Column, Texts, as_list, as_texts

# The options of sentence-transformers' `encode` that change the shape or type of its result.
_USUAL_RESULT = {
    "convert_to_tensor": False,
    "output_value": "sentence_embedding",
    "precision": "float32",
    "truncate_dim": None,
}


class Verdicts(NamedTuple):
    """What a model found in each pair."""

    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]  # Bit i stands for CONFLICT_KINDS[i].
    # The weight of what the texts do not share, in ordinary content words, on the side that has
    # more of it. Unlike the score, it does not shrink as shared text grows. 0 if unknown.
    differences: NDArray[np.float32]
    blank: NDArray[np.bool_]  # One of the texts has nothing that the model can read.


class Embedded(NamedTuple):
    """Texts and their embeddings, so that a slow model need not read them twice."""

    texts: Column
    vectors: NDArray[np.float32]


class Model(ABC):
    """Scores, embeds and explains. Get one from `likewise.load`.

    Members with a leading underscore are for the rest of likewise, not for users.
    """

    name: str
    dimensions: int
    recipe: str | None = None
    threshold: float | None = None  # Set by `likewise fit`.
    # The arguments with which `load` gives this model in another process.
    _source: tuple[str | None, str | None]
    _parcel: Any  # Its files, once it has been sent to another process.

    @property
    def signature(self) -> str:
        """Names all that a score depends on."""
        return f"model:{self.name}|recipe:{self.recipe or 'none'}|version:{__version__}"

    @overload
    def score(self, left: str, right: str) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def score(self, left: Iterable[Any], right: Iterable[Any]) -> NDArray[np.float32]: ...
    def score(self, left: Any, right: Any) -> Any:
        """How alike two texts are, from 0 to 5; or two equally long lists, row by row."""
        if _is_one(left) and _is_one(right):
            return self._score_one(left, right)
        if _is_one(left) or _is_one(right):
            raise InputError(
                "got one text and a list. Pass two texts or two lists; to compare one text with "
                "many, use likewise.Index."
            )
        lefts, rights = as_texts(left), as_texts(right)
        if len(lefts) != len(rights):
            raise InputError(
                f"got {len(lefts):,} left texts but {len(rights):,} right texts. Pass one of "
                "each for every pair."
            )
        return self._judge(lefts, rights).scores

    def embed(self, texts: Iterable[Any]) -> NDArray[np.float32]:
        """One row of length 1 for each text; zeros for a blank text."""
        return self._embed(as_texts(texts))

    def encode(self, inputs: str | Iterable[Any], **hints: Any) -> NDArray[np.float32]:
        """`embed` as SemHash, BERTopic and their kind call it. One text gives one vector.

        Their hints, as on batch size and progress bars, are ignored. An option that asks for
        another kind of result is refused.
        """
        for name, usual in _USUAL_RESULT.items():
            if hints.get(name, usual) != usual:
                raise InputError(
                    f"encode does not offer {name}={hints[name]!r}. Leave it out, and convert the "
                    "float32 array that you get."
                )
        return self.embed([inputs])[0] if isinstance(inputs, str) else self.embed(inputs)

    def explain(self, left: str, right: str) -> Explanation:
        """The score of one pair, with the words that match, are left over, or conflict."""
        if not (_is_one(left) and _is_one(right)):
            raise InputError("explain takes two texts, not lists. Call it once for each pair.")
        return self._explain(*as_list([left, right]))

    def __repr__(self) -> str:
        return f"<likewise.Model {self.signature}>"

    def __reduce__(self) -> tuple[Any, ...]:
        from likewise.scoring.sending import reduce_model

        return reduce_model(self)

    def __copy__(self) -> "Model":
        """A copy is made in order to be changed, so it forgets where the original is kept."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        vars(twin).pop("_source", None)
        vars(twin).pop("_parcel", None)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "Model":
        return self  # A model never changes.

    def _score_one(self, left: str, right: str) -> float:
        return float(self._judge([left], [right]).scores[0])

    def _embed_for_search(self, texts: Texts) -> NDArray[np.float32]:
        """Vectors whose cosine proposes the pairs that may score high."""
        return self._embed(texts)

    def _judge_rows(
        self,
        left: Embedded,
        right: Embedded,
        left_rows: NDArray[np.integer],
        right_rows: NDArray[np.integer],
    ) -> Verdicts:
        """`_judge` for chosen rows of two collections."""
        return self._judge(left.texts.take(left_rows), right.texts.take(right_rows))

    @abstractmethod
    def _embed(self, texts: Texts) -> NDArray[np.float32]: ...

    @abstractmethod
    def _judge(self, lefts: Texts, rights: Texts) -> Verdicts: ...

    @abstractmethod
    def _explain(self, left: str, right: str) -> Explanation: ...

    @abstractmethod
    def _signals(self, lefts: Texts, rights: Texts) -> NDArray[np.float32]:
        """For each pair, the values whose weighted sum is the score before it is bounded."""

    @abstractmethod
    def _scale(self) -> NDArray[np.float32]:
        """The weights of that sum, and then its constant."""

    @abstractmethod
    def _rescaled(self, scale: NDArray[np.float32], threshold: float | None) -> "Model":
        """A copy with another `_scale`."""

    @abstractmethod
    def _save(self, path: Path, notes: dict[str, Any]) -> None:
        """Write a self-contained model folder, with `notes` added to its settings."""


def _is_one(text: Any) -> bool:
    """A text, or the missing value that stands for an empty one."""
    return (
        isinstance(text, str)
        or text is None
        or (isinstance(text, float) and text != text)
        or type(text).__name__ == "NAType"
    )
