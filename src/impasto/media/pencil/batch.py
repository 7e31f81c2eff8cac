"""A batch of marks: read, held to its limits, and flattened into polylines."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from impasto.core.action import RefusalError
from impasto.imaging import Size
from impasto.media.ink.curves import flatten_beziers, spline_beziers
from impasto.media.pencil.kernel import DOTS, OPEN, OUTLINE, Floats
from impasto.media.pencil.marks import PencilMark, Style, read_mark
from impasto.media.pencil.options import PencilOptions
from impasto.media.pencil.polylines import Polylines, hold, hold_length, length_on_page
from impasto.media.pencil.spelling import Coordinates

MAX_EXPLAINED = 8

_FORMS = {"dot": DOTS, "rectangle": OUTLINE, "ellipse": OUTLINE, "polygon": OUTLINE}
_COARSENESS = 4
"""Grain hides what ink would show, so curves are flattened this many times more coarsely."""
_CURVES_IN_A_PIECE = 16
_SHORT_PIECE = 64
_BULGE = 0.5519
_QUARTER = np.array([(1, 0), (1, _BULGE), (_BULGE, 1), (0, 1)])
_TURNED = _QUARTER[:, ::-1] * (-1, 1)
_CIRCLE = np.array([_QUARTER, _TURNED, -_QUARTER, -_TURNED])


class Batch:
    """Raises `RefusalError` if it is over a limit, or if none of its marks is valid."""

    def __init__(self, given: list[Any], style: Style, options: PencilOptions, size: Size) -> None:
        if not given:
            raise RefusalError("`marks` is empty; give at least one mark.")
        hold(len(given), options.max_marks, "marks")
        self._marks: dict[int, PencilMark] = {}
        self._problems: dict[int, str] = {}
        points = 0
        for index, each in enumerate(given):
            try:
                mark = self._marks[index] = read_mark(each, style, options.max_width)
            except ValueError as problem:
                self._problems[index] = str(problem)
            else:
                points += len(mark.coordinates) // 2
        if not self._marks:
            raise RefusalError(f"No mark was valid. {self._explain()}")
        hold(points, options.max_points, "points")

        coordinates: Coordinates = []
        styles: list[float] = []
        ends, curved = [0], 0.0
        for kind, path, color, width, pressure in self._marks.values():
            if kind in ("curve", "ellipse"):
                for piece in _flattened(kind, path):
                    # Huge curves flatten to millions of points, so they are measured as they come.
                    if len(piece) > _SHORT_PIECE:
                        curved += length_on_page(np.hypot(*np.diff(piece, axis=0).T), size)
                        hold_length(math.floor(curved), options.max_length)
                    coordinates += piece.ravel().tolist()
            else:
                coordinates += _polyline(kind, path)
            ends.append(len(coordinates) // 2)
            styles += color
            styles += width, pressure, _FORMS.get(kind, OPEN)
        self.marks = Polylines.of(coordinates, ends, styles)
        hold(round(length_on_page(self.marks.steps, size)), options.max_length, "pixels of length")

    def report(self, landed: list[bool]) -> str:
        """Say what was drawn, given which of the valid marks touched the paper."""
        outcomes = list(zip(self._marks.items(), landed, strict=True))
        drawn = Counter(mark.kind for (_, mark), hit in outcomes if hit)
        missed = [index for (index, _), hit in outcomes if not hit]
        total = len(self._marks) + len(self._problems)
        share = "" if drawn.total() == total else f"{drawn.total()} of "
        kinds = ", ".join(counted(number, kind) for kind, number in drawn.items())
        sentences = [f"Drew {share}{counted(total, 'mark')}{': ' if kinds else ''}{kinds}."]
        if missed:
            sentences.append(f"Off the page or without pressure: {_indices(missed)}.")
        if self._problems:
            sentences.append(self._explain())
        return " ".join(sentences)

    def _explain(self) -> str:
        problems = list(self._problems.items())
        sentences = [f"Skipped marks[{index}]: {why}" for index, why in problems[:MAX_EXPLAINED]]
        if rest := [index for index, _ in problems[MAX_EXPLAINED:]]:
            sentences.append(f"Also skipped as invalid: {_indices(rest)}.")
        return " ".join(sentences)


def _polyline(kind: str, given: Coordinates) -> Coordinates:
    match kind:
        case "polygon":
            return given + given[:2]
        case "rectangle":
            left, right = sorted(given[::2])
            top, bottom = sorted(given[1::2])
            return [left, top, right, top, right, bottom, left, bottom, left, top]
    return given


def _flattened(kind: str, given: Coordinates) -> Iterator[Floats]:
    """A curve or an ellipse as the consecutive pieces of one polyline."""
    if kind == "ellipse":
        x1, y1, x2, y2 = (number / (2 * _COARSENESS) for number in given)
        curves = _CIRCLE * (abs(x2 - x1), abs(y2 - y1)) + (x1 + x2, y1 + y2)
    else:
        curves = spline_beziers(np.array(given, np.float64).reshape(-1, 2) / _COARSENESS)
    for at in range(0, len(curves), _CURVES_IN_A_PIECE):
        path = flatten_beziers(curves[at : at + _CURVES_IN_A_PIECE]) * _COARSENESS
        yield path[1:] if at else path


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _indices(indices: list[int]) -> str:
    """Such as `marks[1, 4-9]`."""
    runs: list[list[int]] = []
    for index in indices:
        if runs and runs[-1][-1] == index - 1:
            runs[-1][1:] = [index]
        else:
            runs.append([index])
    return f"marks[{', '.join('-'.join(map(str, run)) for run in runs)}]"
