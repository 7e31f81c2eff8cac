"""Ink strokes, turns and undo."""

import io
import random
import tempfile
from functools import partial
from itertools import pairwise

import numpy as np
import skia
from PIL import Image

from benchmarks.measure import Comparison, side_by_side
from impasto import Easel, Task
from impasto.media.ink.strokes import STROKES

SIDE, BATCH = 1024, 200


def task():
    return Task.from_prompt("a benchmark", size=SIDE, max_actions=10**6)


def random_calls(tool, count):
    chance = random.Random(0)

    def anywhere():
        return round(chance.uniform(0, SIDE), 1)

    names = {"draw_line": "x1 y1 x2 y2", "draw_curve": "x1 y1 cx1 cy1 cx2 cy2 x2 y2"}
    if tool in names:
        return [{name: anywhere() for name in names[tool].split()} for _ in range(count)]
    return [{"points": [[anywhere(), anywhere()] for _ in range(8)]} for _ in range(count)]


def skia_path(tool, args):
    path = skia.Path()
    if tool == "draw_spline":
        points = [args["points"][0], *args["points"], args["points"][-1]]
        path.moveTo(*points[0])
        for a, b, c, d in zip(points, points[1:], points[2:], points[3:], strict=False):
            leaving = [b[k] + (c[k] - a[k]) / 6 for k in (0, 1)]
            arriving = [c[k] - (d[k] - b[k]) / 6 for k in (0, 1)]
            path.cubicTo(*leaving, *arriving, *c)
    else:
        x, y, *rest = args.values()
        (path.moveTo(x, y).lineTo if tool == "draw_line" else path.moveTo(x, y).cubicTo)(*rest)
    return path


def with_skia(canvas, tool, calls):
    paint = skia.Paint(AntiAlias=True, Style=skia.Paint.kStroke_Style, StrokeWidth=2)
    paint.setStrokeCap(skia.Paint.kRound_Cap)
    paint.setStrokeJoin(skia.Paint.kRound_Join)
    for args in calls:
        canvas.drawPath(skia_path(tool, args), paint)


def with_distance_field(path):
    """The whole canvas for every segment, of at most 20."""
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    distance = np.full((SIDE, SIDE), np.inf, np.float32)
    corners = path[np.unique(np.linspace(0, len(path) - 1, 21).astype(int))].tolist()
    for (x0, y0), (x1, y1) in pairwise(corners):
        dx, dy = x1 - x0, y1 - y0
        t = np.clip(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0, 1)
        distance = np.minimum(distance, np.hypot(x - x0 - t * dx, y - y0 - t * dy))
    return np.full((SIDE, SIDE, 3), 255, np.float32) * np.clip(distance - 0.5, 0, 1)[..., None]


def draw(easel, tool, calls):
    for args in calls:
        easel.call(tool, args)


def strokes():
    surface = skia.Surface(SIDE, SIDE)
    for name, goal in [("line", 1.5), ("curve", 2), ("spline", 2)]:
        tool = f"draw_{name}"
        calls = random_calls(tool, BATCH)
        ours = partial(draw, Easel(task()), tool, calls)
        mine, theirs = side_by_side(ours, partial(with_skia, surface.getCanvas(), tool, calls))
        yield Comparison(f"Ink {name}", "skia-python", mine / BATCH, theirs / BATCH, goal)
        field = partial(with_distance_field, STROKES[tool].parse(calls[0]).path())
        mine, theirs = side_by_side(ours, field, rounds=3)
        yield Comparison(f"Ink {name}", "NumPy distance field", mine / BATCH, theirs, 0.01)


def whole_turn():
    calls = random_calls("draw_curve", 100)
    with tempfile.TemporaryDirectory() as folder, Easel(task(), folder) as easel:
        draw(easel, "draw_curve", calls)
        times = side_by_side(
            lambda: (easel.call("draw_curve", calls[0]), easel.png()),
            lambda: Image.fromarray(easel.pixels()).save(io.BytesIO(), "PNG"),
        )
    return Comparison("Whole ink turn: call, journal, PNG", "Pillow's PNG save", *times, 0.2)


def undo():
    def draw_and_undo(easel, calls):
        for args in calls:
            easel.call("draw_line", args)
            easel.call("undo")

    easels = Easel(task()), Easel(task())
    draw(easels[0], "draw_line", random_calls("draw_line", 2000))
    draw(easels[1], "draw_line", random_calls("draw_line", 10))
    calls = random_calls("draw_line", BATCH)
    late, early = side_by_side(*(partial(draw_and_undo, easel, calls) for easel in easels))
    return Comparison(
        "A stroke and its undo, after 2,000", "after 10", late / BATCH, early / BATCH, 1.5
    )


def comparisons():
    yield from strokes()
    yield whole_turn()
    yield undo()
