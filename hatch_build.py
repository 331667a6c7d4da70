"""Puts the kernels that every job needs into the wheel, so that a first run does not wait for them.

They are only a cache. Where they do not fit the Python, Numba or CPU, likewise compiles its own, so
the wheel suits any platform. HATCH_BUILD_NO_HOOKS=1 builds it without them.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_JOB = """
import likewise
model = likewise.load()
model.explain("a café", "a cafe")
model.embed(["a café"])
model.score(["a café"], ["a cafe"])
"""
# Numba reads its settings once, so the job runs in a process of its own.
_PORTABLE = """
import os, subprocess, sys
from likewise.native.cache import portable_cpu, portable_settings
if portable_cpu():
    job = subprocess.run([sys.executable, "-c", sys.argv[1]], env=os.environ | portable_settings())
    sys.exit(job.returncode)
"""


class Kernels(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return [x for x in self.metadata.core.dependencies if x.startswith(("numba", "numpy"))]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._cache = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        settings = os.environ | {"NUMBA_CACHE_DIR": self._cache.name}
        source = Path(self.root, "src")
        builds = [
            subprocess.Popen([sys.executable, "-B", "-c", *arguments], env=settings, cwd=source)
            for arguments in ([_JOB], [_PORTABLE, _JOB])
        ]
        if any([build.wait() for build in builds]):  # noqa: C419
            self.app.display_warning("A kernel could not be built. It will compile on first use.")
        for file in Path(self._cache.name, "likewise").glob("*"):
            build_data["force_include"][str(file)] = f"likewise/native/built/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._cache.cleanup()
