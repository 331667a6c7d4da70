"""Spares LLVM from optimising a kernel's parts, and turning them into machine code, one by one.

Only the kernel that links them ever runs. This uses private parts of Numba, so it is left out
where any of them is gone.
"""

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler

_NEEDED = ("_optimize_final_module", "_finalize_final_module", "_get_module_for_linking")
_Library: Any = getattr(codegen, "JITCodeLibrary", object)


class _LinkOnly(_Library):
    _final_module: Any

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        """Keeps the code for linking, and gives the engine only the variables that Numba sets."""
        self._finalized = True
        self._get_module_for_linking()
        self._finalized = False
        names = (variable.name for variable in self._final_module.global_variables)
        lines = (f'@"{name}" = common global i8* null' for name in names if "NumbaEnv" in name)
        self._final_module = binding.parse_assembly("\n".join(lines))
        super()._finalize_final_module()


class _PartCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnly(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def part_options() -> dict[str, Any]:
    is_known = all(hasattr(_Library, name) for name in _NEEDED)
    return {"pipeline_class": _PartCompiler} if is_known else {}
