"""Installs likewise into fresh environments, and runs scripts/smoke.py in each.

    python scripts/check_installs.py            # the plain install, each extra alone, and "lowest"
    python scripts/check_installs.py models     # only these

The tests cannot see a wrong dependency range, because the test tools narrow the ranges. "lowest"
takes the oldest version that each range allows, with every extra but PyTorch's; run it on the
oldest Python that likewise supports. Needs uv, from the test extra.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = [x for x in DECLARED["optional-dependencies"] if x not in ("test", "lint", "benchmark")]
CASES = {
    "plain": [],
    **{extra: [extra] for extra in EXTRAS},
    "lowest": [extra for extra in EXTRAS if extra != "distil"],
}


def works(case):
    extras, uv = CASES[case], find_uv_bin()
    resolution = "lowest-direct" if case == "lowest" else "highest"
    wanted = f"{ROOT}[{','.join(extras)}]" if extras else ROOT
    with tempfile.TemporaryDirectory() as folder:
        python = Path(folder, "env", "Scripts/python.exe" if os.name == "nt" else "bin/python")
        install = [uv, "pip", "install", "--quiet", "--python", python, "--resolution", resolution]
        steps = [
            [uv, "venv", "--quiet", "--python", sys.executable, "env"],
            [*install, "--refresh-package", "likewise", wanted],
            [python, ROOT / "scripts" / "smoke.py", *extras],
        ]
        return all(subprocess.run(step, cwd=folder).returncode == 0 for step in steps)


def main(cases):
    if unknown := [case for case in cases if case not in CASES]:
        return f"There is no case {unknown[0]}. Choose from {', '.join(CASES)}."
    failed = []
    for case in cases or CASES:
        print(f"== {case}", flush=True)
        if not works(case):
            failed.append(case)
    return f"Failed: {', '.join(failed)}." if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
