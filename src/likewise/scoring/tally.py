"""What a model could not read: words that have no vector, and texts that were cut short."""

from dataclasses import dataclass

from likewise.errors import warn

# Vectors from 40 million words of Wikipedia miss up to 3% of the words of the dev pairs.
HIGH_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Tally:
    """Of one call of a scorer. `words` are those that a recipe looks up, punctuation aside."""

    words: int = 0
    unknown: int = 0
    cut: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.words + other.words, self.unknown + other.unknown, self.cut + other.cut)

    @property
    def unknown_share(self) -> float:
        return self.unknown / max(self.words, 1)

    def __str__(self) -> str:
        return f"{self.unknown:,} of {self.words:,} words ({self.unknown_share:.1%}) have no vector"


ALL_READ = Tally()


@dataclass(slots=True)
class Totals:
    """Adds up one model's tallies, and warns of them. A worker's are quiet: its client warns."""

    name: str
    token_limit: int | None
    quiet: bool = False
    tally: Tally = ALL_READ
    warned_of_unknown: bool = False

    def add(self, tally: Tally) -> None:
        if tally is ALL_READ:
            return
        self.tally += tally
        if tally.cut and not self.quiet:
            # A command works in batches; the running total makes its last warning the whole story.
            so_far = f" ({self.tally.cut:,} so far)" if self.tally.cut > tally.cut else ""
            warn(
                f"{tally.cut:,} {'text was' if tally.cut == 1 else 'texts were'} cut short"
                f"{so_far}: {self.name} reads only {self.token_limit:,} tokens. Split long texts, "
                "or use a model without a limit, such as the bundled one."
            )

    def warn_of_unknown(self, fewest_words: int = 1) -> None:
        """At most once, and only of a high share."""
        is_high = self.tally.words >= fewest_words and self.tally.unknown_share >= HIGH_SHARE
        if is_high and not (self.warned_of_unknown or self.quiet):
            self.warned_of_unknown = True
            warn(
                f"{self.tally}, and the scores ignore them. Use vectors that suit the language and "
                "subject of the texts."
            )
