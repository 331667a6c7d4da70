"""Turns the many containers that users keep texts in into the one that kernels read."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.native.strings import concatenate

# Up to this many texts, Python encodes them faster than a kernel starts.
_FEW = 8


class Column(Protocol):
    """An Arrow `large_string` array without nulls.

    It is described and not named, because Arrow is slow to import and one pair does not need it.
    """

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __getitem__(self, where: Any) -> Any: ...
    def take(self, positions: Any) -> "Column": ...
    def filter(self, is_kept: Any) -> "Column": ...
    def to_pylist(self) -> list[str]: ...
    def __getattr__(self, name: str) -> Any: ...  # Arrow's other methods.


# The items of a list are checked block by block, as they are encoded.
Texts: TypeAlias = list[Any] | Column


class Utf8(NamedTuple):
    """Text `i` is `data[offsets[i] : offsets[i + 1]]`. Both arrays are read-only."""

    data: NDArray[np.uint8]
    offsets: NDArray[np.int64]


def as_texts(texts: Iterable[Any]) -> Texts:
    """Something with a length and cheap slices. A list is left as it is."""
    if type(texts) is list:
        return texts
    if isinstance(texts, str | bytes):
        raise InputError("got one text where several were expected. Put it in a list.")
    if isinstance(texts, Mapping) or hasattr(texts, "columns") or getattr(texts, "ndim", 1) != 1:
        raise InputError(f"got a whole {type(texts).__name__}. Pass one column of texts.")
    if type(texts).__module__.partition(".")[0] in ("pyarrow", "polars", "pandas"):
        return _from_arrow(texts)
    if not isinstance(texts, Iterable):
        raise InputError(f"got {type(texts).__name__} {texts!r}. Pass a list of texts.")
    return texts.tolist() if isinstance(texts, np.ndarray) else list(texts)


def as_column(texts: Iterable[Any]) -> Column:
    """All the texts as one Arrow array. A missing value becomes an empty text."""
    texts = as_texts(texts)
    return _from_list(texts, 0) if isinstance(texts, list) else texts


def as_list(texts: Iterable[Any]) -> list[str]:
    """All the texts as Python strings. A missing value becomes an empty text."""
    if type(texts) is list and all(type(text) is str for text in texts):
        return texts
    return as_column(texts).to_pylist()


def utf8(texts: Texts, start: int = 0, stop: int | None = None) -> Utf8:
    """The bytes of `texts[start:stop]`; for a Column, without a copy."""
    block = texts[start:stop]
    if isinstance(block, list):
        if len(block) <= _FEW:
            try:
                return pack([text.encode() for text in block])
            except (AttributeError, UnicodeError):
                pass  # Arrow accepts the missing values, and the rest is explained below.
        elif joined := concatenate(block):
            return Utf8(_read_only(joined[0]), _read_only(joined[1]))
        block = _from_list(block, start)
    if not len(block):
        return pack([])
    _, offsets, data = block.buffers()
    return Utf8(
        _read_only(np.frombuffer(data or b"", np.uint8)),
        _read_only(np.frombuffer(offsets, np.int64, len(block) + 1, 8 * block.offset)),
    )


def pack(encoded: list[bytes]) -> Utf8:
    """Texts that are encoded already, in one buffer."""
    offsets = np.array([0, *accumulate(map(len, encoded))], np.int64)
    return Utf8(np.frombuffer(b"".join(encoded), np.uint8), _read_only(offsets))


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    # Numba would compile every kernel a second time for a writable array.
    array.setflags(write=False)
    return array


def _from_list(texts: list[Any], first_position: int) -> Column:
    import pyarrow as pa

    try:
        column = pa.array(texts, pa.large_string(), from_pandas=True)
    except (pa.ArrowException, UnicodeError) as error:
        # Imported here, so that kernels need not be compiled again whenever it changes.
        from likewise.text.nested import is_nested, whole_text

        if any(map(is_nested, texts)):
            joined = [whole_text(text) if is_nested(text) else text for text in texts]
            return _from_list(joined, first_position)
        for position, text in enumerate(texts, first_position):
            try:
                pa.array([text], pa.large_string(), from_pandas=True)
            except (pa.ArrowException, UnicodeError):
                raise _not_text(position, text) from None
        raise InputError(f"the texts cannot be read: {error}") from error
    return column.fill_null("") if column.null_count else column


def _not_text(position: int, value: Any) -> InputError:
    if isinstance(value, str | bytes):
        problem = "is not valid Unicode. Decode its source with the right encoding"
    else:
        problem = f"is {type(value).__name__} {value!r:.40}, not a text. Convert it with str()"
    return InputError(f"the item at position {position} {problem}.")


def _from_arrow(texts: Any) -> Column:
    import pyarrow as pa

    if hasattr(texts, "to_arrow"):
        texts = texts.to_arrow()
    elif not isinstance(texts, pa.Array | pa.ChunkedArray):
        try:
            texts = pa.array(texts, from_pandas=True)
        except (pa.ArrowException, UnicodeError):
            return _from_list(list(texts), 0)
    kind = texts.type.value_type if pa.types.is_dictionary(texts.type) else texts.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view()):
        return _from_list(texts.to_pylist(), 0)
    if kind != texts.type and kind == pa.string_view():
        texts = texts.cast(pa.dictionary(texts.type.index_type, pa.large_string()))
    column = texts.cast(pa.large_string())
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return column.fill_null("") if column.null_count else column
