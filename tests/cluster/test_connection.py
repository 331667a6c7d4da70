import os
import socket
import sys
from ssl import CERT_REQUIRED
from unittest import mock

import psutil
import pytest

from likewise.cluster import connection


@pytest.fixture
def pairs(save):
    return save("pairs", {"text1": ["a cat"], "text2": ["a cat"]})


def test_a_local_cluster_listens_only_on_loopback_ports_that_ask_for_credentials(cluster):
    nannies = list(cluster.workers.values())
    addresses = [cluster.scheduler_address]
    addresses += [address for nanny in nannies for address in (nanny.address, nanny.worker_address)]
    processes = [psutil.Process(), *(psutil.Process(nanny.pid) for nanny in nannies)]
    sockets = [each for process in processes for each in process.net_connections()]
    listening = {each.laddr for each in sockets if each.status == "LISTEN"}
    assert {f"tls://{ip}:{port}" for ip, port in listening} == set(addresses)
    assert {ip for ip, _ in listening} == {"127.0.0.1"}
    for role in ("scheduler", "worker"):
        assert cluster.security.get_listen_args(role)["ssl_context"].verify_mode == CERT_REQUIRED


def test_a_local_cluster_is_refused_to_a_command_without_its_credentials(command, cluster, pairs):
    done = command("score", pairs, "--cluster", cluster.scheduler_address)
    assert "no Dask scheduler" in done.refusal()


def test_local_starts_a_cluster_and_stops_it(command, pairs):
    def workers():
        children = psutil.Process().children()
        return {child.pid for child in children if "spawn_main" in " ".join(child.cmdline())}

    before = workers()
    with mock.patch.dict(os.environ):
        done = command("score", pairs, "--cluster", "local")
    assert (done.status, float(done.out), workers() - before) == (0, 5, set())


def test_an_address_that_does_not_answer_is_refused(command, pairs, monkeypatch):
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, so that nobody else listens there.
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "no Dask scheduler" in command("score", pairs, "--cluster", address).refusal()


def test_a_client_that_fails_to_connect_is_closed(command, pairs):
    """The garbage collector could otherwise close it under Dask's lock, and hang a later job."""
    failed = []

    async def fail(client, **_):
        failed.append(client)
        raise TypeError("no credentials")

    with mock.patch("distributed.Client._ensure_connected", fail):
        assert "no Dask scheduler" in command("score", pairs, "--cluster", "tls://a:1").refusal()
    assert [client.status for client in failed] == ["closed"]


def test_an_address_without_a_port_is_refused_before_connecting(command, pairs):
    with mock.patch("distributed.Client") as client:
        assert "with a port" in command("score", pairs, "--cluster", "locale").refusal()
    client.assert_not_called()


def test_workers_with_another_version_are_refused(on_cluster, pairs):
    with mock.patch("distributed.Client.run", return_value={"there": "0.0.1"}):
        assert "has likewise 0.0.1" in on_cluster("score", pairs).refusal()


def test_other_formats_and_a_missing_extra_are_refused(command, pairs, tmp_path, monkeypatch):
    (tmp_path / "pairs.csv").write_text("text1,text2\na cat,a dog\n")
    assert "Parquet" in command("score", tmp_path / "pairs.csv", "--cluster", "local").refusal()
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert '".[cluster]"' in command("score", pairs, "--cluster", "local").refusal()
