"""Copies a list of Python strings into one buffer, in a third of the time that Arrow takes.

Threads do this in turn, so its cost limits how many of them can be kept busy.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from likewise.native.jit import kernel, kernel_with_gil
from likewise.native.memory import BYTE, INT64, element, prefetch

_POINTER = BYTE.as_pointer()


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


@intrinsic
def _utf8_of(_: Any, strings: Any, position: Any) -> Any:
    """The address and size of a list item's UTF-8. The address is 0 if it has none."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        items, size = builder.inttoptr(values[0], _POINTER), cgutils.alloca_once(builder, INT64)
        item = _call(builder, "PyList_GetItem", _POINTER, items, values[1])
        where = _call(builder, "PyUnicode_AsUTF8AndSize", _POINTER, item, size)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, where)):
            _call(builder, "PyErr_Clear", ir.VoidType())
        found = [builder.ptrtoint(where, INT64), builder.load(size)]
        return context.make_tuple(builder, signature.return_type, found)

    return types.UniTuple(types.int64, 2)(types.int64, types.int64), generate


@intrinsic
def _copy(_: Any, target: Any, at: Any, where: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = element(context, builder, target, values[:2], BYTE)
        cgutils.raw_memcpy(builder, start, builder.inttoptr(values[2], _POINTER), values[3], 1)

    return types.void(target, types.int64, types.int64, types.int64), generate


@kernel_with_gil
def _locate(strings: int, places: NDArray[np.int64], offsets: NDArray[np.int64]) -> bool:
    for position in range(len(places)):
        where, size = _utf8_of(strings, position)
        if not where:
            return False
        prefetch(where + size - 1)
        places[position], offsets[position + 1] = where, offsets[position] + size
    return True


@kernel
def _gather(places: NDArray[np.int64], offsets: NDArray[np.int64], data: NDArray[np.uint8]) -> None:
    for position in range(len(places)):
        _copy(data, offsets[position], places[position], offsets[position + 1] - offsets[position])


def concatenate(strings: list[Any]) -> tuple[NDArray[np.uint8], NDArray[np.int64]] | None:
    """The bytes and their offsets, or None if an item is not a valid string.

    No other thread may have the list: it is what keeps the strings alive.
    """
    places, offsets = np.empty(len(strings), np.int64), np.zeros(len(strings) + 1, np.int64)
    if not _locate(id(strings), places, offsets):
        return None
    data = np.empty(offsets[-1], np.uint8)
    _gather(places, offsets, data)
    return data, offsets
