"""The marks that a render recorded, canvas by canvas, and where each canvas is on the page."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from impasto.imaging import Size
from impasto.snapshots.marks import Marks, Matrix, Surface

_COLUMNS = 10
_MAX_DEPTH = 3
_MAX_SURFACES = 1_000
"""Those with the most marks are kept."""


def read_surfaces(summary: dict[str, Any], rows: bytes, size: Size) -> tuple[Surface, ...]:
    table = np.frombuffer(rows, np.float32).reshape(-1, _COLUMNS)
    surfaces, page = summary["surfaces"], summary["page"]

    def placements(number: int, depth: int) -> Iterator[Matrix]:
        if number == page:
            yield np.diag([*np.divide(size, np.maximum(surfaces[page]["size"], 1)), 1])
        elif depth < _MAX_DEPTH:
            for copy in surfaces[number]["copies"]:
                # JSON has no infinity, so a matrix that overflowed holds None.
                if copy["onto"] != number and None not in copy["matrix"]:
                    step = np.vstack([np.reshape(copy["matrix"], (3, 2)).T, [0, 0, 1]])
                    yield from (rest @ step for rest in placements(copy["onto"], depth + 1))

    order = np.argsort(table[:, 0], kind="stable")
    numbers, starts, counts = np.unique(table[order, 0], return_index=True, return_counts=True)
    found = []
    for kept in np.sort(np.argsort(-counts, kind="stable")[:_MAX_SURFACES]):
        number, own = int(numbers[kept]), table[order[starts[kept] : starts[kept] + counts[kept]]]
        marks = Marks(own[:, 1].astype(np.uint8), own[:, 2:6], own[:, 6:])
        largest = max(placements(number, 0), key=lambda m: abs(np.linalg.det(m)), default=None)
        found.append(Surface(marks, tuple(surfaces[number]["size"]), largest))
    return tuple(found)
