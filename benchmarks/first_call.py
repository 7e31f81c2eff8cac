"""The first call after an install, in a new process whose cache of machine code is empty."""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.measure import Comparison
from impasto import Easel, Task

BUDGET_SECONDS = 3
CALLS = {
    "ink": ("draw_line", {"x1": 9, "y1": 9, "x2": 500, "y2": 300}),
    "pencil": ("draw", {"marks": [{"type": "stroke", "points": [[9, 9], [500, 300]]}]}),
}


def cpu_seconds(medium):
    easel = Easel(Task.from_prompt("a benchmark", medium))
    began = time.process_time()
    assert not easel.call(*CALLS[medium]).error
    return time.process_time() - began


def comparisons():
    for medium in CALLS:
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-m", __name__, medium]
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            done = subprocess.run(command, env=environment, capture_output=True, check=True)
        work = f"The first {medium} call after an install"
        yield Comparison(work, "Budget", float(done.stdout), BUDGET_SECONDS, 1)


if __name__ == "__main__":
    print(cpu_seconds(sys.argv[1]))
