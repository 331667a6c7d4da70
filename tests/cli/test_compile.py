import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import likewise
from likewise.compiling import job as compiling
from likewise.native import cache

SOURCE = Path(likewise.__file__).parent
EXAMPLES = Path(__file__).parents[2] / "examples"
# In a new process, so that no other test has called a kernel.
SCRIPT = """
import json, sys
from numba.extending import is_jitted
from likewise.cli.main import run
from likewise.compiling.warm_ups import stages

def builds():
    return {
        f"{name}.{key}": len(value.signatures)
        for name, module in list(sys.modules.items()) if name.startswith("likewise.")
        for key, value in vars(module).items() if is_jitted(value)
    }

for jobs in stages():
    for job in jobs:
        job()
warmed = builds()
statuses = [run(line.split()) for line in sys.argv[2:]]
json.dump([warmed, builds(), statuses], open(sys.argv[1], "w"))
"""
COMMANDS = [
    "compare cat kitten",
    "score pairs.tsv --explain",
    "evaluate pairs.tsv",
    "search faq.csv password --column question",
    "match questions.csv faq.csv --column question",
    "dedupe tickets.csv --column text",
    "leaks faq.csv questions.csv --column question",
]


def declared_kernels():
    """But for those of the model builder, which users do not run."""
    for path in SOURCE.rglob("*.py"):
        module = ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts)
        if not module.startswith("likewise.training.distil."):
            names = re.findall(r"^@kernel\w*\ndef (\w+)", path.read_text("utf-8"), re.M)
            yield from (f"{module}.{name}" for name in names)


def test_no_kernel_is_left_for_a_later_job_to_compile(tmp_path):
    arguments = [sys.executable, "-c", SCRIPT, tmp_path / "found.json", *COMMANDS]
    done = subprocess.run(arguments, cwd=EXAMPLES, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    warmed, used, statuses = json.loads((tmp_path / "found.json").read_text())
    assert set(statuses) <= {0, 1}, done.stderr
    assert len(kernels := list(declared_kernels())) > 10
    assert [name for name in kernels if not warmed.get(name)] == [], "see compiling/warm_ups.py"
    assert [name for name in kernels if used[name] > warmed[name]] == [], "called with new types"


def test_the_command_runs_its_jobs_in_other_processes(command):
    outcome = command("compile", "--threads", 1)
    assert (outcome.status, outcome.out) == (0, "")
    assert outcome.err.splitlines() == ["Compiling for this CPU...", "Every kernel is ready."]


@pytest.mark.skipif(not cache.portable_cpu(), reason="needs a recent CPU")
def test_portable_has_its_processes_build_for_the_whole_family(command, monkeypatch):
    targets = []

    def pool(workers, context, prepare, arguments):
        targets.extend(arguments)
        raise OSError

    monkeypatch.setattr(compiling, "ProcessPoolExecutor", pool)
    command("compile", "--portable")
    assert targets == [{"NUMBA_CPU_NAME": cache.portable_cpu(), "NUMBA_CPU_FEATURES": ""}]


def test_with_nowhere_to_keep_kernels_the_command_refuses(command, monkeypatch):
    monkeypatch.setattr(cache, "writable_folder", lambda package: None)
    assert "NUMBA_CACHE_DIR" in command("compile").refusal()
