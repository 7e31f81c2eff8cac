"""The images of shapes in an oblique mirror."""

import numpy as np

from impasto.suites.figures.palette import SLATE
from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import (
    CENTRE,
    Ripple,
    closed,
    corners_cut,
    on_page,
    random_point,
    resampled,
    snapped,
    star_polygon,
    turn,
)


def reflection(
    drawing: LineDrawing, shapes: int, corners: int, radius: int, curved: int, ripple: float
) -> None:
    """There are `shapes` outlines of this `radius`. In `curved` of them the corners are round,
    and the outline wavers by about `ripple` pixels.
    """
    random = drawing.random
    way = turn(random.choice([-1, 1]) * (random.uniform(17, 38) + random.choice([0, 35])))
    way *= 480 / max(abs(way.real), abs(way.imag))
    first, last = (snapped(CENTRE + sign * way + random.uniform(-16, 16)) for sign in (-1, 1))
    drawing.add("mirror", SLATE, [first, last], width=3, given=True)
    taken = np.empty(0, complex)
    for _ in range(150 * shapes):
        middle = random_point(random, radius + 20)
        image = first + (last - first) * ((middle - first) / (last - first)).conjugate()
        room = abs(np.append(taken, image) - middle).min()
        if room < 2 * radius + 10 or not on_page(image, radius + 20):
            continue
        taken, index = np.append(taken, [middle, image]), len(drawing.wanted)
        path = closed([snapped(middle + z) for z in star_polygon(random, corners, radius)])
        if smooth := index < curved:
            path = resampled(corners_cut(middle + 1.12 * (path - middle)), 7)
            path = Ripple(random, ripple)(path) if ripple else path
        mirrored = first + (last - first) * ((path - first) / (last - first)).conjugate()
        drawing.add("shape", drawing.colours[index % 3], path, smooth=smooth, given=True)
        drawing.add("image", drawing.colours[index % 3], mirrored, smooth=smooth)
        if len(drawing.wanted) == shapes:
            break
    require(len(drawing.wanted) == shapes)
    drawing.facts = {"shapes": shapes, "on_grid": "the ends of the mirror and any sharp corners"}
