"""Fitting a figure to a canvas: as ink calls, as words and as a picture."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.imaging import Pixels, Size
from impasto.imaging.picture import Picture
from impasto.media.ink import MEDIUM as INK
from impasto.media.ink.strokes import STROKES
from impasto.suites.figures.shapes import SIDE, Point, Shape, Words, rounded
from impasto.suites.figures.sketch import Piece

InkCall = dict[str, Any]

MIN_SIDE = 64
MASK_MARGIN = 24
_STROKE_MEDIA = ("ink", "pencil")


class Frame:
    """The largest square in the middle of a canvas."""

    def __init__(self, size: Size) -> None:
        if min(size) < MIN_SIDE:
            raise InputError(
                f"A figure does not fit a canvas of {size[0]}x{size[1]}: "
                f"each side must be at least {MIN_SIDE} px."
            )
        self.size = size
        self._scale = min(size) / SIDE
        self._left, self._top = ((side - min(size)) / 2 for side in size)

    def length(self, units: float) -> float:
        return rounded(units * self._scale, 1)

    def point(self, point: Point) -> list[float]:
        x, y = self._left + point[0] * self._scale, self._top + point[1] * self._scale
        return [rounded(x, 1), rounded(y, 1)]

    def width(self, piece: Piece) -> float:
        return max(self.length(piece.width), 1.0)

    def say(self, words: Words) -> str:
        return words.phrase.format(*map(self._said, words.blanks))

    def calls(self, piece: Piece) -> list[InkCall]:
        style = {"color": piece.colour, "width": self.width(piece)}
        return [self._call(shape, style) for shape in piece.shapes]

    def picture(self, calls: Sequence[InkCall]) -> Picture:
        digest = digest_of([INK.version, self.size, calls])
        return Picture(digest, self.size, partial(_render, self.size, calls))

    def mask(self, calls: Sequence[InkCall]) -> Picture:
        """White on and around the strokes."""
        style = {"color": "black", "width": self.length(2 * MASK_MARGIN)}
        broad = self.picture([call | {"args": call["args"] | style} for call in calls])
        return Picture(digest_of(["mask", broad.digest]), self.size, partial(_negative, broad))

    def _call(self, shape: Shape, style: dict[str, Any]) -> InkCall:
        points = [self.point(point) for point in shape.points]
        if len(points) == 2:
            (x1, y1), (x2, y2) = points
            return {"tool": "draw_line", "args": {"x1": x1, "y1": y1, "x2": x2, "y2": y2} | style}
        tool = "draw_spline" if shape.smooth else "draw_polyline"
        return {"tool": tool, "args": {"points": points} | style}

    def _said(self, blank: float | Point | list[Point]) -> str:
        if isinstance(blank, list):
            return ", ".join(map(self._said, blank))
        if isinstance(blank, tuple):
            return "({:g}, {:g})".format(*self.point(blank))
        return f"{self.length(blank):g}"


def budget_in(medium: str, strokes: int) -> int | None:
    """Twice the need and ten more, rounded up to tens. Other media keep their default."""
    return 10 * math.ceil(strokes / 5 + 1) if medium in _STROKE_MEDIA else None


def _render(size: Size, calls: Sequence[InkCall]) -> Pixels:
    canvas = INK.canvas(Task(id="figure", medium="ink", size=size, options={"max_width": 256}))
    for call in calls:
        canvas.apply(STROKES[call["tool"]].parse(call["args"]))
    return canvas.pixels()


def _negative(picture: Picture) -> Pixels:
    return 255 - picture.load()
