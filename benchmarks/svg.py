"""A reward for a document of 50 paths, and the same document drawn by resvg alone."""

import random
import time

import psutil
import resvg

from benchmarks.measure import Comparison
from impasto import training

ROUNDS, SIDE = 60, 256


def document(seed):
    """Large, translucent and overlapping curves, which are harder to draw than most."""
    chance = random.Random(seed)

    def path():
        x, y = chance.randrange(SIDE), chance.randrange(SIDE)
        points = [f"{at + chance.uniform(-60, 60):.1f}" for _ in range(9) for at in (x, y)]
        paint = f'fill="#{chance.randrange(2**24):06x}" opacity=".8"'
        return f'<path d="M{x} {y}C{" ".join(points)}Z" {paint}/>'

    paths = "\n".join(path() for _ in range(50))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}">{paths}</svg>'


def cpu_seconds():
    """With the workers' time."""
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def mean_time(work):
    documents = [document(seed) for seed in range(ROUNDS + 1)]
    work(documents.pop())
    began = cpu_seconds()
    for text in documents:
        work(text)
    return (cpu_seconds() - began) / ROUNDS


def comparisons():
    (row,) = training.prompts(medium="svg", count=1, size=SIDE, seed=0)
    options = resvg.usvg.Options.default()
    ours = mean_time(lambda text: training.reward(completions=[text], task=[row["task"]]))
    alone = mean_time(
        lambda text: resvg.render(resvg.usvg.Tree.from_str(text, options), (1, 0, 0, 0, 1, 0))
    )
    yield Comparison("A reward for 50 SVG paths at 256 px", "resvg alone", ours, alone, 5)
