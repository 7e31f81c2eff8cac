"""The canvas engine beside headless Chromium, both warm, in the CPU time of their processes.

Each program gets a new V8 isolate from the engine, and a new tab from Chromium. With --reuse-tab,
`python -m benchmarks.javascript` compares with the harder case of one tab that is reloaded.
"""

import os
import re
import shutil
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.measure import Comparison, side_by_side
from impasto.media.code.engine import render
from tests.helpers import browser
from tests.media.code.engine.reference import declared_size, paint_in

WORKER_MEGABYTES = 300


def children_cpu():
    time.sleep(0.5)  # The worker starts its next realm after it has replied.
    seconds = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "run-driver" not in child.cmdline():  # Playwright's own work is not Chromium's.
                seconds += sum(child.cpu_times()[:4])
    return seconds


def worker_megabytes():
    (worker,) = (c for c in psutil.Process().children() if "canvas_worker" in c.cmdline())
    status = Path(f"/proc/{worker.pid}/status")
    if status.exists():
        return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1024
    return worker.memory_info().rss / 2**20


def comparisons(reuse_tab=False):
    shared = os.environ.get("IMPASTO_SHARED")
    folder = Path(shared, "programs") if shared else Path("src/impasto/media/code/examples")
    beside = "Chromium, same tab" if reuse_tab else "Chromium, new tab"
    peak = 0.0
    with browser(os.environ.get("IMPASTO_CHROMIUM") or shutil.which("chromium")) as chromium:
        context = chromium.new_context()
        first = context.new_page()

        def in_chromium(source, size):
            page = first if reuse_tab else context.new_page()
            paint_in(page, source, size)
            if not reuse_tab:
                page.close()

        for path in sorted(folder.glob("*.js")):
            source = path.read_text(encoding="utf-8")
            job = (source, declared_size(source))
            ours, theirs = side_by_side(
                partial(render, *job), partial(in_chromium, *job), rounds=2, clock=children_cpu
            )
            peak = max(peak, worker_megabytes())
            yield Comparison(f"Render {path.name}", beside, ours, theirs, goal=1)
    yield Comparison("Canvas worker's peak memory", "Budget", peak, WORKER_MEGABYTES, 1, "MB")


if __name__ == "__main__":
    for row in comparisons("--reuse-tab" in sys.argv):
        print(f"{row.work}: {row.ours:.2f} / {row.theirs:.2f} {row.unit} = {row.ratio:.2f}")
