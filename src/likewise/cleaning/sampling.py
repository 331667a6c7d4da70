"""Picks the texts that stand for a whole column."""

from likewise.text.columns import Texts

_GOLDEN = (5**0.5 - 1) / 2  # Its steps fall in with no rhythm that the rows may have.


def sample_of(texts: Texts, count: int) -> list[str]:
    """At most `count` texts from all over, the same ones each time."""
    total = len(texts)
    spread = {int(step * _GOLDEN % 1 * total) for step in range(count)}
    chosen = [texts[place] for place in (range(total) if total <= count else sorted(spread))]
    return chosen if isinstance(texts, list) else [text.as_py() for text in chosen]
