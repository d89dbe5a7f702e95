import os
import signal
import socket

import pytest

from gen_tasks import GenTasksError, Suite
from gen_tasks.suite import executors

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


def local_cluster(workers):
    # Left to itself, the dashboard listens on every interface.
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(tmp_path):
    suite = Suite(7, 30_000)
    with local_cluster(2) as cluster, distributed.Client(cluster) as client:
        victims = [next(iter(client.run(os.getpid).values()))]

        def kill_midway(done):
            if victims:
                os.kill(victims.pop(), signal.SIGKILL)

        bundle = suite.write(tmp_path / "cluster", dask=cluster.scheduler_address, progress=kill_midway)
    assert not victims
    bundle.verify()
    assert bundle.digest == suite.write(tmp_path / "alone").digest


def test_a_cluster_without_workers_does_not_hang(tmp_path, monkeypatch):
    monkeypatch.setattr(executors, "NO_WORKER_SECONDS", 1)
    with local_cluster(0) as cluster, pytest.raises(GenTasksError, match="no worker"):
        Suite().write(tmp_path / "suite", dask=cluster.scheduler_address)
    assert list(tmp_path.iterdir()) == []


def test_a_scheduler_that_is_not_there(tmp_path, monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 1)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(GenTasksError, match="cannot reach a Dask scheduler"):
            Suite().write(tmp_path / "suite", dask=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
