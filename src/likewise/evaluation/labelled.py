"""Reads what `evaluate`, `fit` and `ablate` measure against: pairs with gold, or answered texts."""

import logging
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from likewise.cleaning.preparing import Preparer
from likewise.errors import InputError
from likewise.evaluation.gold import as_numbers
from likewise.running.options import ColumnChoice, column_names, pair_of_names
from likewise.running.request import Request, is_table
from likewise.tables.pairs import Pairs, pairs_in
from likewise.text.columns import Column, as_column


class Choices(NamedTuple):
    """The options that say which columns of a table hold the texts and their labels."""

    columns: ColumnChoice = None  # Of pairs,
    gold_column: str | int | None = None
    column: ColumnChoice = None  # and of texts that are looked up.
    answer_column: str | int | None = None
    group_column: str | int | None = None


class Lookups(NamedTuple):
    """Texts, each with its right answer or else with its group."""

    name: str
    texts: Column
    answers: Column | None
    groups: Iterable[Any] | None


def are_lookups(texts: Any, gold: Any, choices: Choices, *of_pairs: object) -> bool:
    """Whether the labels are answers or groups. `of_pairs` are further options for pairs alone."""
    if not is_table(texts):
        if any(choice is not None for choice in choices):
            raise InputError("the texts are no table, so they have no columns. Leave those out.")
        is_lookup = gold is None
    else:
        named = [choices.answer_column is not None, choices.group_column is not None]
        is_lookup = any(named)
        if all(named) or (choices.column and not is_lookup):
            raise _mismatch()
    for_pairs = (gold, choices.columns, choices.gold_column, *of_pairs)
    if is_lookup and any(option is not None for option in for_pairs):
        raise _mismatch()
    return is_lookup


def read_pairs(request: Request, lefts: Any, rights: Any, gold: Any, choices: Choices) -> Pairs:
    """From a table, whose gold may be a file of its own; or from two lists of texts and gold."""
    if not is_table(lefts):
        if rights is None:
            raise InputError("gold is for pairs. Give two lists of texts and gold.")
        lefts, rights, gold = as_column(lefts), as_column(rights), as_numbers(gold, "gold label")
        if not len(lefts) == len(rights) == len(gold):
            raise InputError(
                f"got {len(lefts):,} left texts, {len(rights):,} right texts and {len(gold):,} "
                "gold labels. Pass one of each for every pair."
            )
        request.will_compare(lefts, rights)
        return Pairs("the pairs", lefts, rights, gold, choice=None)
    if rights is not None or not isinstance(gold, str | os.PathLike | None):
        raise InputError("got a table and further lists. Name its columns and its gold_column.")
    if gold is not None:
        request.protect(gold)
    columns, gold_column = pair_of_names(choices.columns), column_names(choices.gold_column)
    with request.open(lefts, columns + gold_column * (gold is None)) as source:
        pairs = pairs_in(source, columns, gold, *gold_column)
    request.will_compare(pairs.lefts, pairs.rights)
    if pairs.choice:
        logging.getLogger("likewise").info("%s", pairs.choice)
    return pairs


def prepared(preparer: Preparer, pairs: Pairs) -> tuple[list[str], list[str]]:
    """The two sides as they are compared."""
    lefts, rights = preparer.prepare_pairs(pairs.lefts, pairs.rights, pairs.name)
    return lefts.to_pylist(), rights.to_pylist()


def read_lookups(
    request: Request, texts: Any, answers: Any, groups: Any, choices: Choices
) -> Lookups:
    """From a table, or from texts with their `answers` or `groups`. The texts come prepared."""
    keys = [(name, "--answer-column") for name in column_names(choices.answer_column)]
    keys += [(name, "--group-column") for name in column_names(choices.group_column)]
    given = request.read(texts, column=choices.column, keys=keys, is_written_back=False)
    if keys and len(given.table) and given.keys[0].equals(given.originals[0]):
        raise InputError(
            f"{keys[0][1]} names the texts themselves. Choose their column with --column."
        )
    if choices.answer_column is not None:
        answers = given.keys[0]
    elif keys:
        groups = given.keys[0]
    if answers is not None:
        answers = request.preparer.prepare(as_column(answers), given.name, "answers")
    return Lookups(given.name, request.prepare(given).texts, answers, groups)


def _mismatch() -> InputError:
    return InputError(
        "these options do not go together. --column needs either --answer-column or "
        "--group-column; --columns, --report, predictions and the options on gold are for pairs."
    )
