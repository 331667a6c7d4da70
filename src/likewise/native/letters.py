"""Work on many bytes of text at once, written as LLVM vector instructions."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from likewise.native.memory import BYTE, INT64, element

STRIDE = 32
_BYTES = ir.VectorType(BYTE, STRIDE)


def _all(value: int) -> Any:
    return _BYTES([value] * STRIDE)


def _is_letter(builder: Any, block: Any, first: str) -> Any:
    return builder.icmp_unsigned("<", builder.sub(block, _all(ord(first))), _all(26))


def _leading(builder: Any, truths: Any) -> Any:
    """How many lanes are true before the first false one."""
    bits = builder.zext(builder.bitcast(truths, ir.IntType(STRIDE)), INT64)
    return builder.cttz(builder.not_(bits), ir.IntType(1)(1))


@intrinsic
def copy_lowered(_: Any, source: Any, index: Any, target: Any, at: Any) -> Any:
    """Copy STRIDE bytes with A to Z in lower case. Returns how many lead up to a non-ASCII one."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        block = builder.load(element(context, builder, source, values[:2], _BYTES), align=1)
        lowered = builder.select(
            _is_letter(builder, block, "A"), builder.or_(block, _all(32)), block
        )
        builder.store(lowered, element(context, builder, target, values[2:], _BYTES), align=1)
        return _leading(builder, builder.icmp_signed(">=", block, _all(0)))

    return types.int64(source, types.int64, target, types.int64), generate


@intrinsic
def leading_letters(_: Any, data: Any, index: Any) -> Any:
    """How many of the next STRIDE bytes are a to z or non-ASCII, up to the first that is not."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        block = builder.load(element(context, builder, data, values, _BYTES), align=1)
        beyond_ascii = builder.icmp_signed("<", block, _all(0))
        return _leading(builder, builder.or_(_is_letter(builder, block, "a"), beyond_ascii))

    return types.int64(data, types.int64), generate
