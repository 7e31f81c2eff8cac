"""The next terms of a series of shapes that turns and shrinks about a point."""

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import (
    closed,
    on_page,
    random_point,
    snapped,
    star_polygon,
    turn,
)

LAST_SIZE = 0.38
"""Of the last term, as a share of the first."""


def series(drawing: LineDrawing, terms: int, corners: int, radius: int, speeding: int) -> None:
    """Add `terms` outlines. With `speeding`, the turn changes at every step."""
    random, (dark, bright, _) = drawing.random, drawing.colours
    shown = 4 if speeding else 3
    steps = np.arange(shown + terms)
    sizes = (round(100 * LAST_SIZE ** (1 / steps[-1]) + random.uniform(0, 1.5)) / 100) ** steps
    centre = snapped(random_point(random, 470))
    arm = (485 - radius) * turn(random.uniform(0, 360))
    for _ in range(100):
        angle, growth = random.randint(24, 110), speeding * random.choice([-3, -2, -1, 1, 2, 3])
        angles = random.choice([-1, 1]) * (angle * steps + growth * steps * (steps - 1) / 2)
        factors = sizes * np.exp(1j * np.radians(angles))
        room = abs(arm * (factors[:, None] - factors)) - radius * (sizes[:, None] + sizes)
        if (apart := room[np.triu_indices(len(steps), 1)].min() > 4) and angle % 15:
            break
    require(apart)
    first = closed([snapped(arm + z) for z in star_polygon(random, corners, radius)])
    require(on_page(centre + np.outer(factors, first), 20))
    for step, factor in enumerate(factors):
        given = step < shown
        colour = dark if given else bright
        drawing.add("term", colour, centre + factor * first, given=given, counted=True)
    drawing.facts = {
        "shown": shown,
        "terms": terms,
        "speeding": speeding,
        "on_grid": "the fixed point and the corners of the largest shape",
    }
