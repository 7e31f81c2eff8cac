"""Zoom: a free, enlarged view of part of the target or the canvas, with rulers.

The view's name holds its region, as in `canvas:100,40,228,168`, so a replay can show it again.
"""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pydantic.json_schema import SkipJsonSchema

from impasto.core.action import Action, RefusalError
from impasto.core.canvas import Canvas, Outcome
from impasto.core.task import Task
from impasto.core.values import Number
from impasto.core.views import View, is_of_target
from impasto.imaging import Pixels, Size
from impasto.imaging.box import PixelBox
from impasto.imaging.rulers import enlarged_with_rulers

SMALLEST_SIDE = 16
_WORDS = {"target": "the target", "canvas": "your canvas"}


class Zoom(Action):
    """Look closely at the rectangle with corners (x1, y1) and (x2, y2). This is free.

    You get an enlarged picture with a grid, and with rulers that give canvas coordinates.
    To read positions to one pixel, choose a rectangle of at most 160 pixels a side.
    """

    tool = "zoom"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = dict.fromkeys(("view", "image", "of"), "picture")

    picture: Literal["target", "canvas", "both"] = "target"
    """Which picture to enlarge. "both" gives the target and then your canvas."""
    x1: Number
    y1: Number
    x2: Number
    y2: Number

    def outcome(self, size: Size) -> Outcome:
        box = PixelBox.on_page(self.x1, self.y1, self.x2, self.y2, size)
        if box.left == box.right or box.top == box.bottom:
            raise RefusalError("The rectangle holds none of the canvas; give two opposite corners.")
        left, right = _widened(box.left, box.right, size[0])
        top, bottom = _widened(box.top, box.bottom, size[1])
        names = ("target", "canvas") if self.picture == "both" else (self.picture,)
        views = tuple(f"{name}:{left},{top},{right},{bottom}" for name in names)
        shown = " and then ".join(_WORDS[name] for name in names)
        return Outcome(
            f"This is {shown}, from ({left}, {top}) to ({right}, {bottom}). "
            "Read coordinates from the rulers. The thin grid is not part of the picture.",
            show=views,
        )


class ZoomCanvas(Zoom):
    """Look closely at the part of your canvas with corners (x1, y1) and (x2, y2). This is free.

    You get an enlarged picture with a grid, and with rulers that give canvas coordinates.
    To read positions to one pixel, choose a rectangle of at most 160 pixels a side.
    """

    picture: SkipJsonSchema[Literal["canvas"]] = "canvas"


def render_with_zoom(view: View, task: Task, canvas: Canvas) -> Pixels:
    """`Medium.render_view` for a medium that offers `Zoom`."""
    name, _, region = view.partition(":")
    pixels = task.target.pixels if is_of_target(view) and task.target else canvas.pixels()
    if not region:
        return pixels
    return enlarged_with_rulers(pixels, PixelBox(*map(int, region.split(","))), name)


def _widened(first: int, last: int, side: int) -> tuple[int, int]:
    """Enough pixels for a ruler."""
    length = min(max(last - first, SMALLEST_SIDE), side)
    first = min(max((first + last - length) // 2, 0), side - length)
    return first, first + length
