"""The CPU time of one `impasto play call`, late in an episode, with its resident process's."""

import json
import os
import resource
import subprocess
import sys
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.measure import Comparison
from impasto.cli._play_client import IDLE_VARIABLE

EARLIER_ACTIONS = 190


def play(*words, **environment):
    command = [sys.executable, "-m", "impasto", "play", *words, "--json"]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return json.loads(done.stdout)


def strokes(medium):
    random = np.random.default_rng(0)
    while True:
        points = random.integers(0, 1024, (4, 2)).tolist()
        tool = {"ink": "draw_spline", "pencil": "draw"}[medium]
        args = {"points": points} if medium == "ink" else {"strokes": [{"points": points}]}
        yield {"tool": tool, "args": args}


def compare(medium, out):
    flags = ["--medium", medium, "--size", "1024", "--max-actions", "300", "--out", out]
    folder, calls = play("start", "figures", *flags)["episode"], strokes(medium)
    play("call", folder, json.dumps([next(calls) for _ in range(EARLIER_ACTIONS)]))
    [resident] = (
        p for p in psutil.process_iter(["cmdline"]) if folder in (p.info["cmdline"] or ())
    )

    def clock():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) + sum(resident.cpu_times()[:2])

    def call(**environment):
        began = clock()
        play("call", folder, json.dumps(next(calls)), **environment)
        return clock() - began

    ours = np.median([call() for _ in range(9)])
    alone = min(call(**{IDLE_VARIABLE: "0"}) for _ in range(2))
    play("discard", folder)
    work = f"`play call` in {medium} at 1024², after {EARLIER_ACTIONS} actions"
    return Comparison(work, "without the resident process", ours, alone, 0.16)


def comparisons():
    with TemporaryDirectory() as out:
        for medium in ("ink", "pencil"):
            yield compare(medium, out)
