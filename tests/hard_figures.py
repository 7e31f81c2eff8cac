"""Tasks of the hard figures suite, and pictures drawn on them."""

from functools import cache
from random import Random

import numpy as np

from impasto.core.suite import Selection
from impasto.media.ink import MEDIUM as INK
from impasto.media.ink.strokes import STROKES
from impasto.suites.figures.frame import Frame
from impasto.suites.figures_hard import SUITE
from impasto.suites.figures_hard.suite import HardFigure


@cache
def hard(family, tier, **selection):
    return next(SUITE.tasks(Selection(where={"family": family, "tier": str(tier)}, **selection)))


def sized(name, medium="ink", **parameters):
    """A task that stays the same when the tiers change. Its name starts with its family."""
    sized_figure = type("SizedFigure", (HardFigure,), {"id": name, "parameters": parameters})
    return sized_figure(name.partition("-")[0], 1, 0).task(Frame((1024, 1024)), medium)


def answer(task):
    return [(stroke["tool"], stroke["args"]) for stroke in task.key.strokes_to_draw()]


def drawn(task, calls):
    canvas = INK.canvas(task)
    for tool, args in calls:
        canvas.apply(STROKES[tool].parse(args))
    return canvas.pixels()


def points_of(call):
    args = call[1]
    return np.array(args.get("points") or [(args["x1"], args["y1"]), (args["x2"], args["y2"])]) @ (
        1,
        1j,
    )


def through(call, points):
    """A stroke like this one, through other points."""
    tool = "draw_spline" if call[0] == "draw_spline" else "draw_polyline"
    style = {name: call[1][name] for name in ("color", "width")}
    return tool, style | {"points": [[z.real, z.imag] for z in map(complex, points)]}


def restyled(calls, **style):
    return [(tool, args | style) for tool, args in calls]


def by_eye(calls, error):
    """The strokes in another order, with every point up to `error` pixels off."""
    random, copies = Random(0), []
    for call in calls:
        points = points_of(call)
        knots = np.arange(0, len(points) + 4, 4 if call[0] == "draw_spline" else 1)
        slips = [error * random.random() ** 0.5 * 1j ** (4 * random.random()) for _ in knots]
        copies.append(through(call, points + np.interp(range(len(points)), knots, slips)))
    return random.sample(copies, len(copies))
