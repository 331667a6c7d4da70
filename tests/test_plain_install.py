from importlib.metadata import requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

HEAVY = {"torch", "onnx", "onnxruntime", "gensim", "dask", "distributed", "scikit-learn"}


def installed_with(name, extras=()):
    """A package and all that installing it brings, by the installed packages' own metadata."""
    found, waiting = set(), [(name, extra) for extra in ("", *extras)]
    while waiting:
        found.add(current := waiting.pop())
        for needed in map(Requirement, requires(current[0]) or ()):
            if not needed.marker or needed.marker.evaluate({"extra": current[1]}):
                wanted = {(canonicalize_name(needed.name), e) for e in ("", *needed.extras)}
                waiting += wanted - found
    return {package for package, _ in found}


def test_the_plain_install_brings_no_heavy_package():
    plain = installed_with("likewise")
    assert {"numba", "llvmlite"} <= plain
    assert not plain & HEAVY


def test_other_peoples_models_need_no_pytorch():
    assert "torch" not in (brought := installed_with("likewise", ["models"]))
    assert "onnxruntime" in brought
