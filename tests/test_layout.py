import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import likewise
from likewise.scoring.kinds import KINDS

SOURCE = Path(likewise.__file__).parent
# A part may import only those after it.
LAYERS = (
    "__main__ cli dask_backend reports tables training evaluation sklearn langchain tasks scoring "
    "cleaning vectors text native errors _version"
).split()
MODULES = {
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__"): (
        ast.parse(path.read_text("utf-8"))
    )
    for path in set(SOURCE.rglob("*.py")) - {SOURCE / "__init__.py"}
}


def imported_names(module):
    """Wherever the import stands: in a function and for type checking too."""
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name for name in names if name.startswith("likewise."))
    if module == "likewise.scoring.kinds":
        yield from KINDS.values()


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_imports_point_one_way():
    for module in MODULES:
        own = LAYERS.index(module.split(".")[1])
        upwards = [x for x in imported_names(module) if x.split(".")[1] not in LAYERS[own:]]
        assert not upwards, module


def test_no_modules_import_each_other_in_a_circle():
    graph = {
        module: {x if x in MODULES else x.rpartition(".")[0] for x in imported_names(module)}
        for module in MODULES
    }
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(MODULES)


def test_no_private_name_crosses_a_part():
    defined = {layer: set() for layer in LAYERS}
    for module, tree in MODULES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                defined[module.split(".")[1]].add(node.name)
            elif isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Store):
                defined[module.split(".")[1]].add(getattr(node, "attr", None) or node.id)
    ours = set().union(*defined.values())
    for module, tree in MODULES.items():
        used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        foreign = used & ours - defined[module.split(".")[1]]
        imported = {name.rpartition(".")[2] for name in imported_names(module)}
        assert not [name for name in foreign | imported if is_private(name)], module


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
