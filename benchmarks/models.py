"""Many ink episodes at once, against a server that takes a second for each reply."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from PIL import Image
from skimage import data

from benchmarks.measure import Comparison
from tests.servers import KEYS, ModelServer, calling

EPISODES, TURNS = 64, 20
AGENT = "openai:gpt-5.6-sol"


def comparisons():
    stroke = calling("draw_line", x1=0, y1=0, x2=900, y2=600)
    with tempfile.TemporaryDirectory() as scratch:
        target = Path(scratch, "astronaut.png")
        Image.fromarray(data.astronaut()).resize((1024, 1024), Image.LANCZOS).save(target)
        with ModelServer([stroke], latency=1, keep=False) as server:
            _run(target, server, 1, turns=1)
            one, _ = _run(target, server, 1)
            many, megabytes = _run(target, server, EPISODES)
    work = f"{EPISODES} ink episodes of {TURNS} turns"
    yield Comparison(work, "one episode", many, one, 1.5)
    yield Comparison(f"Memory of {work}", "a gigabyte", megabytes, 1000, 1, "MB")


def _run(target, server, repeats, turns=TURNS):
    """The whole command's seconds, and the most memory that its processes held together."""
    command = [sys.executable, "-m", "impasto", "run", "--target", target, "--medium", "ink"]
    command += ["--agent", AGENT, "--base-url", server.url, "--repeats", str(repeats)]
    command += ["--max-actions", str(turns), "--out", target.with_name(f"{repeats}-{turns}")]
    began, peak = time.monotonic(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    run = psutil.Popen(command, env=os.environ | KEYS, **quiet)
    while run.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in [run, *run.children(True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    if run.returncode:
        raise RuntimeError(f"The run ended with code {run.returncode}.")
    return time.monotonic() - began, peak / 10**6
