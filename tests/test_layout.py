import ast
import subprocess
import sys
from pathlib import Path

import likewise

SOURCE = Path(likewise.__file__).parent
# A part may import only those after it.
LAYERS = (
    "__main__ cli cluster reports tables training evaluation sklearn tasks scoring vectors text "
    "native errors _version"
).split()


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("likewise."))


def test_imports_point_one_way():
    for path in set(SOURCE.rglob("*.py")) - {SOURCE / "__init__.py"}:
        own = LAYERS.index(path.relative_to(SOURCE).parts[0].removesuffix(".py"))
        assert not [name for name in imported_layers(path) if name not in LAYERS[own:]], path


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "likewise", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "dedupe" in done.stdout
    assert not imported & {"numba", "numpy", "pyarrow"}


def test_every_public_name_exists():
    assert all(getattr(likewise, name) for name in likewise.__all__)
