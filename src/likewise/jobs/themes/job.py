"""`likewise.themes`."""

from typing import Unpack

from likewise.collection import copies
from likewise.collection.pool import check_whole
from likewise.errors import InputError, warn
from likewise.jobs.themes.finding import find_themes
from likewise.jobs.themes.result import Themes
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.options import ColumnChoice, PageOptions, PathLike, TextsOrTable
from likewise.running.request import Request
from likewise.text.rows import NONE

MOST_THEMES = 1_000


@job("texts")
def themes(
    texts: TextsOrTable,
    count: int | None = None,
    *,
    column: ColumnChoice = None,
    seed: int = 0,
    counts: PathLike | None = None,
    **options: Unpack[PageOptions],
) -> Themes:
    """Sort the rows into themes, and name each.

    Args:
        texts: Texts, or a table: a DataFrame, an Arrow table, a list of dicts or a `Path`.
        count: How many themes. By default, as many as suit the texts.
        column: A table's text column, or several.
        seed: The same seed gives the same themes.
        counts: A file to write each theme's size to.
        options: Those that all jobs share, such as `model`, `clean`, `output` and `report`.

    >>> texts = ["Parcel is late", "Parcel lost", "Late parcel", "Reset password", "New password"]
    >>> themes(texts, count=2).theme.tolist()
    [0, 0, 0, 1, 1]
    """
    count, seed = None if count is None else _check_count(count), check_whole(seed, "seed", 0)
    request = Request(options)
    given = request.prepare(request.read(texts, column=column))
    request.check_further_output(counts, "--counts")
    with busy("Finding themes"):
        found = find_themes(request.model, given.texts, count, seed)
    copies.warn_of_blanks(found.theme == NONE, "texts", "left without a theme")
    if count and 0 < len(found.names) < count:
        warn(f"the texts are too few or alike for {count:,} themes, and have {len(found.names):,}.")
    result = Themes(**vars(found), request=request, given=given).delivered()
    if counts is not None:
        result.write_counts(counts)
    return result


def _check_count(wanted: object) -> int:
    if (count := check_whole(wanted, "count", 1)) > MOST_THEMES:
        raise InputError(
            f"{count:,} themes are over the limit of {MOST_THEMES:,}. Ask for fewer; for small "
            "groups of texts that mean the same, use dedupe --loose."
        )
    return count
