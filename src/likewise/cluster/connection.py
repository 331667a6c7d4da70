"""Reaches a Dask cluster, or starts one on this machine."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import metadata
from typing import Any

from likewise.errors import InputError, require, warn
from likewise.native.threads import thread_count

LOCAL = "local"
_LOOPBACK = "127.0.0.1"
_CONNECT_SECONDS = 10


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A Dask client. Work that is still running when the block ends is cancelled."""
    distributed = require("distributed", "cluster")
    with ExitStack() as resources:
        # Dask logs, with tracebacks, the failures that it also raises.
        resources.enter_context(distributed.utils.silence_logging_cmgr(logging.CRITICAL))
        if address == LOCAL:
            cluster = resources.enter_context(local_cluster(thread_count()))
            client = resources.enter_context(distributed.Client(cluster, set_as_default=False))
        else:
            client = resources.enter_context(_reach(distributed, address))
            _check_workers(client, address)
        try:
            yield client
        except distributed.KilledWorker as error:
            raise InputError(
                "several workers died on the same part of the work. Give each worker more memory, "
                "or save the input in smaller row groups."
            ) from error
        except Exception as error:
            is_lost = isinstance(
                error, distributed.CancelledError | distributed.comm.CommClosedError
            )
            if client.status == "running" and not is_lost:
                raise
            raise InputError(
                f"the cluster at {address} stopped or cancelled the work. See its scheduler's log, "
                "and run the command again."
            ) from error


@contextmanager
def local_cluster(workers: int) -> Iterator[Any]:
    """Single-threaded workers that only this process can give work to, and no web page.

    Dask runs whatever it is sent, and every user of the machine can reach a loopback port. So each
    asks for credentials, which are made for this run and kept in memory.
    """
    import dask
    import distributed

    require("cryptography", "cluster")
    no_pages = {f"distributed.{node}.http.routes": () for node in ("scheduler", "worker")}
    with (
        dask.config.set(no_pages),
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host=_LOOPBACK,
            security=distributed.Security.temporary(),
            protocol="tls",
            dashboard_address=None,
            # Even with no dashboard the scheduler opens an HTTP port, by default 8787.
            scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0", "preload": [__name__]},
            preload=[__name__],
            env={"LIKEWISE_THREADS": "1"},
            silence_logs=logging.CRITICAL,  # A task's error is raised here, and told once.
        ) as cluster,
    ):
        yield cluster


def dask_setup(node: Any) -> None:
    """Dask calls this as a local scheduler or worker starts. It has no setting for no HTTP port."""
    node.http_server.stop()


def _reach(distributed: Any, address: str) -> Any:
    remedy = "Give --cluster a running Dask scheduler's address, as tcp://host:8786, or local."
    if not address.rpartition(":")[2].rstrip("/").isdecimal():
        raise InputError(f'"{address}" is not an address with a port. {remedy}')
    # In two steps, so that one that fails to connect can be closed. Left to the garbage collector,
    # it may be closed while a later cluster starts, and Dask then waits for its own lock for ever.
    client = distributed.Client.__new__(distributed.Client)
    try:
        client.__init__(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        client.close()
        raise InputError(f"no Dask scheduler answers at {address}. {remedy}") from error
    return client


def _check_workers(client: Any, address: str) -> None:
    """Another version could give other scores, and nothing would show it."""
    ours, remedy = metadata.version("likewise"), "Install the same version on every machine."
    try:
        client.run_on_scheduler(metadata.version, "likewise")  # It unpickles the tasks.
    except ImportError as error:
        raise InputError(f"the scheduler at {address} has no likewise. {remedy}") from error
    versions = client.run(metadata.version, "likewise", on_error="return")
    for worker, theirs in versions.items():
        if isinstance(theirs, ImportError | str) and theirs != ours:
            found = f"likewise {theirs}" if isinstance(theirs, str) else "no likewise"
            raise InputError(f"the worker at {worker} has {found}, and this is {ours}. {remedy}")
    if not versions:
        warn(f"the cluster at {address} has no workers yet; the work waits for them.")
