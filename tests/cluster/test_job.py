"""Workers that die."""

import os
import signal
from unittest import mock

import pyarrow.parquet as pq
import pytest
from distributed import SchedulerPlugin

from likewise.cluster.connection import local_cluster


@pytest.fixture
def cluster():
    """One for each test, since Dask does not always bring a killed worker back."""
    with mock.patch.dict(os.environ), local_cluster(2) as started:
        yield started


class Killer(SchedulerPlugin):
    """Kills the worker that has just finished the given number of such tasks."""

    name = "killer"

    def __init__(self, cluster, prefix, after):
        self.pids = {nanny.worker_address: nanny.pid for nanny in cluster.workers.values()}
        self.prefix, self.left, self.killed = prefix, after, False

    def transition(self, key, start, finish, *_, worker=None, **__):
        if (start, finish) == ("processing", "memory") and self.prefix in str(key):
            self.left -= 1
            if self.left == 0:
                os.kill(self.pids[worker], signal.SIGKILL)
                self.killed = True


@pytest.mark.parametrize(
    ("arguments", "prefix", "after"),
    [
        (("score",), "_run", 2),
        (("dedupe", "--column", "text1"), "transfer", 3),  # In the middle of the shuffle.
        (("dedupe", "--column", "text1"), "_received", 3),  # While the lists are searched.
    ],
)
def test_killing_a_worker_midway_changes_no_result(
    on_cluster, cluster, save, sentences, tmp_path, arguments, prefix, after
):
    folder = save("rows", {"text1": sentences(1200), "text2": sentences(1200, 1)}, files=6)
    cluster.wait_for_workers(2, timeout=120)
    assert on_cluster(*arguments, folder, "-o", tmp_path / "calm").status == 0
    cluster.scheduler.add_plugin(killer := Killer(cluster, prefix, after))
    try:
        assert on_cluster(*arguments, folder, "-o", tmp_path / "shaken").status == 0
    finally:
        cluster.scheduler.remove_plugin(killer.name)
    assert killer.killed
    assert sorted(os.listdir(tmp_path / "shaken")) == sorted(os.listdir(tmp_path / "calm"))
    assert pq.read_table(tmp_path / "shaken") == pq.read_table(tmp_path / "calm")
