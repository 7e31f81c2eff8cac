"""The canvas engine beside headless Chromium, both warm, in the CPU time of their processes.

Each program gets a fork of a warm worker from the engine, and a new tab from Chromium. With
--reuse-tab, `python -m benchmarks.javascript` compares with one tab that is reloaded.
"""

import os
import shutil
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

import psutil

from benchmarks.measure import Comparison, side_by_side
from impasto.media.code.engine import render
from impasto.media.code.engine.pool import Worker
from tests.helpers import browser
from tests.media.code.engine.reference import declared_size, paint_in

WORKER_MEGABYTES = 300


def children_cpu():
    time.sleep(0.5)  # Both sides tidy up after they have replied.
    seconds = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "run-driver" not in child.cmdline():  # Playwright's own work is not Chromium's.
                seconds += sum(child.cpu_times()[:4])
    return seconds


def peak_megabytes(source, size):
    """Of the process that runs a program. It includes what that shares with its worker."""
    peaks, run = [], Worker.run

    def watched(*arguments):
        summary, buffers = run(*arguments)
        peaks.append(summary["peak_memory"])
        return summary, buffers

    with patch.object(Worker, "run", watched):
        render(source, size)
    return peaks[0] / 2**20


@contextmanager
def chromium_painter(reuse_tab=False):
    with browser(os.environ.get("IMPASTO_CHROMIUM") or shutil.which("chromium")) as chromium:
        context = chromium.new_context()
        first = context.new_page()

        def paint(source, size):
            page = first if reuse_tab else context.new_page()
            paint_in(page, source, size)
            if not reuse_tab:
                page.close()

        yield paint


def comparisons(reuse_tab=False):
    shared = os.environ.get("IMPASTO_SHARED")
    folder = Path(shared, "programs") if shared else Path("src/impasto/media/code/examples")
    beside = "Chromium, same tab" if reuse_tab else "Chromium, new tab"
    peak = 0.0
    with chromium_painter(reuse_tab) as in_chromium:
        for path in sorted(folder.glob("*.js")):
            source = path.read_text(encoding="utf-8")
            job = (source, declared_size(source))
            ours, theirs = side_by_side(
                partial(render, *job), partial(in_chromium, *job), rounds=2, clock=children_cpu
            )
            peak = max(peak, peak_megabytes(*job))
            yield Comparison(f"Render {path.name}", beside, ours, theirs, goal=0.8)
    yield Comparison("Canvas worker's peak memory", "Budget", peak, WORKER_MEGABYTES, 1, "MB")


if __name__ == "__main__":
    for row in comparisons("--reuse-tab" in sys.argv):
        print(f"{row.work}: {row.ours:.2f} / {row.theirs:.2f} {row.unit} = {row.ratio:.2f}")
