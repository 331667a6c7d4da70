import os
import shutil
import subprocess
import sys

import pytest

from likewise.native.cache import portable_cpu

SCRIPT = """
import sys

import numba
import numpy as np

exec(sys.argv[1])
from likewise.native.jit import inline, kernel

@inline
def twice(number):
    return 2 * number

@kernel
def double(numbers):
    return twice(numbers[0])

print(double(np.array([21], np.int32)))
"""
# Root may write anywhere, so a folder's mode would not do.
READ_ONLY = """
import tempfile
def refuse(dir):
    raise PermissionError
tempfile.TemporaryFile = refuse
"""
NO_LOADING = "del numba.core.compiler.CompileResult._rebuild"
NO_HOOKS = """
del numba.core.caching.IndexDataCacheFile, numba.core.codegen.CPUCodegen.magic_tuple
for options in numba.core.cpu.CPUTargetOptions.__mro__:
    if "_nrt" in vars(options):
        del options._nrt
"""


@pytest.fixture
def compiles(tmp_path):
    """Runs a kernel in a new process, and tells whether that announced a compilation."""
    (tmp_path / "script.py").write_text(SCRIPT)

    def run(before="", script="script.py", **variables):
        done = subprocess.run(
            [sys.executable, tmp_path / script, before],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables,
            capture_output=True,
            text=True,
        )
        assert done.stdout == "42\n", done.stderr
        return "Compiling" in done.stderr

    return run


def test_a_cache_serves_a_read_only_machine_and_a_fresh_copy_of_the_source(compiles, tmp_path):
    assert compiles()
    assert not compiles(READ_ONLY)
    (tmp_path / "elsewhere").mkdir()
    shutil.copyfile(tmp_path / "script.py", tmp_path / "elsewhere/script.py")
    assert not compiles(script="elsewhere/script.py")
    assert compiles(NUMBA_BOUNDSCHECK="1")


def test_a_portable_build_serves_a_run_that_did_not_ask_for_it(compiles):
    if not (cpu := portable_cpu()):
        pytest.skip("needs a recent CPU")
    assert compiles(NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES="")
    assert not compiles()
    assert compiles("import likewise.native.cache as cache; cache.portable_cpu = lambda: None")


def test_the_kernels_of_a_wheel_serve_whatever_cache_is_set(compiles, tmp_path):
    assert compiles()
    built = str(tmp_path / "cache" / "likewise")
    wheel = f"import likewise.native.cache as cache; cache._IN_THE_WHEEL = {built!r}"
    assert not compiles(wheel, NUMBA_CACHE_DIR=str(tmp_path / "empty"))
    assert compiles(wheel, NUMBA_CACHE_DIR=str(tmp_path / "empty"), NUMBA_BOUNDSCHECK="1")


def test_kernels_kept_with_the_package_serve_when_a_writable_cache_is_set_later(compiles, tmp_path):
    assert compiles(NUMBA_CACHE_DIR="")
    assert not compiles(NUMBA_CACHE_DIR=str(tmp_path / "empty"))


def test_a_private_part_of_numba_that_is_gone_costs_only_a_compilation(compiles):
    assert compiles()
    assert compiles(NO_LOADING)
    assert compiles(NO_HOOKS)
