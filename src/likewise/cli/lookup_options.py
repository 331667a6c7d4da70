"""For fit and evaluate: a table of queries with their answers, or of rows with a group id."""

from typing import TYPE_CHECKING, Annotated, Any

from likewise.cleaning.preparing import Preparer
from likewise.cli.table_options import ReadOptions, column_option
from likewise.errors import InputError

if TYPE_CHECKING:
    from likewise.text.columns import Column

AnswerOption = Annotated[
    str | None, column_option("--answer-column", "For queries, not pairs: each one's right answer.")
]
GroupOption = Annotated[
    str | None,
    column_option("--group-column", "For rows, not pairs: equal for those that belong together."),
]
LookUpColumnsOption = Annotated[
    list[str] | None, column_option("--column", "With one of those two: the text column.")
]


def is_lookup(answers: str | None, groups: str | None, columns: object, *of_pairs: object) -> bool:
    chosen = bool(answers) + bool(groups)
    if chosen > 1 or (chosen and any(of_pairs)) or (columns and not chosen):
        raise InputError(
            "these options do not go together. --column needs either --answer-column or "
            "--group-column; --columns, --report and the options on gold are for pairs."
        )
    return bool(chosen)


def read_lookups(
    file: str,
    options: ReadOptions,
    columns: list[str] | None,
    answers: str | None,
    groups: str | None,
    preparer: Preparer,
) -> "tuple[Column, dict[str, Any]]":
    """The texts, and their labels as `fit` and `evaluate` take them."""
    from likewise.cli.inputs import read_input

    key = (answers, "--answer-column") if answers else (str(groups), "--group-column")
    given = read_input(file, options, columns, preparer, keys=[key])
    if len(given.table) and given.keys[0].equals(given.originals[0]):
        raise InputError(f"{key[1]} names the texts themselves. Choose their column with --column.")
    if answers:
        return given.texts, {
            "rights": preparer.prepare(given.keys[0], given.source.name, "answers")
        }
    return given.texts, {"groups": given.keys[0]}
