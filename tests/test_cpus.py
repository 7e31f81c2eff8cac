import pytest

from impasto import cpus


@pytest.mark.parametrize(("processes", "each"), [(1, 64), (2, 64), (8, 16), (64, 2), (500, 1)])
def test_processes_that_share_a_machine_start_few_workers_each(monkeypatch, processes, each):
    monkeypatch.setattr(cpus, "_share", 64)
    cpus.share_cpus(processes)
    assert cpus.cpu_count() == each
