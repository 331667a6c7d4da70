"""Puts each partition's result where the user asked, whole or not at all."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa

from likewise.cluster.job import Job
from likewise.cluster.partitions import unseen
from likewise.errors import InputError
from likewise.scoring.model import Model
from likewise.tables.shards import PARQUET_ENDINGS
from likewise.tables.source import Source
from likewise.tables.writing import check_output, is_standard_output, open_writer, write_table
from likewise.text.whole_file import check_folder, whole_folder

# A task that gives a partition's table, and anything else that the client wants to know.
Maker = Callable[..., tuple[pa.Table, Any]]

_PART = re.compile(r"part-\d{6}\.parquet")


def is_folder(output: Path | None) -> bool:
    if output is None or is_standard_output(output):
        return False
    return output.is_dir() or (
        not output.exists() and output.suffix.lower() in ("", *PARQUET_ENDINGS)
    )


def check_destination(output: Path | None, source: Source) -> None:
    """Refuse, before any long work, an output that cannot be written or would lose something."""
    if output is None or not is_folder(output):
        check_output(output, source)
    elif source.path and output.resolve().parent == source.path.resolve():
        raise InputError(f"{output} would become part of the input. Write outside {source.name}.")
    else:
        check_folder(output, _is_part)


def deliver(
    job: Job,
    stage: str,
    make: Maker,
    arguments: list[tuple[Any, ...]],
    output: Path | None,
    source: Source,
    counted: bool = False,
) -> list[Any]:
    """Write the table that `make` gives for each set of arguments, and return what else it gave.

    Workers write the files of a folder. One file is written here, a partition at a time.
    """
    check_destination(output, source)
    if output is None or not is_folder(output):
        notes = []
        with open_writer(output, source) as writer:
            for table, note in job.results(stage, make, arguments, counted):
                writer.write(table)
                notes.append(note)
        return notes
    with whole_folder(output, _is_part) as draft:
        tasks = [
            (make, draft / f"part-{number:06}.parquet", *each)
            for number, each in enumerate(arguments)
        ]
        return list(job.results(stage, _write_part, tasks, counted))


def _write_part(model: Model, make: Maker, path: Path, *arguments: Any) -> Any:
    if not path.parent.is_dir():
        raise unseen(path.parent.parent)
    table, note = make(model, *arguments)
    write_table(table, path)
    return note


def _is_part(relative: Path) -> bool:
    return bool(_PART.fullmatch(str(relative)))
