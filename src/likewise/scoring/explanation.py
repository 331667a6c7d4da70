"""The reasons for a score, as users get them."""

from dataclasses import asdict, dataclass
from typing import Any

from likewise.scoring import marking
from likewise.scoring.reasons import CONFLICT_KINDS, Conflict, Link, Reasons, Relation, Span

__all__ = ["CONFLICT_KINDS", "Conflict", "Explanation", "Link", "Relation", "Span"]


@dataclass(frozen=True, slots=True)
class Explanation(Reasons):
    """Reasons that a terminal or a notebook can show."""

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        fields = {name: value for name, value in asdict(self).items() if value is not None}
        return {"score": self.score, "meaning": self.meaning} | fields

    def __str__(self) -> str:
        return marking.as_text(marking.layout(self))

    def _repr_html_(self) -> str:
        return marking.as_html(marking.layout(self))
