import json
import subprocess
import sys

import pytest

from tests.runs.painter import (
    PRICED,
    TURN_COST,
    painter,
    pictures,
    rows_of,
    start,
    sweep,
    wait_until,
)
from tests.servers import ModelServer

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers, each a process of its own."""
    file = tmp_path / "scheduler.json"

    def dask(*args):
        command = [sys.executable, "-m", "dask", *args, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", "0")]
    try:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        processes += [dask("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        address = json.loads(file.read_text())["address"]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_holds_the_cap_and_survives_the_death_of_a_worker(cluster, target, tmp_path):
    address, workers = cluster
    more = (*PRICED, "--agent", "baseline", "--repeats", 6)
    uncapped = ("--max-cost", "inf")
    with ModelServer(painter) as server:
        alone = rows_of(*sweep(target, tmp_path / "alone", server, *more, *uncapped, actions=8))
    with ModelServer(painter, latency=0.3) as server:
        command = sweep(target, tmp_path / "many", server, *more, "--scheduler", address, actions=8)
        capped = rows_of(*command, "--max-cost", 4.2)
        assert sum(row["cost"] for row in capped) == 4.0 == len(server.requests) * TURN_COST

        process = start(*command, *uncapped)
        wait_until(lambda: len(server.requests) >= 20)
        workers[0].kill()
        output, told = process.communicate()
    assert process.returncode == 0, told
    assert pictures(json.loads(output)) == pictures(alone)
    assert len(server.requests) <= 6 * 8 + 6

    graded = rows_of("grade", tmp_path / "many", "--scheduler", address, "--json")
    assert sorted(r["scores"]["likeness"] for r in graded) == sorted(
        r["scores"]["likeness"] for r in alone
    )
