import ast
import graphlib
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import likewise
from likewise.scoring.kinds import KINDS

SOURCE = Path(likewise.__file__).parent
# A part may import only those after it.
LAYERS = (
    "__main__ cli compiling training evaluation sklearn langchain jobs running cluster pages "
    "tables sameness collection scoring cleaning vectors text native progress errors _version"
).split()
# The same in scoring/aligning: the stages that a pair goes through, from the last to the first.
STAGES = "scorer kernels explain score conflicts align read workspace stored".split()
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
        allowed = LAYERS[own:] + likewise.__all__ * module.startswith("likewise.cli.")
        upwards = [x for x in imported_names(module) if x.split(".")[1] not in allowed]
        assert not upwards, module


def test_a_stage_of_the_aligner_imports_only_earlier_ones():
    prefix = "likewise.scoring.aligning."
    for module in (name for name in MODULES if name.startswith(prefix)):
        allowed = STAGES[STAGES.index(module.split(".")[3]) :]
        imported = [name for name in imported_names(module) if name.startswith(prefix)]
        assert not [name for name in imported if name.split(".")[3] not in allowed], module


def test_commands_use_only_the_public_interface_and_their_own_printing():
    for module in (name for name in MODULES if name.startswith("likewise.cli.")):
        used = {name.split(".")[1] for name in imported_names(module)}
        used |= {
            node.attr
            for node in ast.walk(MODULES[module])
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "likewise"
        }
        assert used <= {"cli", *likewise.__all__}, module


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
    ours = set().union(*defined.values()) - set(dir(namedtuple("Any", "")))  # `_replace` is public.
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
