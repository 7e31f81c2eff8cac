"""The baseline in code: a few dozen regions, each brushed in by a function of its own."""

from collections import Counter
from collections.abc import Iterator

from impasto.agents.baseline.code.regions import Region, find_regions
from impasto.core.action import Call
from impasto.core.easel import Easel
from impasto.imaging import Pixels
from impasto.templates import fill

VERSION = 1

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


def calls(easel: Easel) -> Iterator[Call]:
    assert easel.task.target
    yield Call("write_program", {"source": write_program(easel.task.target.pixels)})


def write_program(target: Pixels) -> str:
    sheet, ground, regions = find_regions(target)
    named, uses = {}, Counter[str]()
    for region in regions:
        name = _name(region, sheet)
        uses[name] += 1
        named[name if uses[name] == 1 else f"{name}{uses[name]}"] = region
    return fill(__package__, "painting.js.jinja", sheet=sheet, ground=ground, regions=named) + "\n"


def _name(region: Region, sheet: tuple[int, int]) -> str:
    colour = region.colours.mean(axis=0)
    pigment = min(_PIGMENTS, key=lambda name: ((colour - _PIGMENTS[name]) ** 2).sum())
    column, row = (3 * region.outline.mean(axis=0) / sheet).clip(0, 2).astype(int)
    return f"paint{pigment}{_PLACES[row][column]}"
