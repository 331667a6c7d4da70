"""Raw access to memory from kernels."""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
)
from numpy.typing import DTypeLike, NDArray

CACHE_LINE = 64
BYTE = ir.IntType(8)
INT64 = ir.IntType(64)


def on_cache_line(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start a cache line, so that no row or record takes a line more than it must."""
    length = size * np.dtype(dtype).itemsize
    spare = np.zeros(length + CACHE_LINE, np.uint8)
    return spare[-spare.ctypes.data % CACHE_LINE :][:length].view(dtype)


def element(context: Any, builder: Any, kind: Any, place: Any, loaded: Any) -> Any:
    """The LLVM pointer to `loaded` at a place: an array or a pointer, and an index into it."""
    value, index = place
    if isinstance(kind, types.Array):
        value = context.make_array(kind)(context, builder, value).data
    return builder.bitcast(builder.gep(value, [index]), loaded.as_pointer())


class _RecordPointer(types.CPointer):
    """Indexing gives the record where it lies. Numba's own pointers would try to copy it."""


register_model(_RecordPointer)(models.PointerModel)


@lower_builtin(operator.getitem, _RecordPointer, types.Integer)
def _record_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.gep(values[0], [context.cast(builder, values[1], signature.args[1], types.intp)])


@lower_builtin(operator.setitem, _RecordPointer, types.Integer, types.Record)
def _copy_record(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(builder.load(values[2]), _record_at(context, builder, signature, values))


def _stripped(kind: Any) -> Any:
    if isinstance(kind, types.Array):
        is_record = isinstance(kind.dtype, types.Record)
        return (_RecordPointer if is_record else types.CPointer)(kind.dtype)
    if isinstance(kind, types.BaseNamedTuple):
        return types.BaseTuple.from_types([_stripped(field) for field in kind], kind.instance_class)
    return kind


def _strip(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value).data
    if isinstance(kind, types.BaseNamedTuple):
        fields = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        stripped = [_strip(context, builder, *field) for field in fields]
        return context.make_tuple(builder, _stripped(kind), stripped)
    return value


@intrinsic
def pointers(_: Any, arrays: Any) -> Any:
    """An array, or a named tuple of them, as bare pointers.

    A pointer is one register where an array is seven, and its index is not tested for a minus
    sign. Under NUMBA_BOUNDSCHECK the arrays are kept, so that tests can check every index.
    """
    if numba.config.BOUNDSCHECK:
        return arrays(arrays), lambda context, builder, signature, values: values[0]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _strip(context, builder, arrays, values[0])

    return _stripped(arrays)(arrays), generate


class _Reference(types.Type):
    """The address of a named tuple that never changes."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"reference({target})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.target.instance_class.__name__, ()

    def field(self, name: str) -> Any:
        kind = self.target[self.target.fields.index(name)]
        return _Reference(kind) if isinstance(kind, types.BaseNamedTuple) else kind


@register_model(_Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, manager.lookup(kind.target).get_value_type().as_pointer())


@infer_getattr
class _ReferenceFields(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, kind: Any, name: str) -> Any:
        return kind.field(name)


@lower_getattr_generic(_Reference)
def _field(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    where = cgutils.gep_inbounds(builder, value, 0, kind.target.fields.index(name))
    if isinstance(kind.field(name), _Reference):
        return where
    loaded = builder.load(where)
    loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
    return loaded


@intrinsic
def reference(_: Any, arrays: Any) -> Any:
    """`pointers` of a named tuple, behind one address. Call it once, at the top of a kernel.

    Numba passes a tuple field by field, and copying those costs more than most calls' own work.
    """
    if numba.config.BOUNDSCHECK:
        return arrays(arrays), lambda context, builder, signature, values: values[0]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        where = cgutils.alloca_once_value(builder, _strip(context, builder, arrays, values[0]))
        # Hides where the address comes from, so that no invariant load moves ahead of that store.
        kind = ir.FunctionType(where.type, [where.type])
        return builder.asm(kind, "", "=r,0,~{memory}", [where], side_effect=True)

    return _Reference(_stripped(arrays))(arrays), generate


@intrinsic
def address(_: Any, array: Any, index: Any) -> Any:
    """Where `array[index]` lies."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ptrtoint(element(context, builder, array, values, BYTE), INT64)

    return types.int64(array, types.int64), generate


@intrinsic
def eight_bytes(_: Any, data: Any, index: Any) -> Any:
    """`data[index : index + 8]` as one little-endian integer."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(element(context, builder, data, values, INT64), align=1)

    return types.int64(data, types.int64), generate


@intrinsic
def prefetch(_: Any, where: Any) -> Any:
    """Start fetching the cache line at an address."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        int32 = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [BYTE.as_pointer(), int32, int32, int32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read, keep, data = int32(0), int32(3), int32(1)
        builder.call(function, [builder.inttoptr(values[0], BYTE.as_pointer()), read, keep, data])

    return types.void(types.int64), generate


@intrinsic
def keep_scalar(_: Any) -> Any:
    """Stops LLVM from vectorising a loop. Over a few records, its gathers are the slower way."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)

    return types.void(), generate
