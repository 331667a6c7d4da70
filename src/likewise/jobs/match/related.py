"""`likewise.related`."""

from collections.abc import Iterable
from typing import Any, Unpack

from likewise.collection.ranking import check_top_k
from likewise.jobs.match.earlier import find_earlier
from likewise.jobs.match.result import Related
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.options import ColumnChoice, TableOptions, TextsOrTable
from likewise.running.request import Request


@job("texts")
def related(
    texts: TextsOrTable,
    *more_texts: Iterable[Any],
    column: ColumnChoice = None,
    top_k: int = 5,
    **options: Unpack[TableOptions],
) -> Related:
    """For each row, such as a ticket, find the likeliest earlier ones.

    Words that are rare in these texts steer the ranking, so the scores need not fall with the rank.

    Args:
        texts: Texts, or a table: a DataFrame, an Arrow table, a list of dicts or a `Path`.
        more_texts: Further columns of texts for the same rows, such as the descriptions.
        column: A table's text column, or several. Name the title first.
        top_k: The most earlier rows for each row.
        options: Those that all jobs share, such as `model`, `clean` and `output`.

    >>> related(["Login fails", "Printer jams", "Cannot log in"], top_k=1).indices.tolist()
    [[-1], [0], [0]]
    """
    request, top_k = Request(options), check_top_k(top_k)
    given = request.prepare(request.read(texts, *more_texts, column=column))
    if given.source is not None:
        top_k = min(top_k, max(len(given.table), 1))
    with busy("Comparing"):
        found = find_earlier(request.model, given.fields, top_k)
    return Related(**vars(found), request=request, given=given).delivered()
