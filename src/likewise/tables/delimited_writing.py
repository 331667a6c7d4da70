"""Writes CSV, TSV and plain lines, a column at a time.

Arrow's writer quotes every text or none. Here a cell is quoted only where it must be, and rows that
come with their own spelling keep it.
"""

import codecs
from functools import cache
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.tables.buffers import from_bytes, in_one_piece, text_scalar, to_bytes, to_floats
from likewise.tables.cells import as_text
from likewise.tables.columns import is_new
from likewise.tables.source import BATCH_ROWS, Dialect

_CONTROL_CHARACTERS = r"[\x00-\x08\x0b-\x1f\x7f-\x{9f}]"


class UnencodableError(InputError):
    """A text that the encoding of the input has no bytes for."""


class DelimitedWriter:
    """Writes a table's parts as delimited text."""

    def __init__(
        self, name: str, file: BinaryIO, dialect: Dialect, header: bool, keeps_lines: bool
    ) -> None:
        """`keeps_lines`: the lines that `write` is given are spelled in this dialect."""
        self._name, self._file, self._dialect = name, file, dialect
        self._needs_header, self._keeps_lines = header, keeps_lines
        self._separator = dialect.separator or "\t"
        self._is_terminal = file.isatty()
        self._encoder = codecs.getincrementalencoder(dialect.encoding)()
        start = (
            "\ufeff" * dialect.bom + f"sep={self._separator}{dialect.newline}" * dialect.announced
        )
        self._put(start.encode())

    def write(self, table: pa.Table, lines: pa.Array | None = None) -> None:
        if self._needs_header:
            self._needs_header = False
            self._put_rows([pa.repeat(text_scalar(name), 1) for name in table.column_names])
        if lines is not None and self._keeps_lines:
            new = [self._text(table, at) for at, field in enumerate(table.schema) if is_new(field)]
            self._put_texts(self._joined([lines, *self._quoted(new)]))
            self._put(self._dialect.newline.encode())
            return
        for start in range(0, table.num_rows, 4 * BATCH_ROWS):
            part = table.slice(start, 4 * BATCH_ROWS)
            self._put_rows([self._text(part, at) for at in range(part.num_columns)])

    def close(self) -> None:
        self._file.flush()

    def _text(self, table: pa.Table, position: int) -> pa.Array:
        column = in_one_piece(table.column(position))
        if is_new(table.field(position)) and column.type == pa.float64():
            return _scores(column, "," if self._dialect.decimal_comma else ".")
        column = as_text(column)
        if self._is_terminal:  # Which would obey them.
            return pc.replace_substring_regex(column, _CONTROL_CHARACTERS, "\ufffd")
        return column

    def _put_rows(self, columns: list[pa.Array]) -> None:
        if self._dialect.separator is None and len(columns) == 1:
            if _holds(columns[0], "\r\n") and not self._is_terminal:
                raise InputError(
                    f"a text holds a line break, so {self._name} cannot have one text a line. "
                    "Write .csv or .jsonl instead."
                )
        else:
            columns = self._quoted(columns, is_whole_row=True)
        newline, nothing = text_scalar(self._dialect.newline), text_scalar("")
        columns[-1] = pc.binary_join_element_wise(columns[-1], newline, nothing)
        self._put_texts(self._joined(columns))

    def _quoted(self, columns: list[pa.Array], is_whole_row: bool = False) -> list[pa.Array]:
        marks = self._separator + "\r\n"
        if not self._dialect.quoted and not any(_holds(column, marks) for column in columns):
            return columns
        marks += '"'
        if is_whole_row and len(columns) == 1:
            # Alone on its line, a cell must not pass for an empty row or for several cells.
            return [_in_quotes(columns[0], _any_of(marks + ",;|\t") + "|^$")]
        if self._separator == "\t" and any(_holds(c, "\t") and _holds(c, "\n") for c in columns):
            # The lines of such a cell could pass for whole rows of a file without quoting.
            return [_in_quotes(column, "") for column in columns]
        return [_in_quotes(c, _any_of(marks)) if _holds(c, marks) else c for c in columns]

    def _joined(self, columns: list[pa.Array]) -> pa.Array:
        if len(columns) == 1:
            return columns[0]
        return pc.binary_join_element_wise(*columns, text_scalar(self._separator))

    def _put_texts(self, texts: pa.Array) -> None:
        data, offsets = to_bytes(texts)
        self._put(data[offsets[0] : offsets[-1]].data)

    def _put(self, data: bytes | memoryview) -> None:
        if self._dialect.encoding != "utf-8":
            try:
                data = self._encoder.encode(str(data, "utf-8"))
            except UnicodeEncodeError as error:
                raise UnencodableError(
                    f"{self._name} is in {self._dialect.encoding}, like the input, which has no "
                    f"{error.object[error.start]!r}. Write .xlsx, or save the input as UTF-8."
                ) from None
        self._file.write(data)


def _holds(column: pa.Array, characters: str) -> bool:
    data, offsets = to_bytes(column)
    content = data[offsets[0] : offsets[-1]].tobytes()
    return any(code in content for code in characters.encode())


def _any_of(characters: str) -> str:
    return "[" + "".join(f"\\x{ord(character):02x}" for character in characters) + "]"


def _in_quotes(column: pa.Array, pattern: str) -> pa.Array:
    needs = pc.match_substring_regex(column, pattern)
    quote, doubled = text_scalar('"'), pc.replace_substring(column.filter(needs), '"', '""')
    quoted = pc.binary_join_element_wise(quote, doubled, quote, text_scalar(""))
    return pc.replace_with_mask(column, needs, quoted)


def _scores(column: pa.Array, point: str) -> pa.Array:
    """Six decimals, as in SemEval's files. Arrow's cast takes ten times as long as this."""
    values = to_floats(column.fill_null(0.0) if column.null_count else column)
    if not ((values >= 0) & (values < 9.999)).all():
        return pc.replace_substring(as_text(column), ".", point)
    high, low = np.divmod(np.rint(values * 1e6).astype(np.int32), 1000)
    starts, ends = _digits(point)
    texts = from_bytes(starts[high] | ends[low], np.arange(0, 8 * len(values) + 1, 8))
    if column.null_count:
        return pc.if_else(column.is_valid(), texts, text_scalar(""))
    return texts


@cache
def _digits(point: str) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The first five and the last three of a score's eight bytes, for every value of each."""
    ends = np.zeros((1000, 8), np.uint8)
    ends[:, 5:] = np.arange(1000)[:, None] // [100, 10, 1] % 10 + ord("0")
    starts = np.zeros((10, 1000, 8), np.uint8)
    starts[..., 0] = np.arange(10)[:, None] + ord("0")
    starts[..., 1], starts[..., 2:5] = ord(point), ends[:, 5:]
    return starts.view(np.uint64).ravel(), ends.view(np.uint64).ravel()
