"""A hundred or more short strokes that roughly follow a current."""

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import Warp, gap, on_page, random_point, turn

CLEARANCE = 17


def strokes(drawing: LineDrawing, count: int, length: int, bend: int) -> None:
    """There are `count` strokes of about this `length`. Each turns by up to `bend` degrees."""
    random, taken = drawing.random, np.empty(0, complex)
    current, eye = Warp(random, 1.2, 900), random_point(random, 330)
    along = np.linspace(-0.5, 0.5, 7)
    for _ in range(40 * count):
        middle = random_point(random, 40)
        if abs(taken - middle).min(initial=np.inf) < 1.3 * CLEARANCE:
            continue
        flow = 1j * (current(np.array([middle]))[0] - eye) * turn(random.uniform(-16, 16))
        headings = flow / abs(flow) * np.exp(1j * np.radians(random.uniform(-bend, bend)) * along)
        path = headings.cumsum() * length * random.uniform(0.6, 1.3) / 6
        path += middle - path[3]
        if on_page(path, 30) and gap(path, taken[abs(taken - middle) < 2 * length]) > CLEARANCE:
            taken = np.concatenate([taken, path])
            colour = drawing.colours[int(abs(middle - eye) / 190 + random.uniform(0, 1.3)) % 3]
            drawing.add(
                "stroke", colour, path if bend else path[[0, -1]], smooth=bool(bend), counted=True
            )
            if len(drawing.wanted) == count:
                break
    require(len(drawing.wanted) == count)
