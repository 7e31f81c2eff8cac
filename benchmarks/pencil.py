"""Pencil marks through the easel, beside Skia's plain strokes of the same paths."""

import tracemalloc

import numpy as np
import skia

import impasto
from benchmarks.measure import Comparison, side_by_side

SIDE = 1024
BATCH = 1_000


def batches(count, points, step):
    """Random walks in random colours, with tips of 2 to 8 px."""
    rng = np.random.default_rng(0)
    for _ in range(count // BATCH):
        walks = rng.normal(0, step, (BATCH, points, 2)).cumsum(axis=1)
        paths = (rng.uniform(0, SIDE, (BATCH, 1, 2)) + walks).round(1).tolist()
        yield [
            {
                "type": "stroke",
                "points": path,
                "color": f"#{rng.integers(2**24):06x}",
                "width": int(rng.integers(2, 9)),
                "pressure": round(rng.uniform(0.2, 1), 2),
            }
            for path in paths
        ]


def with_pencil(work):
    easel = impasto.Easel(impasto.Task.from_prompt("marks", "pencil", size=SIDE))
    for marks in work:
        reply = easel.call("draw", {"marks": marks})
        assert not reply.error, reply.error
    return easel.pixels()


def with_skia(work):
    surface = skia.Surface(SIDE, SIDE)
    canvas = surface.getCanvas()
    canvas.clear(skia.ColorWHITE)
    paint = skia.Paint(AntiAlias=True, Style=skia.Paint.kStroke_Style)
    for marks in work:
        for mark in marks:
            first, *rest = mark["points"]
            path = skia.Path()
            path.moveTo(*first)
            for point in rest:
                path.lineTo(*point)
            paint.setColor(0xFF000000 | int(mark["color"][1:], 16))
            paint.setStrokeWidth(mark["width"])
            canvas.drawPath(path, paint)
    return surface.toarray()


def peak_megabytes(work):
    tracemalloc.start()
    with_pencil(work)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def against_skia(what, work):
    times = side_by_side(lambda: with_pencil(work), lambda: with_skia(work), rounds=5)
    return Comparison(f"10,000 pencil {what}", "skia-python, plain strokes", *times, goal=3)


def comparisons():
    few = list(batches(10_000, points=6, step=15))
    yield against_skia("strokes of 6 points", few)
    yield against_skia("lines", list(batches(10_000, points=2, step=60)))
    many = few * 10
    times = side_by_side(lambda: with_pencil(many), lambda: with_pencil(few), rounds=2)
    yield Comparison("100,000 pencil strokes", "10,000", *times, goal=12)
    peaks = peak_megabytes(many), peak_megabytes(few)
    yield Comparison("100,000 pencil strokes, peak memory", "10,000", *peaks, goal=1.1, unit="MB")
