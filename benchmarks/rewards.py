"""Training rewards at 256 px, with the CPU time of the engines' processes included."""

import gc
import json
import os
import time
import zlib
from itertools import count, cycle, islice
from pathlib import Path
from random import Random

import psutil

from benchmarks.measure import Comparison, side_by_side
from impasto import training
from impasto.core.medium import find_medium
from impasto.training.parts import CPU_SECONDS
from impasto.training.task_names import TaskName

TASKS = 60
"""Every family of figures in every tier."""
GROUP = 8
REFERENCE = "zlib on 64 kB"
REFERENCE_SECONDS = 0.0068
"""The goals are rewards for each CPU second of a core on which the reference takes this long."""
SMALL_PROGRAM = Path(__file__).with_name("small_program.js")
SMALL_DOCUMENT = Path(__file__).with_name("small_document.svg")
_TEXT = bytes(Random(0).choices(b"abcdefgh", k=2**16))


def cpu_seconds():
    children = psutil.Process().children(recursive=True)
    own = time.process_time() + sum(os.times()[2:4])
    return own + sum(sum(child.cpu_times()[:4]) for child in children)


def megabytes():
    gc.collect()
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(process.memory_info().rss for process in processes) / 1e6


def names(medium, tasks=TASKS, **settings):
    return [row["task"] for row in training.prompts(medium, tasks, **settings)]


def unsteady_copies(tasks):
    """Each task with the calls of `oracle:noisy`, one call for each stroke."""
    pairs = []
    for name in tasks:
        task = TaskName.parse(name).task()
        calls = find_medium(task.medium).oracle(task, noisy=True)
        pairs.append((name, "\n".join(json.dumps(call._asdict()) for call in calls)))
    return pairs


def score(pairs):
    tasks, texts = zip(*pairs, strict=True)
    return training.reward_parts(texts, tasks, workers=1)


def timed(work, batches, each_second):
    """`batches` gives the same number of rewards each time."""
    batches = list(islice(batches, 5))
    left = iter(batches)

    def rewards():
        assert all(parts["stage"] == "valid" for parts in score(next(left)))

    def reference():
        for _ in range(20):
            zlib.compress(_TEXT)

    ours, theirs = side_by_side(rewards, reference, rounds=4, clock=cpu_seconds)
    goal = float(f"{1 / each_second / REFERENCE_SECONDS:.3g}")
    return Comparison(f"A reward: {work}", REFERENCE, ours / len(batches[0]), theirs / 20, goal)


def strokes():
    for medium, goal in ("ink", 1000), ("pencil", 150):
        yield timed(medium, cycle([unsteady_copies(names(medium)) * 4]), goal)
    fresh = (unsteady_copies(names("ink", seed=seed)) * GROUP for seed in count(1))
    yield timed(f"ink, a new task for every {GROUP}", fresh, 250)


def programs():
    small = SMALL_PROGRAM.read_text()
    yield timed("a small program", cycle([[(name, small) for name in names("code", 30)]]), 50)
    document = SMALL_DOCUMENT.read_text()
    yield timed("a small SVG", cycle([[(name, document) for name in names("svg", 30)]]), 50)
    if shared := os.environ.get("IMPASTO_SHARED"):
        picture = Path(shared, "paintings", "great-wave.jpg")
        [name] = names("code", pictures=picture, include_evaluation=True)
        source = Path(shared, "programs", "great-wave.js").read_text()
        yield timed("great-wave.js", cycle([[(name, source)]]), 1)
    began = cpu_seconds()
    assert score([(names("code", 1)[0], "while (true) {}")])[0]["stage"] == "failed"
    yield Comparison(
        "A reward: an endless loop", "Its limit", cpu_seconds() - began, CPU_SECONDS, 1.25
    )


def memory():
    """Every task is new, as in training, and one reward in a hundred is for a program."""
    call = json.dumps({"tool": "draw_circle", "args": {"cx": 128, "cy": 128, "radius": 80}})
    program = "ctx.fillRect(20, 20, 90, 90)"
    for seed in range(100):
        work = [(name, call) for name in names("ink", 30, seed=seed)] * 33
        score(work + [(names("code", 1, seed=seed)[0], f"{program} // {k}") for k in range(10)])
        if seed == 9:
            early = megabytes()
    return Comparison("Memory after 100,000 rewards", "after 10,000", megabytes(), early, 1.1, "MB")


def comparisons():
    yield from strokes()
    yield from programs()
    yield memory()
