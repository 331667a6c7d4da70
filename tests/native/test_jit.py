import os
import subprocess
import sys

import pytest

SCRIPT = """
from likewise.native.jit import kernel

@kernel
def double(number):
    return 2 * number

print(double(21))
"""


@pytest.fixture
def compiles(tmp_path):
    """Runs a kernel in a new process, and tells whether that announced a compilation."""
    (tmp_path / "script.py").write_text(SCRIPT)

    def run():
        done = subprocess.run(
            [sys.executable, tmp_path / "script.py"],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")},
            capture_output=True,
            text=True,
        )
        assert done.stdout == "42\n", done.stderr
        return "Compiling" in done.stderr

    return run


@pytest.mark.parametrize("ending", ["nbc", "nbi"])
def test_a_kernel_is_compiled_once_and_again_if_its_cache_is_damaged(compiles, tmp_path, ending):
    assert [compiles(), compiles()] == [True, False]
    (kept,) = tmp_path.rglob(f"*.{ending}")
    kept.write_bytes(kept.read_bytes()[:40])
    assert [compiles(), compiles()] == [True, False]
