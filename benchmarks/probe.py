"""A whole probe, with its pictures, beside as many traced renders at full size."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.resources import files
from pathlib import Path

from benchmarks.measure import Comparison, side_by_side
from impasto.cpus import cpu_count
from impasto.editability.probe import probe
from impasto.editability.record import record
from impasto.media.code import MEDIUM as CODE
from impasto.media.code.engine import render

PROGRAMS = [
    (Path(__file__).parents[1] / "tests/editability/harbour.js", (1024, 768), 1.3),
    (files("impasto.media.code.examples") / "great-wave.js", (1024, 706), 0.4),
]


def comparisons():
    for path, size, goal in PROGRAMS:
        source = path.read_text(encoding="utf-8")
        renders = [source] * probe(CODE, source, size).renders
        whole, alone = partial(_probe, source, size), partial(_render_all, renders, size)
        times = side_by_side(whole, alone, rounds=1, clock=time.perf_counter)
        yield Comparison(f"Probing {path.name}", f"{len(renders)} traced renders", *times, goal)


def _probe(source, size):
    with tempfile.TemporaryDirectory() as folder:
        record(probe(CODE, source, size), "salient", Path(folder))


def _render_all(sources, size):
    with ThreadPoolExecutor(cpu_count()) as threads:
        list(threads.map(lambda source: render(source, size, trace=True).cpu_seconds, sources))
