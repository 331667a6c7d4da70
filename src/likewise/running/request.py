"""One call of a job: opens its model, reads and prepares its tables, and delivers its result."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from likewise.cleaning.preparing import Preparer
from likewise.errors import InputError
from likewise.pages.run import Run
from likewise.progress import busy
from likewise.running import given
from likewise.running.calls import current_run
from likewise.running.destinations import Inputs
from likewise.running.given import Given, Keys
from likewise.running.models import choose_model
from likewise.running.options import ColumnChoice, PathLike, TextsOrTable, column_names
from likewise.scoring.model import Model
from likewise.tables import frames
from likewise.tables.columns import find_column
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table
from likewise.tables.source import Source
from likewise.tables.writing import check_output
from likewise.text.columns import Column, Texts
from likewise.text.whole_file import whole_file


class Request:
    """The shared options of one call, and the steps that use them."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options, self._inputs, self._run = dict(options), Inputs(), current_run()
        self.clean: bool | None = options.get("clean")
        if self.clean not in (None, True, False):
            raise InputError(f"clean is {self.clean!r}. Give True, False or None.")
        self.threads: int | None = options.get("threads")
        self.output, self.report = as_path(options.get("output")), as_path(options.get("report"))
        self.reading = ReadOptions(
            sheet=sheet_name(options.get("sheet")),
            encoding=options.get("encoding"),
            separator=options.get("separator"),
            header=options.get("header"),
        )
        self._columns: list[Texts] = []
        self._inputs.check_report(self.report, self.output)

    @property
    def asks_only_for_care(self) -> bool:
        """Whether any careful model would do, such as an index's own."""
        return self.names_model and not any(map(self._options.get, ("model", "recipe")))

    @property
    def names_model(self) -> bool:
        """Whether the caller chose a model, which then overrules an index's own."""
        return any(self._options.get(name) for name in ("model", "recipe", "careful"))

    @cached_property
    def model(self) -> Model:
        """It is opened on first use, so read the texts before that: see `will_compare`."""
        model, recipe = self._options.get("model"), self._options.get("recipe")
        return choose_model(model, recipe, bool(self._options.get("careful")), self._columns)

    def will_compare(self, *columns: Texts) -> None:
        """Tell the choice of model about texts that did not come through `read`."""
        self._columns += columns

    @cached_property
    def preparer(self) -> Preparer:
        return Preparer(self.clean, needs_english=self.model.scorer.english_only)

    def protect(self, *paths: PathLike, is_written_back: bool = False) -> None:
        """Note files that the job reads, and refuse an output that would destroy one."""
        for path in paths:
            self._inputs.add(Path(path), is_written_back)
        self._inputs.check_output(self.output)
        self._inputs.check_report(self.report, self.output)

    def open(
        self,
        table: Any,
        named: Sequence[str] = (),
        *,
        reading: ReadOptions | None = None,
        is_written_back: bool = False,
        name: str = "the table",
    ) -> Source:
        """A file or a table in memory, to be streamed. `named` are the columns that were named."""
        if not frames.is_path(table):
            return frames.FrameSource(name, table)
        paths = list(table) if isinstance(table, list | tuple) else [table]
        self.protect(*paths, is_written_back=is_written_back)
        source = open_table(paths, reading or self.reading, named)
        shards = [shard.path for shard in source.shards if shard.path]
        try:
            self.protect(*shards, is_written_back=is_written_back)
        except InputError:
            source.resources.close()
            raise
        return source

    def read(
        self,
        texts: TextsOrTable,
        *more_texts: Any,
        column: ColumnChoice = None,
        keys: Keys = (),
        is_written_back: bool = True,
        no_keys: bool = False,
    ) -> Given:
        """The job's main table, whose rows the result has.

        `is_written_back`: the result keeps all that the user wants of it, so it may replace the
        file. `no_keys`: a column of names or single words is not taken for the texts unasked.
        """
        wanted = column_names(column)
        if not is_table(texts, wanted):
            check_output(self.output)
            return self._seen(_bare("the texts", [texts, *more_texts], [*wanted, *dict(keys)]))
        if more_texts:
            raise InputError("got a table and further texts. Choose its columns with column=.")
        with self.open(texts, [*wanted, *dict(keys)], is_written_back=is_written_back) as source:
            check_output(self.output, source)
            others = [find_column(source, *key) for key in keys]
            positions = given.choose_columns(source, wanted, no_keys=no_keys, taken=others)
            return self._seen(given.of_source(source, positions, others, frame_of(texts)))

    def read_other(
        self,
        texts: TextsOrTable,
        *more_texts: Any,
        name: str,
        option: str,
        column: ColumnChoice = None,
        keys: Keys = (),
        sheet: str | int | None = None,
        like: Given | None = None,
    ) -> Given:
        """A further table, which is only read. `option` is the one that chooses its columns.

        Unless `column` says otherwise, its text columns are those with the names that `like` has.
        """
        wanted = column_names(column)
        if not is_table(texts, wanted):
            return self._seen(_bare(name, [texts, *more_texts], [*wanted, *dict(keys)]))
        reading = self.reading._replace(sheet=sheet_name(sheet))
        with self.open(texts, [*wanted, *dict(keys)], reading=reading, name=name) as source:
            others = [find_column(source, *key) for key in keys]
            wanted = wanted or (like.shared_names(source) if like else [])
            positions = given.choose_columns(source, wanted, option, taken=others)
            return self._seen(given.of_source(source, positions, others, frame_of(texts)))

    def _seen(self, table: Given) -> Given:
        self.will_compare(*table.originals)
        return table

    def prepare(self, table: Given) -> Given:
        """With its fields cleaned where they need it, and after any warning about them."""
        fields = [
            self.preparer.prepare(texts, table.name, number)
            for number, texts in enumerate(table.originals)
        ]
        return replace(table, fields=fields)

    def prepare_sides(self, left: Given, right: Given) -> tuple[Given, Given]:
        """`prepare` for two tables whose columns face each other, so equal texts stay equal."""
        facing = [
            self.preparer.prepare_together(
                [(ours, left.name, number), (theirs, right.name, number)]
            )
            for number, (ours, theirs) in enumerate(
                zip(left.originals, right.originals, strict=True)
            )
        ]
        return (
            replace(left, fields=[ours for ours, _ in facing]),
            replace(right, fields=[theirs for _, theirs in facing]),
        )

    def with_shared(self, table: Given) -> list[Column]:
        """A prepared table's fields, with all that cleaning took and that tells messages apart."""
        return [
            self.preparer.with_shared(texts, table.name, number)
            for number, texts in enumerate(table.originals)
        ]

    def check_output(self, path: Path | None) -> None:
        """Refuse a path for the result that would destroy an input, or be its own page."""
        self._inputs.check_output(path)

    def check_further_output(self, path: PathLike | None, option: str) -> None:
        """Refuse a path for a table beside the result, if it is any other file of this run."""
        if (further := as_path(path)) is not None:
            self._inputs.check_further_output(further, option, self.output, self.report)
            check_output(further)

    @contextmanager
    def writing_page(self, path: Path | None, page: Callable[[Run], str]) -> Iterator[None]:
        """Write a page, if there is a path. It appears only if the block ends well."""
        if path is None:
            yield
            return
        self._inputs.check_report(path, self.output)
        with whole_file(path) as draft:
            with busy("Making the page"):
                html = page(self._run.writing(self.output, path))
            draft.write_text(html, "utf-8", "replace")
            yield

    def write_page(self, path: Path | None, page: Callable[[Run], str]) -> None:
        with self.writing_page(path, page):
            pass


def is_table(value: Any, wanted: Sequence[str] = ()) -> bool:
    """Whether a job's argument is a table, and not bare texts. `wanted` are columns of it."""
    return frames.is_path(value) or frames.is_frame(value, has_columns=bool(wanted))


def frame_of(table: Any) -> Any:
    """The table, if a result is to come back as its kind and not as Arrow."""
    is_rows = isinstance(table, list | tuple) and not frames.is_path(table)
    return frames.snapshot(table) if is_rows or frames.library_of(table) else None


def as_path(path: object) -> Path | None:
    if path is not None and not isinstance(path, str | os.PathLike):
        raise InputError(f"{path!r:.60} is no path. Give that of a file.")
    return None if path is None else Path(os.path.expanduser(path))


def sheet_name(sheet: str | int | None) -> str | None:
    return None if sheet is None else str(sheet)


def _bare(name: str, texts: list[Any], named: list[str]) -> Given:
    if isinstance(texts[0], str):
        raise InputError(
            "got one text where several were expected. Put it in a list or, if it names a file, "
            "pass it as a pathlib.Path."
        )
    if named:
        raise InputError(f'{name} are no table, so they have no column "{named[0]}". Leave it out.')
    return given.of_texts(name, texts)
