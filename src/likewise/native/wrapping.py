"""Arithmetic that may overflow.

Numba promises LLVM that signed arithmetic never does, so a hash written with `*` can be optimised
into a different one wherever it is inlined.
"""

from typing import Any

from numba.core import types
from numba.extending import intrinsic


@intrinsic
def wrapping_product(_: Any, first: Any, second: Any) -> Any:
    """The low 64 bits of `first * second`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.mul(*values)

    return types.int64(types.int64, types.int64), generate
