"""The public `Model`, and the calls through which the tasks use one."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from likewise._version import __version__
from likewise.errors import InputError, warn
from likewise.scoring.explanation import Explanation
from likewise.scoring.kinds import Origin
from likewise.scoring.pickling import Address, Parcel, pack
from likewise.scoring.scorer import Annotated, Embedded, Scorer, Verdicts
from likewise.scoring.tally import Tally, Totals
from likewise.text.columns import Column, Texts, as_column, as_list, as_texts, utf8
from likewise.text.rows import Rows, Vectors

if TYPE_CHECKING:
    from likewise.scoring.results import Judgements

Found = TypeVar("Found")

# The options of sentence-transformers' `encode` that change the shape or type of its result.
_USUAL_RESULT = {
    "convert_to_tensor": False,
    "output_value": "sentence_embedding",
    "precision": "float32",
    "truncate_dim": None,
}
# Fewer words than this say too little about the vectors for a library call to warn of.
_TELLING_WORDS = 100
_MOST_MATRIX_PAIRS = 10**9
_BLOCK_PAIRS, _BLOCK_BYTES = 1 << 16, 1 << 26
_MODELS_KEPT = 4


class Model:
    """Scores, embeds and explains. Get one from `likewise.load`.

    `scorer`, `origin` and `totals` are for the rest of likewise, not for users.
    """

    def __init__(self, scorer: Scorer, origin: Origin | None = None) -> None:
        self.name, self.dimensions = scorer.name, scorer.dimensions
        self.recipe, self.threshold = scorer.recipe, scorer.threshold
        self.scorer, self.totals = scorer, Totals(scorer.name, scorer.token_limit)
        self.origin = origin
        self._packed: Parcel | Address | None = None

    @property
    def signature(self) -> str:
        """Names all that a score depends on."""
        return f"model:{self.name}|recipe:{self.recipe or 'none'}|version:{__version__}"

    @overload
    def score(self, left: str, right: str) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def score(self, left: Iterable[Any], right: Iterable[Any]) -> NDArray[np.float32]: ...
    def score(self, left: Any, right: Any) -> Any:
        """How alike two texts are, from 0 to 5. They are compared as given, with no cleaning.

        Args:
            left: A text, or several.
            right: Another, or as many others. Two lists give an array, row by row.

        >>> load().score("I can't log in", "I cannot log in")
        5.0
        """
        if _is_one(left) and _is_one(right):
            return self._told(self.scorer.score_one(left, right))
        if _is_one(left) or _is_one(right):
            raise InputError(
                "got one text and a list. Pass two texts or two lists; to compare one text with "
                "many, use likewise.Index."
            )
        return self._told(self.scorer.judge(*_paired(left, right))).scores

    def judge(self, lefts: Iterable[Any], rights: Iterable[Any]) -> "Judgements":
        """The `scores` of pairs, and the kinds of their `conflicts`.

        Args:
            lefts: The first text of each pair.
            rights: The second.

        >>> load().judge(["It works"], ["It does not work"]).conflicts.tolist()
        ['negation']
        """
        from likewise.scoring.results import Judgements, kind_names

        verdicts = self._told(self.scorer.judge(*_paired(lefts, rights)))
        return Judgements(verdicts.scores, kind_names(verdicts.conflicts))

    def matrix(
        self, lefts: Iterable[Any], rights: Iterable[Any] | None = None
    ) -> NDArray[np.float32]:
        """Every pair's score: a row for each left text, and a column for each right one.

        Args:
            lefts: Some texts.
            rights: Others. Without them, the texts are scored against each other.

        >>> load().matrix(["a cat", "a dog", "a car"]).shape
        (3, 3)
        """
        sides = [as_column(texts) for texts in ([lefts] if rights is None else [lefts, rights])]
        height, width = len(sides[0]), len(sides[-1])
        if height * width > _MOST_MATRIX_PAIRS:
            raise InputError(
                f"{height:,} by {width:,} texts are over {_MOST_MATRIX_PAIRS:,} pairs. For the "
                "closest pairs alone, use likewise.match or likewise.dedupe."
            )
        embedded = [
            Embedded(side, self._told(self.scorer.embed_for_search(side))) for side in sides
        ]
        longest = max(int(np.diff(utf8(side).offsets).max(initial=1)) for side in sides)
        step = min(max(_BLOCK_BYTES // longest, 1), _BLOCK_PAIRS)
        scores = np.empty((height, width), np.float32)
        for start in range(0, scores.size, step):
            rows, columns = np.divmod(np.arange(start, min(start + step, scores.size)), width)
            if rights is None:
                rows, columns = rows[rows <= columns], columns[rows <= columns]
            found = judge_rows(self, embedded[0], embedded[-1], rows, columns).scores
            scores[rows, columns] = found
            if rights is None:
                scores[columns, rows] = found
        return scores

    def embed(self, texts: Iterable[Any]) -> NDArray[np.float32]:
        """A vector of length 1 for each text, and zeros for a blank one.

        Args:
            texts: Any number of texts.

        >>> load().embed(["a cat", "a dog"]).shape
        (2, 256)
        """
        return self._told(self.scorer.embed(as_texts(texts)))

    def encode(self, inputs: str | Iterable[Any], **hints: Any) -> NDArray[np.float32]:
        """`embed` as SemHash, BERTopic and their kind call it.

        Args:
            inputs: Several texts, or one, which gives one vector.
            hints: Those on batch size and progress bars are ignored. One that asks for another
                kind of result is refused.

        >>> load().encode("a cat", batch_size=32).shape
        (256,)
        """
        for name, usual in _USUAL_RESULT.items():
            if hints.get(name, usual) != usual:
                raise InputError(
                    f"encode does not offer {name}={hints[name]!r}. Leave it out, and convert the "
                    "float32 array that you get."
                )
        return self.embed([inputs])[0] if isinstance(inputs, str) else self.embed(inputs)

    def explain(self, left: str, right: str) -> Explanation:
        """The score of one pair, with the words that match, are left over, or conflict.

        Args:
            left: A text.
            right: Another.

        >>> load().explain("Coffee with sugar", "Coffee without sugar").conflicts[0].kind
        'negation'
        """
        if not (_is_one(left) and _is_one(right)):
            raise InputError("explain takes two texts, not lists. Call it once for each pair.")
        return _counted(self, self.scorer.explain(*as_list([left, right])))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model folder, whole or not at all, that `likewise.load` opens anywhere.

        Args:
            path: A new folder, or that of an earlier model.

        >>> load().save("my-model")
        """
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"cannot save to {path!r}. Give the path of a folder.")
        self.scorer.save(Path(path).expanduser())
        if "+adapt-" in self.name:
            warn(f"{path} holds words from your texts. Share it only with those who may read them.")

    def __repr__(self) -> str:
        return f"<likewise.Model {self.signature}>"

    def __reduce__(self) -> tuple[Any, ...]:
        self._packed = self._packed or pack(self.scorer, self.origin)
        return unpack, (self._packed,)

    def __copy__(self) -> "Model":
        twin = object.__new__(Model)
        vars(twin).update(vars(self), totals=Totals(self.name, self.scorer.token_limit))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "Model":
        return self  # A model never changes.

    def _told(self, result: tuple[Found, Tally]) -> Found:
        found = _counted(self, result)
        if result[1].words:
            self.totals.warn_of_unknown(_TELLING_WORDS)
        return found


# Pipelines saved with joblib name this function, so it must stay where it is.
@lru_cache(_MODELS_KEPT)
def unpack(packed: Parcel | Address) -> Model:
    model = Model(packed.open())
    model._packed = packed
    return model


def judge(model: Model, lefts: Texts, rights: Texts) -> Verdicts:
    return _counted(model, model.scorer.judge(lefts, rights))


def judge_rows(
    model: Model, left: Embedded, right: Embedded, lefts: Rows, rights: Rows
) -> Verdicts:
    return _counted(model, model.scorer.judge_rows(left, right, lefts, rights))


def annotate(model: Model, lefts: Column, rights: Column) -> Annotated:
    return _counted(model, model.scorer.annotate(lefts, rights))


def embed_for_search(model: Model, texts: Column, all_scored: bool = False) -> Vectors:
    embed = model.scorer.embed_for_ranking if all_scored else model.scorer.embed_for_search
    return _counted(model, embed(texts))


def _counted(model: Model, result: tuple[Found, Tally]) -> Found:
    model.totals.add(result[1])
    return result[0]


def _paired(lefts: Iterable[Any], rights: Iterable[Any]) -> tuple[Texts, Texts]:
    left, right = as_texts(lefts), as_texts(rights)
    if len(left) != len(right):
        raise InputError(
            f"got {len(left):,} left texts but {len(right):,} right texts. Pass one of each for "
            "every pair."
        )
    return left, right


def _is_one(text: Any) -> bool:
    """A text, or the missing value that stands for an empty one."""
    return (
        isinstance(text, str)
        or text is None
        or (isinstance(text, float) and text != text)
        or type(text).__name__ == "NAType"
    )
