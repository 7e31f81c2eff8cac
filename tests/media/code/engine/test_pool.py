import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest

from impasto.core.caps import PausedError
from impasto.core.interruption import checked_by
from impasto.cpus import cpu_count
from impasto.media.code.engine import EngineError, render
from impasto.media.code.engine.pool import shared_pool

pytestmark = pytest.mark.slow


def square(red):
    return f"ctx.fillStyle = 'rgb({red}, 0, 0)'; ctx.fillRect(0, 0, 9, 9)"


def workers(parent=None):
    children = psutil.Process(parent).children()
    return [child for child in children if "canvas_worker" in child.cmdline()]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_threads_get_their_own_pictures_from_at_most_one_worker_a_core():
    with ThreadPoolExecutor(6) as threads:
        results = threads.map(lambda red: render(square(red), (9, 9)), range(12))
        assert [result.pixels[0, 0, 0] for result in results] == list(range(12))
    assert 1 <= len(workers()) <= cpu_count()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_child_processes_render_and_leave_the_parents_workers_alone(method):
    render(square(1), (9, 9))
    before = workers()
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as processes:
        assert processes.submit(render, square(2), (9, 9)).result().pixels[0, 0, 0] == 2
    assert render(square(3), (9, 9)).pixels[0, 0, 0] == 3
    assert workers() == before


def test_workers_see_no_keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-real-key")
    shared_pool().stop_idle()
    render(square(1), (9, 9))
    assert "OPENAI_API_KEY" not in workers()[0].environ()


def test_a_busy_worker_dies_with_its_killed_parent():
    script = "from impasto.media.code.engine import render as r; r('', (9, 9)); print(flush=True)"
    script += "; r('for (;;);', (9, 9), cpu_seconds=600)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (worker,) = workers(parent.pid)
        spent = worker.cpu_times().user
        wait_until(lambda: worker.cpu_times().user > spent + 0.5)
        parent.kill()
    wait_until(lambda: is_gone(worker))


def test_a_worker_that_dies_is_our_fault_and_is_replaced():
    shared_pool().stop_idle()
    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(render, "for (;;);", (9, 9))
        wait_until(workers)[0].kill()
        with pytest.raises(EngineError, match="died"):
            job.result()
    assert render(square(5), (9, 9)).pixels[0, 0, 0] == 5


def test_time_without_the_cpu_does_not_count():
    shared_pool().stop_idle()
    render(square(1), (9, 9))
    (worker,) = workers()
    with ThreadPoolExecutor(1) as thread:
        spent = worker.cpu_times().user
        job = thread.submit(
            render, f"for (let i = 0; i < 6e8; i++); {square(7)}", (9, 9), cpu_seconds=3
        )
        wait_until(lambda: job.done() or worker.cpu_times().user > spent + 0.2)
        os.kill(worker.pid, signal.SIGSTOP)
        time.sleep(3.5)
        os.kill(worker.pid, signal.SIGCONT)
        assert job.result().violations == ()


def test_an_interruption_stops_the_program_and_is_no_verdict():
    def pause():
        raise PausedError("Interrupted.")

    render(square(1), (9, 9))
    with pytest.raises(PausedError), checked_by(pause):
        render("for (;;);", (9, 9), cpu_seconds=600)
    assert render(square(5), (9, 9)).pixels[0, 0, 0] == 5
