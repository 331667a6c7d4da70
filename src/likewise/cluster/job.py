"""Runs a model's work on a cluster, stage by stage."""

import copy
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from likewise.scoring.model import Model
from likewise.scoring.tally import Tally

# Given a stage's name and its number of tasks, gives a function to call with the number done.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


class Job:
    """A task is a function of the model and its own arguments.

    Whatever a task needs is in Dask's graph, never scattered, so Dask can redo what a lost worker
    held. A task must therefore give the same result each time.
    """

    def __init__(self, client: Any, model: Model, progress: Progress | None = None) -> None:
        self.client, self.model = client, model
        self._progress = progress or (lambda *_: nullcontext(lambda _: None))
        # As bytes, so that the scheduler does not open the model too.
        self._model = self.share(pickle.dumps(model))

    def share(self, value: Any) -> Any:
        """Send once what many tasks take as an argument."""
        with _large_graphs_allowed():
            return self.client.submit(_same, value, pure=False)

    def later(self, task: Callable[..., Any], *arguments: Any) -> Any:
        """A `dask.delayed` whose result stays on the workers, for another task to take."""
        import dask

        return dask.delayed(_run_quietly)(task, self._model, *arguments)

    def results(
        self,
        stage: str,
        task: Callable[..., Any],
        arguments: Iterable[tuple[Any, ...]],
        counted: bool = False,
    ) -> Iterator[Any]:
        """Each task's result, in order. `counted` marks the stage that reads each text once."""
        import dask

        tasks = [dask.delayed(_run)(task, self._model, *each) for each in arguments]
        with _large_graphs_allowed():
            futures, total = deque(self.client.compute(tasks)), Tally()
        with self._progress(stage, len(tasks)) as show:
            for done in range(len(tasks)):
                show(done)
                result, tally = futures.popleft().result()
                total += tally
                yield result
        if counted:
            self.model.totals.add(total)


@contextmanager
def _large_graphs_allowed() -> Iterator[None]:
    """Dask would advise scattering the data."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        yield


def _same(value: Any) -> Any:
    return value


def _run(task: Callable[..., Any], sent: bytes, *arguments: Any) -> tuple[Any, Tally]:
    # The copy counts for this task alone: a worker's threads share the model itself.
    model = copy.copy(pickle.loads(sent))
    model.totals.quiet = True
    return task(model, *arguments), model.totals.tally


def _run_quietly(task: Callable[..., Any], sent: bytes, *arguments: Any) -> Any:
    return _run(task, sent, *arguments)[0]
