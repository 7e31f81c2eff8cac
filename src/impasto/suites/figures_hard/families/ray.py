"""A ray of light that bounces between mirrors."""

import math
from random import Random

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, UnfitDrawingError
from impasto.suites.figures_hard.geometry import (
    CENTRE,
    Path,
    circle,
    gap,
    on_page,
    random_point,
    rectangle,
    snapped,
    turn,
)

MARGIN = 32
CLEARANCE = 14
"""The ray never comes nearer than this to the end of a mirror, so no hit or miss is in doubt."""
LEAD = 64


def ray(drawing: LineDrawing, bounces: int, decoys: int, length: int) -> None:
    """The ray meets `bounces` mirrors of this `length`, and misses `decoys` more."""
    random, (dark, bright, accent) = drawing.random, drawing.colours
    source = snapped(random_point(random, 150))
    lead = snapped(source + LEAD * turn(random.uniform(0, 360)))
    stops, ways = [source], [(lead - source) / abs(lead - source)]
    # Each is a row of points along a mirror, or along a leg of the ray.
    mirrors: list[Path] = []
    legs: list[Path] = []
    failures = 0
    for attempt in range(1, 150 * bounces):
        if len(mirrors) == bounces:
            last = _line(stops[-1], _at_frame(stops[-1], ways[-1]))
            if gap(last, _joined(mirrors[:-1])) > CLEARANCE:
                break
        elif found := _bounce(random, stops[-1], ways[-1], length, mirrors, legs):
            mirror, leg = found
            along = mirror[-1] - mirror[0]
            mirrors, legs, stops = [*mirrors, mirror], [*legs, leg], [*stops, leg[-1]]
            ways.append(along * (ways[-1] / along).conjugate())
            failures = 0
            continue
        if mirrors and (len(mirrors) == bounces or (failures := failures + 1) > 6):
            kept, failures = max(0, len(mirrors) - 1 - (attempt % 3 == 0) - (attempt % 7 == 0)), 0
            del mirrors[kept:], legs[kept:], stops[kept + 1 :], ways[kept + 1 :]
    else:
        raise UnfitDrawingError
    taken = _joined([*mirrors, *legs, last])
    for _ in range(60 * decoys):
        decoy = _mirror(random_point(random, 60), turn(random.uniform(0, 180)), length)
        if on_page(decoy, MARGIN + CLEARANCE) and gap(decoy, taken) > CLEARANCE + 2:
            mirrors, taken = [*mirrors, decoy], _joined([taken, decoy])
            if len(mirrors) == bounces + decoys:
                break
    frame = rectangle(MARGIN * (1 + 1j), 2 * (CENTRE - MARGIN * (1 + 1j)))
    drawing.add("frame", dark, frame, width=3, given=True)
    for mirror in mirrors:
        drawing.add("mirror", dark, mirror[[0, -1]], width=5, given=True)
    drawing.add("source", accent, circle(source, 10), width=3, smooth=True, given=True)
    drawing.add("lead", bright, [source, lead], width=3, given=True)
    drawing.add("ray", bright, [lead, *stops[1:], last[-1]], width=3)
    drawing.facts = {
        "on_grid": "the corners of the frame, the ends of the mirrors, and both ends of the given "
        "part of the ray"
    }


def _bounce(
    random: Random, start: complex, way: complex, length: int, mirrors: list[Path], legs: list[Path]
) -> tuple[Path, Path] | None:
    """A new mirror in the ray's way and the leg that reaches it, if there is room for them."""
    room = abs(_at_frame(start, way) - start) - 40
    if room < 110:
        return None
    middle = start + way * random.uniform(110, min(room, 6 * length))
    mirror = _mirror(middle, way * turn(random.choice([-1, 1]) * random.uniform(35, 75)), length)
    along = mirror[-1] - mirror[0]
    hit = start + way * ((mirror[0] - start) / along).imag / (way / along).imag
    leg = _line(start, hit)
    fits = (
        on_page(mirror, MARGIN + CLEARANCE)
        and gap(leg, mirror[[0, -1]]) > CLEARANCE
        and gap(leg, _joined(mirrors[:-1])) > CLEARANCE
        and gap(mirror, _joined(mirrors + legs)) > CLEARANCE + 4
    )
    return (mirror, leg) if fits else None


def _mirror(middle: complex, way: complex, length: int) -> Path:
    return _line(snapped(middle - way * length / 2), snapped(middle + way * length / 2))


def _line(start: complex, end: complex) -> Path:
    count = 1 + int(abs(end - start) / 8.9)
    return start + (end - start) * (np.arange(count + 1, dtype=complex) / count)


def _joined(paths: list[Path]) -> Path:
    return np.concatenate([np.empty(0, complex), *paths])


def _at_frame(start: complex, way: complex) -> complex:
    axes = ((start - CENTRE).real, way.real), ((start - CENTRE).imag, way.imag)
    half = CENTRE.real - MARGIN
    return start + way * min((half - at * math.copysign(1, by)) / abs(by) for at, by in axes if by)
