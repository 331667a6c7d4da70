"""How many of the words that a model was given have no vector."""

from dataclasses import dataclass

from likewise.errors import warn

# Vectors from 40 million words of Wikipedia miss up to 3% of the words of the dev pairs.
HIGH_SHARE = 0.2


@dataclass(slots=True)
class Coverage:
    """A running count of the words that a recipe leaves to be looked up, punctuation aside."""

    words: int = 0
    unknown: int = 0
    warned: bool = False

    @property
    def share(self) -> float:
        return self.unknown / max(self.words, 1)

    def __str__(self) -> str:
        return f"{self.unknown:,} of {self.words:,} words ({self.share:.1%}) have no vector"

    def warn_if_high(self) -> None:
        """At most once."""
        if self.share >= HIGH_SHARE and not self.warned:
            self.warned = True
            warn(
                f"{self}, and the scores ignore them. Use vectors that suit the language and "
                "subject of the texts."
            )
