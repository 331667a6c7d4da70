"""Arithmetic on whole rows, written as LLVM vector instructions.

Nothing here names a CPU: LLVM splits each vector into the widest registers that the machine has.
Sums are taken in a fixed order, so a result never depends on the batch or the thread.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

from likewise.native.memory import BYTE, element

LANES = 64
_INT16, _INT32 = ir.IntType(16), ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    """LANES float32 values, held in registers."""


_lanes = _Lanes("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def pick(builder: Any, first: Any, second: Any, positions: Any) -> Any:
    """The lanes at `positions` of two vectors laid end to end."""
    chosen = list(positions)
    return builder.shuffle_vector(first, second, ir.VectorType(_INT32, len(chosen))(chosen))


def _everywhere(builder: Any, value: Any) -> Any:
    one = builder.insert_element(_FLOATS(ir.Undefined), value, _INT32(0))
    return pick(builder, one, one, [0] * LANES)


def _multiply_add(builder: Any, first: Any, second: Any, total: Any) -> Any:
    kind = ir.FunctionType(_FLOATS, [_FLOATS] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")
    return builder.call(function, [first, second, total])


def _as_floats(builder: Any, dtype: Any, where: Any) -> Any:
    stored = _FLOATS if dtype == types.float32 else ir.VectorType(BYTE, LANES)
    row = builder.load(builder.bitcast(where, stored.as_pointer()), align=1)
    return row if stored == _FLOATS else builder.sitofp(row, _FLOATS)


@intrinsic
def zeros(_: Any) -> Any:
    return _lanes(), lambda context, builder, signature, values: _FLOATS([0.0] * LANES)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """LANES values of an int8 or float32 array, as floats."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_floats(builder, array.dtype, element(context, builder, array, values, BYTE))

    return _lanes(array, types.int64), generate


@intrinsic
def load_at(_: Any, like: Any, where: Any) -> Any:
    """LANES values at an address, of the same type as the array `like`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_floats(builder, like.dtype, builder.inttoptr(values[1], BYTE.as_pointer()))

    return _lanes(like, types.int64), generate


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write to a float32 array, or round to an int16 one; the values must fit."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        row = values[2]
        if array.dtype == types.int16:
            kind = ir.FunctionType(_FLOATS, [_FLOATS])
            nearest = cgutils.get_or_insert_function(builder.module, kind, f"llvm.rint.v{LANES}f32")
            whole = builder.fptosi(builder.call(nearest, [row]), ir.VectorType(_INT32, LANES))
            row = builder.trunc(whole, ir.VectorType(_INT16, LANES))
        builder.store(row, element(context, builder, array, values[:2], row.type), align=1)

    return types.void(array, types.int64, _lanes), generate


@intrinsic
def add_scaled(_: Any, total: Any, lanes: Any, factor: Any) -> Any:
    """total + lanes * factor, for one factor or LANES of them."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        factors = values[2] if factor == _lanes else _everywhere(builder, values[2])
        return _multiply_add(builder, values[1], factors, values[0])

    return _lanes(_lanes, _lanes, _lanes if factor == _lanes else types.float32), generate


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


@intrinsic
def maximum(_: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _larger(builder, *values)

    return _lanes(_lanes, _lanes), generate


def _fold(builder: Any, lanes: Any, combine: Any) -> Any:
    while (half := lanes.type.count // 2) >= 1:
        low, high = (pick(builder, lanes, lanes, range(at, at + half)) for at in (0, half))
        lanes = combine(low, high)
    return builder.extract_element(lanes, _INT32(0))


@intrinsic
def lane_sum(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _fold(builder, values[0], builder.fadd)

    return types.float32(_lanes), generate


@intrinsic
def lane_maximum(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _fold(builder, values[0], lambda low, high: _larger(builder, low, high))

    return types.float32(_lanes), generate


@intrinsic
def short_dot(_: Any, first: Any, at: Any, second: Any, other_at: Any) -> Any:
    """The exact dot product of 4 * LANES values of two int16 arrays. It must fit an int32."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        narrow, wide = (ir.VectorType(kind, 4 * LANES) for kind in (_INT16, _INT32))
        rows = (
            builder.load(element(context, builder, first, values[:2], narrow), align=2),
            builder.load(element(context, builder, second, values[2:], narrow), align=2),
        )
        products = builder.mul(*(builder.sext(row, wide) for row in rows))
        # Adding neighbours first is the shape that LLVM turns into one multiply-add instruction.
        even, odd = (pick(builder, products, products, range(at, 4 * LANES, 2)) for at in (0, 1))
        return _fold(builder, builder.add(even, odd), builder.add)

    return types.int32(first, types.int64, second, types.int64), generate
