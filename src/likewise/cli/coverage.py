"""Tells the user how many words had no vector."""

from typing import TYPE_CHECKING

from likewise.cli.options import say

if TYPE_CHECKING:
    from likewise.scoring.model import Model


def report_coverage(model: "Model") -> None:
    """For the end of a command. Only word vectors can lack a word."""
    totals = model.totals
    totals.warn_of_unknown()
    if totals.tally.words and not totals.warned_of_unknown:
        say(f"{totals.tally}.")
