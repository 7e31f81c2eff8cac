"""The CPU time of a whole probe, with its pictures, beside one painting of the program in Chromium.

The engine's own renders would be a poor reference, since tuning the engine would move both sides.
"""

import tempfile
import time
from functools import partial
from importlib.resources import files
from pathlib import Path

from benchmarks.javascript import children_cpu, chromium_painter
from benchmarks.measure import Comparison, side_by_side
from impasto.editability.probe import probe
from impasto.editability.record import record
from impasto.media.code import MEDIUM as CODE
from tests.media.code.engine.reference import declared_size

GOALS = {"great-wave.js": 6, "mona-lisa.js": 5}


def comparisons():
    with chromium_painter() as in_chromium:
        for name, goal in GOALS.items():
            source = (files("impasto.media.code.examples") / name).read_text(encoding="utf-8")
            job = source, declared_size(source)
            ours, theirs = partial(_probe, *job), partial(in_chromium, *job)
            times = side_by_side(ours, theirs, rounds=1, clock=_all_cpu)
            yield Comparison(f"Probing {name}", "Chromium, new tab", *times, goal)


def _all_cpu():
    return children_cpu() + time.process_time()


def _probe(source, size):
    with tempfile.TemporaryDirectory() as folder:
        record(probe(CODE, source, size), "salient", Path(folder))
