"""Tells the user how many words had no vector."""

from typing import TYPE_CHECKING

from likewise.cli.options import say

if TYPE_CHECKING:
    from likewise.scoring.model import Model


def report_coverage(model: "Model") -> None:
    """For the end of a command. Only word vectors can lack a word."""
    coverage = getattr(model, "_coverage", None)
    if coverage and coverage.words:
        coverage.warn_if_high()
        if not coverage.warned:
            say(f"{coverage}.")
