"""The baseline in code: a few dozen regions, each brushed in by a function of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from impasto.core.action import Call
from impasto.core.easel import Easel
from impasto.core.target_analysis import Floats
from impasto.imaging import Pixels, Size
from impasto.media.code.baseline.lines import Line, lift_lines
from impasto.media.code.baseline.regions import Region, find_regions
from impasto.templates import fill

VERSION = 1

_SHEET_SIDE = 1000
_PIGMENTS = {
    "Black": (15, 15, 18),
    "Charcoal": (60, 60, 62),
    "Grey": (130, 130, 130),
    "Silver": (190, 192, 195),
    "White": (250, 250, 248),
    "Cream": (238, 226, 195),
    "Sand": (200, 175, 130),
    "Yellow": (240, 210, 50),
    "Ochre": (185, 140, 50),
    "Orange": (235, 130, 40),
    "Red": (200, 45, 35),
    "Rose": (220, 150, 150),
    "Sienna": (140, 75, 40),
    "Umber": (70, 45, 28),
    "Olive": (110, 110, 55),
    "Green": (70, 150, 75),
    "Pine": (35, 70, 50),
    "Teal": (45, 125, 130),
    "Sky": (135, 175, 210),
    "Blue": (50, 85, 170),
    "Navy": (25, 38, 85),
    "Violet": (120, 75, 145),
}
_PLACES = (
    ("TopLeft", "Top", "TopRight"),
    ("Left", "Centre", "Right"),
    ("BottomLeft", "Bottom", "BottomRight"),
)


class Layout(NamedTuple):
    """What there is to paint. The regions and drawings are named as functions."""

    sheet: Size
    ground: NDArray[np.int64]
    regions: dict[str, Region]
    drawings: dict[str, tuple[list[int], list[tuple[float, str]]]]


def calls(easel: Easel) -> Iterator[Call]:
    assert easel.task.target
    yield Call("write_program", {"source": write_program(easel.task.target.pixels)})


def write_program(target: Pixels) -> str:
    return fill(__package__, "painting.js.jinja", **layout_of(target)._asdict()) + "\n"


def layout_of(target: Pixels) -> Layout:
    height, width, _ = target.shape
    scale = _SHEET_SIDE / 4 / max(width, height)
    sheet = 4 * max(4, round(width * scale)), 4 * max(4, round(height * scale))
    half = Image.fromarray(target).resize((sheet[0] // 2, sheet[1] // 2), Image.Resampling.BOX)
    lines, under = lift_lines(np.asarray(half) / 255)

    regions, uses = {}, Counter[str]()
    for region in find_regions(under):
        name = f"paint{_pigment(region.colours.mean(axis=0))}{_place(region.outline, sheet)}"
        uses[name] += 1
        regions[name if uses[name] == 1 else f"{name}{uses[name]}"] = region
    drawings = defaultdict(list)
    for line in lines:
        drawings[f"drawLines{_place(2 * line.points, sheet)}"].append(line)

    # A page left pure white would count as unpainted.
    ground = np.minimum(255 * np.median(under, axis=(0, 1)), 254).astype(int)
    return Layout(sheet, ground, regions, {name: _drawing(each) for name, each in drawings.items()})


def _drawing(lines: list[Line]) -> tuple[list[int], list[tuple[float, str]]]:
    """One ink for some lines, and the width and path of each, in the sheet's units."""
    ink = np.average([line.colour for line in lines], 0, [line.worth for line in lines])
    paths = [
        (round(2 * line.width, 1), " ".join(f"{2 * value:.0f}" for value in line.points.ravel()))
        for line in lines
    ]
    return (255 * ink).astype(int).tolist(), paths


def _pigment(colour: Floats) -> str:
    return min(_PIGMENTS, key=lambda name: ((colour - _PIGMENTS[name]) ** 2).sum())


def _place(points: NDArray[Any], sheet: Size) -> str:
    column, row = (3 * points.mean(axis=0) / sheet).clip(0, 2).astype(int)
    return str(_PLACES[row][column])
