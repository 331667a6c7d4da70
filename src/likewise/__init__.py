"""How alike two texts are in meaning, from 0 to 5, and why.

The names in `__all__`, `likewise.sklearn.Embedder` and `likewise.langchain.Embeddings` are the
public interface. Every subpackage is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from likewise._version import __version__

if TYPE_CHECKING:
    from likewise.cleaning.cleaner import clean
    from likewise.compiling.job import compile
    from likewise.errors import InputError, LikewiseWarning
    from likewise.evaluation.ablation_job import ablate
    from likewise.evaluation.job import evaluate
    from likewise.jobs.dedupe.job import dedupe
    from likewise.jobs.index.index import Index
    from likewise.jobs.index.job import index
    from likewise.jobs.label.job import label
    from likewise.jobs.leaks.job import leaks
    from likewise.jobs.link.job import link
    from likewise.jobs.match.job import match
    from likewise.jobs.match.related import related
    from likewise.jobs.match.search import search
    from likewise.jobs.sample.job import sample
    from likewise.jobs.score.compare import compare
    from likewise.jobs.score.job import score
    from likewise.jobs.themes.job import themes
    from likewise.native.threads import set_threads
    from likewise.running.reading import read_table
    from likewise.scoring.exporting import export
    from likewise.scoring.loading import load
    from likewise.scoring.model import Model
    from likewise.training.adapting import adapt
    from likewise.training.fitting.job import fit
    from likewise.training.word2vec.job import train

__all__ = [
    "Index",
    "InputError",
    "LikewiseWarning",
    "Model",
    "__version__",
    "ablate",
    "adapt",
    "clean",
    "compare",
    "compile",
    "dedupe",
    "evaluate",
    "export",
    "fit",
    "index",
    "label",
    "leaks",
    "link",
    "load",
    "match",
    "read_table",
    "related",
    "sample",
    "score",
    "search",
    "set_threads",
    "themes",
    "train",
]

# Each name is imported on first use, so that `likewise --help` does not wait for Numba.
_HOMES = {
    "Index": "jobs.index.index",
    "InputError": "errors",
    "LikewiseWarning": "errors",
    "Model": "scoring.model",
    "ablate": "evaluation.ablation_job",
    "adapt": "training.adapting",
    "clean": "cleaning.cleaner",
    "compare": "jobs.score.compare",
    "compile": "compiling.job",
    "dedupe": "jobs.dedupe.job",
    "evaluate": "evaluation.job",
    "export": "scoring.exporting",
    "fit": "training.fitting.job",
    "index": "jobs.index.job",
    "label": "jobs.label.job",
    "leaks": "jobs.leaks.job",
    "link": "jobs.link.job",
    "load": "scoring.loading",
    "match": "jobs.match.job",
    "read_table": "running.reading",
    "related": "jobs.match.related",
    "sample": "jobs.sample.job",
    "score": "jobs.score.job",
    "search": "jobs.match.search",
    "set_threads": "native.threads",
    "themes": "jobs.themes.job",
    "train": "training.word2vec.job",
}


def __getattr__(name: str) -> Any:
    if name in ("sklearn", "langchain"):
        return import_module(f"likewise.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'likewise' has no attribute {name!r}")
    return getattr(import_module(f"likewise.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
