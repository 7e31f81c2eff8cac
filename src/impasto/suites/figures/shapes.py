"""The shapes that figures are made of. Each is one stroke, and can be said exactly in words.

Figures are laid out on a page of 1024 × 1024 units. A bearing is in degrees, clockwise from up.
"""

import math
from dataclasses import dataclass

Point = tuple[float, float]

SIDE = 1024
CENTRE = (512, 512)


@dataclass(frozen=True)
class Words:
    """A phrase whose blanks are lengths, points or lists of points, which scale with the page."""

    phrase: str
    blanks: tuple[float | Point | list[Point], ...] = ()


@dataclass(frozen=True)
class Shape:
    points: list[Point]
    smooth: bool
    words: Words


def polar(centre: Point, distance: float, bearing: float) -> Point:
    angle = math.radians(bearing)
    return centre[0] + distance * math.sin(angle), centre[1] - distance * math.cos(angle)


def turned(point: Point, centre: Point, degrees: float) -> Point:
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    x, y = point[0] - centre[0], point[1] - centre[1]
    return centre[0] + x * cos - y * sin, centre[1] + x * sin + y * cos


def towards(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def rounded(value: float, digits: int = 0) -> float:
    """A half goes up, even if it came from a sine that is off in its last bit on this machine."""
    scale: int = 10**digits
    return math.floor(value * scale + 0.500001) / scale


def line(*points: Point) -> Shape:
    whole = [_whole(point) for point in points]
    if len(whole) == 2:
        return Shape(whole, False, Words("a straight line from {} to {}", tuple(whole)))
    return Shape(whole, False, Words("straight lines through {}", (whole,)))


def polygon(*corners: Point) -> Shape:
    whole = [_whole(corner) for corner in corners]
    return Shape([*whole, whole[0]], False, Words("a polygon with the corners {}", (whole,)))


def curve(*points: Point) -> Shape:
    whole = [_whole(point) for point in points]
    return Shape(whole, True, Words("a smooth curve through {}", (whole,)))


def loop(*points: Point) -> Shape:
    whole = [_whole(point) for point in points]
    return Shape([*whole, whole[0]], True, Words("a smooth closed curve through {}", (whole,)))


def rectangle(centre: Point, width: float, height: float) -> Shape:
    (x, y), dx, dy = _whole(centre), rounded(width / 2), rounded(height / 2)
    corners = [(x - dx, y - dy), (x + dx, y - dy), (x + dx, y + dy), (x - dx, y + dy)]
    words = Words(
        "an upright rectangle {} wide and {} high, centred on {}", (2 * dx, 2 * dy, (x, y))
    )
    return Shape([*corners, corners[0]], False, words)


def circle(centre: Point, radius: float) -> Shape:
    centre, radius = _whole(centre), rounded(radius)
    count = 8 if radius < 40 else 12 if radius < 160 else 16
    points = [polar(centre, radius, 360 * k / count) for k in range(count)]
    words = Words("a circle of radius {}, centred on {}", (radius, centre))
    return Shape([*points, points[0]], True, words)


def ellipse(centre: Point, width: float, height: float) -> Shape:
    (x, y), dx, dy = _whole(centre), rounded(width / 2), rounded(height / 2)
    ring = (polar((0, 0), 1, 22.5 * k) for k in range(16))
    points = [(x + dx * u, y + dy * v) for u, v in ring]
    words = Words("an upright ellipse {} wide and {} high, centred on {}", (2 * dx, 2 * dy, (x, y)))
    return Shape([*points, points[0]], True, words)


def arc(centre: Point, radius: float, start: int, end: int) -> Shape:
    """Clockwise from one bearing to a greater one."""
    centre, radius = _whole(centre), rounded(radius)
    steps = max(4, math.ceil((end - start) / 20))
    points = [polar(centre, radius, start + (end - start) * k / steps) for k in range(steps + 1)]
    phrase = (
        f"an arc of radius {{}} about {{}}, clockwise from bearing {start % 360}° to {end % 360}°"
    )
    return Shape(points, True, Words(phrase, (radius, centre)))


def regular(centre: Point, radius: float, sides: int, bearing: int = 0) -> Shape:
    centre, radius = _whole(centre), rounded(radius)
    corners = [polar(centre, radius, bearing + 360 * k / sides) for k in range(sides)]
    phrase = f"a regular polygon of {sides} sides, centred on {{}}, with a corner at {{}}"
    return Shape([*corners, corners[0]], False, Words(phrase, (centre, corners[0])))


def star(centre: Point, radius: float, waist: float, tips: int, bearing: int = 0) -> Shape:
    centre, radii = _whole(centre), (rounded(radius), rounded(waist))
    corners = [polar(centre, radii[k % 2], bearing + 180 * k / tips) for k in range(2 * tips)]
    phrase = (
        f"the outline of a regular star of {tips} points, centred on {{}}, "
        "with a tip at {} and its inner corners {} from the centre"
    )
    return Shape([*corners, corners[0]], False, Words(phrase, (centre, corners[0], radii[1])))


def spiral(centre: Point, radius: float, quarter_turns: int, bearing: int = 0) -> Shape:
    """It unwinds clockwise from its centre, and ends at `radius` and `bearing`."""
    centre, radius, steps = _whole(centre), rounded(radius), 3 * quarter_turns
    points = [
        polar(centre, radius * k / steps, bearing - 30 * (steps - k)) for k in range(steps + 1)
    ]
    phrase = (
        f"an evenly spaced spiral that unwinds clockwise from {{}} "
        f"and ends at {{}} after {quarter_turns / 4:g} turns"
    )
    return Shape(points, True, Words(phrase, (centre, points[-1])))


def wave(start: Point, width: float, amplitude: float, cycles: int) -> Shape:
    (x, y), width, amplitude, steps = _whole(start), rounded(width), rounded(amplitude), 8 * cycles
    points = [
        (x + width * k / steps, y - amplitude * math.sin(math.pi * k / 4)) for k in range(steps + 1)
    ]
    phrase = f"a sine wave of {cycles} cycles and amplitude {{}} from {{}} to {{}}, rising first"
    return Shape(points, True, Words(phrase, (amplitude, (x, y), (x + width, y))))


def leaf(base: Point, tip: Point, width: float) -> Shape:
    """Two circular arcs that meet at both ends."""
    base, tip, width = _whole(base), _whole(tip), rounded(width)
    length = math.dist(base, tip)
    half_angle = 2 * math.atan(width / length)
    radius, steps = length / 2 / math.sin(half_angle), 8 if length < 150 else 14
    ux, uy = (tip[0] - base[0]) / length, (tip[1] - base[1]) / length
    (x, y), points = towards(base, tip, 0.5), []
    for side in (1, -1):
        for k in range(steps):
            angle = half_angle * (2 * k / steps - 1)
            along = side * radius * math.sin(angle)
            across = side * radius * (math.cos(angle) - math.cos(half_angle))
            points.append((x + along * ux - across * uy, y + along * uy + across * ux))
    phrase = "two circular arcs from {} to {} that bulge equally to either side, {} apart at most"
    return Shape([*points, points[0]], False, Words(phrase, (base, tip, width)))


def _whole(point: Point) -> Point:
    return rounded(point[0]), rounded(point[1])
