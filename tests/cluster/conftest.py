import os
import random
from unittest import mock

import dask
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from likewise.cluster.connection import local_cluster
from likewise.jobs.dedupe import cluster_lists as lists

PEOPLE = ["The farmer", "A nurse", "My uncle", "The pilot", "Our teacher", "A tourist", "The king"]
DEEDS = ["bought", "painted", "lost", "photographed", "repaired", "described", "borrowed"]
THINGS = ["a bicycle", "the piano", "a ladder", "the tent", "an umbrella", "the boat", "a clock"]


@pytest.fixture(scope="package")
def cluster():
    """Two worker processes on loopback."""
    # Dask leaves its workers' thread limits in this process's environment.
    with mock.patch.dict(os.environ), local_cluster(2) as started:
        yield started


@pytest.fixture
def on_cluster(command, cluster):
    """The command finds the credentials where it would for any cluster: in Dask's settings."""
    own = cluster.security
    tls = {"ca-file": own.tls_ca_file, "client.cert": own.tls_client_cert}
    tls["client.key"] = own.tls_client_key
    with dask.config.set({f"distributed.comm.tls.{name}": value for name, value in tls.items()}):
        yield lambda *arguments: command(*arguments, "--cluster", cluster.scheduler_address)


@pytest.fixture(autouse=True)
def small_lists(monkeypatch):
    """So that a small table is spread over several lists."""
    monkeypatch.setattr(lists, "list_count", lambda rows: min(max(rows // 100, 1), 24))


@pytest.fixture
def save(tmp_path):
    """Saves columns as a folder of Parquet files."""

    def save_folder(name, columns, files=3):
        table, folder = pa.table(columns), tmp_path / name
        folder.mkdir()
        size = -(-len(table) // files)
        for number in range(files):
            part = table.slice(number * size, size)
            pq.write_table(part, folder / f"part.{number + 9}.parquet", row_group_size=100)
        return folder

    return save_folder


@pytest.fixture
def sentences():
    """Makes sentences with repeats, respellings, conflicts and blanks among them."""

    def make(count, seed=0):
        choose, made = random.Random(seed).choice, []
        for _ in range(count):
            text = f"{choose(PEOPLE)} {choose(DEEDS)} {choose(THINGS)}"
            forms = [text, text, f"{text}.", text.lower(), f"{text} {choose('234')} times"]
            made.append(choose([*forms, *forms, choose([None, " "])]))
        return made

    return make
