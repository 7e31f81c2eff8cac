"""What several puzzles draw."""

from collections import defaultdict
from collections.abc import Iterable

from impasto.suites.figures_hard.drawing import LineDrawing
from impasto.suites.figures_hard.geometry import circle

PALE = "#a9b1bc"
PEN = 5
"""The width of an answer's lines."""


def add_dot(drawing: LineDrawing, centre: complex, radius: float, colour: str) -> None:
    ring = circle(centre, 0.45 * radius)
    drawing.add("dot", colour, ring, width=1.1 * radius, smooth=True, given=True)


def joined(segments: Iterable[tuple[complex, complex]]) -> list[list[complex]]:
    """The segments as long paths, with a point only at each bend. Their ends are whole numbers."""
    ahead = defaultdict(list)
    for start, end in segments:
        ahead[start].append(end)
        ahead[end].append(start)
    paths = []
    for start in sorted(ahead, key=lambda z: (len(ahead[z]) % 2 == 0, z.imag, z.real)):
        while ahead[start]:
            path = [start]
            while ahead[here := path[-1]]:
                ahead[there := ahead[here].pop()].remove(here)
                if len(path) > 1 and ((there - here) * (here - path[-2]).conjugate()).imag == 0:
                    path.pop()
                path.append(there)
            paths.append(path)
    return paths
