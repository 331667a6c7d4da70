"""What decides the vectors, apart from the corpus."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Settings:
    # The paper's.
    dimensions: int = 200
    window: int = 5
    # The C toolkit's.
    epochs: int = 5
    min_count: int = 5
    negative: int = 5
    sample: float = 1e-3
    learning_rate: float = 0.025
    seed: int = 1
    encoding: str | None = None
