"""Whole commands: start-up, and many episodes at once."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count
from pathlib import Path

import psutil
import skimage

from benchmarks.measure import Comparison, side_by_side
from benchmarks.server import serving

TARGET = Path(skimage.__file__).with_name("data") / "astronaut.png"
TURNS = 20


def python(*args):
    """The seconds that a command takes, and the most memory that its processes hold together."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, *map(str, args)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while True:
        try:
            assert process.wait(0.5) == 0
            return time.perf_counter() - began, peak
        except psutil.TimeoutExpired:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(resident(member) for member in family))


def resident(process):
    """Libraries that the processes share count once, where the system can tell."""
    try:
        memory = process.memory_full_info()
        return getattr(memory, "pss", memory.rss)
    except psutil.NoSuchProcess:
        return 0


def start_up():
    def command(*args):
        return partial(subprocess.run, [sys.executable, *args], check=True, capture_output=True)

    ours, theirs = command("-m", "impasto", "--help"), command("-c", "import numpy")
    times = side_by_side(ours, theirs, clock=time.perf_counter)
    return Comparison("`impasto --help`", '`python -c "import numpy"`', *times, 2)


def drawing(server, out, *more):
    agent = ("--agent", "openai-chat:local", "--base-url", server, "--max-tokens", 10**10)
    return ("run", "--target", TARGET, *agent, "--out", out, *more)


def concurrency(folders):
    with serving(latency=1) as server:
        (one, _), (many, memory) = (
            python(
                "-m",
                "impasto",
                *drawing(server, next(folders), "--max-actions", TURNS, "--repeats", n),
            )
            for n in (1, 64)
        )
    work = f"64 concurrent ink episodes of {TURNS} turns, 1 s a reply"
    yield Comparison(work, "one episode", many, one, 1.5)
    yield Comparison("Their memory, in all processes", "1 GB", memory / 1e6, 1000, 1, "MB")


def comparisons():
    yield start_up()
    with tempfile.TemporaryDirectory() as scratch:
        folders = (Path(scratch, str(number)) for number in count())
        yield from concurrency(folders)
