"""Small jobs that between them call every kernel with the types that real jobs give it.

A new public function that takes `model=` is called without being named here. A kernel that no such
function reaches on these texts needs a job of its own; tests/cli/test_compile.py tells.
"""

import inspect
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

import likewise
from likewise.collection.candidates.nearest import NO_FLOOR, all_allowed, none_nearest
from likewise.collection.candidates.sketches import Sketches
from likewise.errors import InputError, MissingExtraError
from likewise.scoring.model2vec_export import export_model2vec
from likewise.training.student.new_words import with_new_words

Job = Callable[[], object]

_WORDS = (
    ["the red", "the blue", "a green", "no"],
    ["parcel", "invoice", "letter", "ticket", "order"],
    ["came late on Monday", "was lost on the way", "did not come", "came with 2 broken parts"],
)
# Enough texts, and alike enough, that a search also looks for their rare words.
_TEXTS = [
    f"Dear support team, I am sorry to say that {' '.join(words)} again this week."
    for words in product(*_WORDS)
]
_OTHERS = [*_TEXTS[::2], *(f"{text} Please call me about it. Thanks!" for text in _TEXTS[::2])]
_ARGUMENTS: dict[str, Any] = {
    **dict.fromkeys(["texts", "table", "queries", "test"], _TEXTS),
    **dict.fromkeys(["candidates", "examples", "train"], _OTHERS),
    "labels": ["late", "lost"] * (len(_TEXTS) // 2),
    "count": 3,
    "query": _OTHERS[-1],
}
# These jobs and switches download a transformer, or call no kernel that another does not.
_LEFT_OUT = {"ablate", "adapt", "compare", "evaluate", "export", "fit", "score"}
_LEFT_OFF = {"careful", "drop", "replace"}


def stages() -> list[list[Job]]:
    """The jobs of a stage may run side by side, since they share no kernel that takes long."""
    return [
        [_score, _embed, _use_word_vectors],
        [*_tasks(None), _use_model2vec, _compare_documents],
    ]


def _score() -> None:
    model = likewise.load()
    model.score(_TEXTS, _OTHERS)
    model.explain("a café", "a cafe")


def _embed() -> None:
    model = likewise.load()
    vectors = model.embed(_TEXTS)
    count = len(vectors)
    allowed, found = all_allowed(count, count), none_nearest(count, 1, NO_FLOOR)
    # Only very many rows need the kernels of sketches and lists,
    Sketches(vectors).compare(vectors, np.arange(count), allowed, found, wanted=1, probes=1)
    with_new_words(model.scorer.contents().arrays, _TEXTS)  # and only `adapt` this.


def _use_word_vectors() -> None:
    """Also compiles the tasks' kernels, while another process is busy with the aligner's."""
    words = sorted({word.lower().strip(",.") for text in _TEXTS for word in text.split()})
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "vectors.txt")
        file.write_text("".join(f"{word} 1 {len(word)} {ord(word[0]) % 7}\n" for word in words))
        for recipe in ("sif", "run3"):
            model = likewise.load(file, recipe=recipe)
            model.score(_TEXTS, _OTHERS)
    for task in _tasks(model):
        with suppress(InputError):  # Not every task takes every kind of model.
            task()


def _compare_documents() -> None:
    text = " ".join(_TEXTS)
    likewise.dedupe([text, f"{text} Please call me about it."], clean=False)


def _use_model2vec() -> None:
    with suppress(MissingExtraError), tempfile.TemporaryDirectory() as folder:
        export_model2vec(likewise.load(), Path(folder, "model"))
        likewise.load(Path(folder, "model")).score(_TEXTS, _OTHERS)


def _tasks(model: likewise.Model | None) -> Iterator[Job]:
    """Each public function that takes a model: as it is, and with each of its switches on."""
    yield partial(_search, model)
    for name in sorted(set(likewise.__all__) - _LEFT_OUT):
        function = getattr(likewise, name)
        parameters = inspect.signature(function).parameters if inspect.isfunction(function) else {}
        if "model" not in parameters or function is likewise.load:
            continue
        given = {key: _ARGUMENTS[key] for key in parameters if key in _ARGUMENTS}
        yield (task := partial(function, **given, model=model))
        for key, parameter in parameters.items():
            if parameter.default is False and key not in _LEFT_OFF:
                yield partial(task, **{key: True})


def _search(model: likewise.Model | None) -> None:
    likewise.Index(_TEXTS, model=model).search(_OTHERS[-1])
