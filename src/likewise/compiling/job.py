"""`likewise.compile`."""

import logging
import multiprocessing
import os
import signal
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from likewise.errors import InputError, LikewiseWarning

# One kernel takes a third of the whole time, so more processes would only wait for it.
_MOST_PROCESSES = 4


def compile(*, portable: bool = False, threads: int | None = None) -> None:
    """Compile every kernel now, as for a Docker image or a CI cache.

    The work is done by new processes, so a script must call this under
    `if __name__ == "__main__":`.

    Args:
        portable: For any recent CPU of this family, not only this one. It is a little slower.
        threads: The most processes to use. By default, one for each CPU, up to four.

    >>> compile(portable=True)  # doctest: +SKIP
    """
    # Imported here, since each new process imports this module before it has its settings.
    from likewise.compiling.warm_ups import stages
    from likewise.native import cache
    from likewise.native.threads import thread_count, using_threads

    log = logging.getLogger("likewise")
    with using_threads(threads):
        processes = min(thread_count(), _MOST_PROCESSES)
    if not cache.writable_folder(Path(cache.__file__).parent):
        raise InputError("there is nowhere to keep kernels. Set NUMBA_CACHE_DIR to a new folder.")
    if portable and not cache.portable_cpu():
        raise InputError("this CPU lacks AVX2, which a portable build needs. Leave --portable out.")
    log.info("Compiling for %s...", "any recent CPU of this family" if portable else "this CPU")
    # Numba reads its settings once, so the work is done by new processes.
    with ProcessPoolExecutor(
        processes,
        multiprocessing.get_context("spawn"),
        _prepare,
        (cache.portable_settings() if portable else _this_cpu(),),
    ) as pool:
        for stage, jobs in enumerate(stages()):
            list(pool.map(_run, [stage] * len(jobs), range(len(jobs))))
    log.info("Every kernel is ready.")


def _this_cpu() -> dict[str, str]:
    from llvmlite.binding import get_host_cpu_name

    # Named, so that an earlier portable build is not taken for this one.
    return {"NUMBA_CPU_NAME": os.environ.get("NUMBA_CPU_NAME") or get_host_cpu_name()}


def _prepare(target: dict[str, str]) -> None:
    os.environ.update(target)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.getLogger("likewise").setLevel(logging.ERROR)
    warnings.simplefilter("ignore", LikewiseWarning)


def _run(stage: int, job: int) -> None:
    from likewise.compiling.warm_ups import stages

    stages()[stage][job]()
