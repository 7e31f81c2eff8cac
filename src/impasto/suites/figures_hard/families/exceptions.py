"""A regular pattern of two motifs, in which a few have one corner out of place."""

from itertools import product

from impasto.suites.figures_hard.drawing import LineDrawing
from impasto.suites.figures_hard.geometry import CENTRE, closed, star_polygon, turn


def exceptions(
    drawing: LineDrawing, side: int, corners: int, odd: int, shift: int, tilt: int
) -> None:
    """Of `side` × `side` motifs, `odd` have a corner moved by `shift`. All lean `tilt` degrees."""
    random, lean = drawing.random, turn(tilt * drawing.random.choice([-1, 1]))
    cell = int(random.uniform(920, 950) / (lean.real + abs(lean.imag)) / side)
    motifs = [star_polygon(random, corners, 0.43 * cell) for _ in range(2)]
    cells = list(product(range(side), repeat=2))
    chosen = random.sample(cells, odd)
    for column, row in cells:
        kind = (column + row) % 2
        outline = motifs[kind].copy()
        if (column, row) in chosen:
            # Only a dent has room to move outwards, and only a tip to move inwards.
            corner = random.randrange(corners)
            outline[corner] *= 1 + (shift if corner % 2 else -shift) / abs(outline[corner])
        middle = cell * complex(column - (side - 1) / 2, row - (side - 1) / 2)
        path = closed(CENTRE + lean * (middle + outline * (-1) ** row))
        drawing.add("motif", drawing.colours[kind], path, width=4 if side < 9 else 3, counted=True)
