"""Reads the examples of `label`, and finds out which of their columns holds the labels."""

from collections.abc import Sequence
from pathlib import Path

from likewise.cleaning.preparing import Preparer
from likewise.cli.options import say
from likewise.cli.table_options import choose_columns
from likewise.errors import InputError
from likewise.tables import columns
from likewise.tables.names import plain
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table
from likewise.tables.source import Source

_LABEL_NAMES = ("label", "labels", "category", "class", "intent", "topic", "theme", "tag", "name")


def read_examples(
    files: Sequence[str],
    options: ReadOptions,
    wanted: Sequence[str] | None,
    label_column: str | None,
    preparer: Preparer,
) -> tuple[list[str], list[str]]:
    """The texts and the labels of all files. The corrections from a page need no options."""
    texts, labels = [], []
    for file in files:
        own_options = ReadOptions() if Path(file).match("likewise-examples*.jsonl") else options
        with open_table(
            file, own_options, [*(wanted or ()), *filter(None, [label_column])]
        ) as source:
            is_plain = len(files) > 1 and source.names == ["text", "label"]
            position = _label_position(source, None if is_plain else label_column)
            others = [at for at in range(len(source.names)) if at != position]
            if len(others) > 1 or (wanted and not is_plain):
                others = choose_columns(source, wanted, "--example-column")
            if others == [position] and not wanted:
                raise InputError(
                    f"{columns.listing(source)} Choose the examples' with --example-column."
                )
            table = source.read([position, *others])
        own = columns.texts(source, table, position).to_pylist()
        labels += [label.strip() for label in own]
        if others:
            own = preparer.prepare(
                columns.joined_texts(source, table, others), source.name
            ).to_pylist()
        texts += own
    return texts, labels


def _label_position(source: Source, wanted: str | None) -> int:
    if wanted is not None:
        return columns.find_column(source, wanted, "--label-column")
    if len(source.names) == 1:
        return 0
    names = [plain(name) for name in source.names] if source.has_header else []
    position = next((names.index(name) for name in _LABEL_NAMES if name in names), None)
    if position is None and len(source.names) == 2:
        words = [sum(len(row[at].split()) for row in source.sample) for at in (0, 1)]
        position = words.index(min(words)) if 1.5 * min(words) < max(words) else None
    if position is None:
        raise InputError(
            f"it is not clear which column of {source.name} has the labels. "
            f"{columns.listing(source)} Choose one with --label-column."
        )
    say(f"Using column {columns.describe(source, position)} of {source.name} as the labels.")
    return position
