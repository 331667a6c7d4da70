"""What decides the vectors, apart from the corpus."""

from dataclasses import dataclass

from likewise.errors import InputError

_RANGES: dict[str, tuple[float, float]] = {
    "dimensions": (1, 10_000),
    "window": (1, 1_000),
    "epochs": (1, 1_000_000),
    "min_count": (1, 2**62),
    "negative": (1, 1_000),
    "sample": (0, 0.5),
    "learning_rate": (1e-6, 1),
    "seed": (0, 2**32 - 1),
}


@dataclass(frozen=True, slots=True)
class Settings:
    dimensions: int
    window: int
    epochs: int
    min_count: int
    negative: int
    sample: float
    learning_rate: float
    seed: int
    encoding: str | None

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            if not low <= (value := getattr(self, name)) <= high:
                option = f"--{name.replace('_', '-')}"
                raise InputError(f"{option} is {value}. Give a number from {low:,} to {high:,}.")
