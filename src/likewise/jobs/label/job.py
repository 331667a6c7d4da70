"""`likewise.label`."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, Unpack

from likewise.errors import InputError
from likewise.jobs.label.finding import find_labels
from likewise.jobs.label.reading import read_corrections, read_examples
from likewise.jobs.label.result import Labels
from likewise.jobs.themes.result import Themes
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.options import ColumnChoice, PageOptions, PathLike, TextsOrTable
from likewise.running.request import Request


@job("texts", "examples", several="examples")
def label(
    texts: TextsOrTable,
    examples: TextsOrTable | Themes,
    labels: Iterable[Any] | None = None,
    *,
    column: ColumnChoice = None,
    example_column: ColumnChoice = None,
    label_column: str | int | None = None,
    example_sheet: str | int | None = None,
    min_confidence: float = 0,
    new_themes: bool = False,
    decisions: Any = None,
    counts: PathLike | None = None,
    **options: Unpack[PageOptions],
) -> Labels:
    """Put each row into one of your categories, with a confidence.

    A row whose text is that of an example or a correction gets its label. The last one counts.

    Args:
        texts: Texts, or a table: a DataFrame, an Arrow table, a list of dicts or a `Path`.
        examples: A table of labels with examples or descriptions, several `Path`s, or the result
            of `themes`. Or else texts: with `labels`, the examples; without, the labels' names.
        labels: A label for each of the example texts.
        column: The table's text column, or several.
        example_column: The examples' text column, or several.
        label_column: The examples' column of labels.
        example_sheet: The examples' sheet, in a workbook.
        min_confidence: Below this, a row gets no label.
        new_themes: Give no label to rows that fit none, and sort them into themes of their own.
        decisions: Corrections: a page's download, a table of text and label, or such pairs.
        counts: A file to write each label's number of rows to.
        options: Those that all jobs share, such as `model`, `clean`, `output` and `report`.

    >>> label(["My parcel is late", "I forgot my login"], ["delivery", "password"]).labels.tolist()
    ['delivery', 'password']
    """
    _check_confidence(min_confidence)
    request = Request(options)
    given = request.prepare(request.read(texts, column=column))
    taught = read_examples(
        request,
        examples,
        labels,
        column=example_column,
        label_column=label_column,
        sheet=example_sheet,
        like=given,
    )
    corrections = read_corrections(request, decisions)
    request.check_further_output(counts, "--counts")
    with busy("Labelling"):
        found = find_labels(request.model, given, taught, corrections, min_confidence, new_themes)
    result = Labels(**vars(found), corrections=corrections, request=request, given=given)
    result.delivered()
    if counts is not None:
        result.write_counts(counts)
    return result


def _check_confidence(value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(
            f"the minimum confidence is {value!r}. Give a share from 0 to 1, such as 0.8."
        )
