"""What all results share: each converts to a table."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.scoring.explanation import CONFLICT_KINDS

_KIND_NAMES = np.array(
    [
        ", ".join(kind for bit, kind in enumerate(CONFLICT_KINDS) if bits >> bit & 1)
        for bits in range(1 << len(CONFLICT_KINDS))
    ],
    object,
)


def kind_names(conflicts: NDArray[np.uint8]) -> NDArray[np.object_]:
    """Conflict bits as text, such as "negation, number"; empty where there is none."""
    return _KIND_NAMES[conflicts]


class Result:
    """A dataclass whose arrays become columns. A NaN becomes null; -1 stays -1."""

    __slots__ = ()

    def to_arrow(self) -> pa.Table:
        return pa.table(
            {
                name: pa.array(
                    array, pa.string() if array.dtype == object else None, from_pandas=True
                )
                for name, array in self._columns().items()
            }
        )

    def to_pandas(self) -> Any:
        return self.to_arrow().to_pandas()

    def to_polars(self) -> Any:
        import polars

        return polars.from_arrow(self.to_arrow())

    def _columns(self) -> dict[str, NDArray[Any]]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]
        return {
            "score" if name == "scores" else name: value
            for name, value in values.items()
            if isinstance(value, np.ndarray)
        }


@dataclass(frozen=True, slots=True, eq=False)
class Judgements(Result):
    """For each pair, in order."""

    scores: NDArray[np.float32]
    conflicts: NDArray[np.object_]  # Their kinds, as text.
