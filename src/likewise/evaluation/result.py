"""What `evaluate` gives back."""

import html
from collections.abc import Sequence
from typing import Any

from likewise.errors import InputError
from likewise.evaluation import agreement_views as views
from likewise.evaluation.agreement import Agreement
from likewise.evaluation.agreement_views import Evaluated
from likewise.evaluation.lookups import Retrieval
from likewise.running.options import PathLike
from likewise.running.request import Request, as_path
from likewise.scoring.model import Model


class Evaluation:
    """The figures of each table, in `files`. With one table, they are attributes of this too."""

    def __init__(
        self, names: list[str], files: Sequence[Agreement | Retrieval], are_files: bool
    ) -> None:
        self.files, self._names, self._are_files = files, names, are_files

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "files" or len(self.files) > 1:
            raise AttributeError(f"this has no {name}. Each table's figures are in .files.")
        return getattr(self.files[0], name)

    def __dir__(self) -> list[str]:
        """So that a notebook completes the figures' names."""
        return [*super().__dir__(), *(dir(self.files[0]) if len(self.files) == 1 else ())]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Evaluation) and self.files == other.files

    def __repr__(self) -> str:
        return ", ".join(map(repr, self.files))

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.summary())}</pre>"

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as the command's JSON has them."""
        each = [
            ({"file": name} if self._are_files else {}) | figures.to_dict()
            for name, figures in zip(self._names, self.files, strict=True)
        ]
        return each[0] if len(each) == 1 else {"files": each}

    def summary(self) -> str:
        """The lines that the command prints."""
        raise NotImplementedError

    def report(self, path: PathLike) -> None:
        """Write a page with a plot and the worst pairs."""
        raise InputError("a page is for pairs with gold. Use summary() or to_dict().")


class LookupEvaluation(Evaluation):
    """How well the right answers are found."""

    files: list[Retrieval]

    def summary(self) -> str:
        named = zip(self._names, self.files, strict=True)
        return "\n\n".join("\n".join([name, *views.retrieval_lines(x)]) for name, x in named)


class PairEvaluation(Evaluation):
    """How well the scores of pairs agree with their gold. `model` is None for predictions."""

    def __init__(
        self, tables: list[Evaluated], are_files: bool, request: Request, model: Model | None
    ) -> None:
        super().__init__([each.name for each in tables], [x.result for x in tables], are_files)
        self._tables, self._request, self._model = tables, request, model

    def to_dict(self) -> dict[str, Any]:
        mean = {"mean": views.means(self._tables)} if len(self._tables) > 1 else {}
        return super().to_dict() | mean

    def summary(self) -> str:
        return views.summaries(self._tables)

    def report(self, path: PathLike) -> None:
        self._request.write_page(
            as_path(path), lambda run: views.page(run, self._tables, self._model)
        )
