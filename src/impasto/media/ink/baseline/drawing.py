"""Pen and wash: sharing a budget between a toned ground, washes, shading and lines."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from impasto.core.action import Call
from impasto.core.easel import Easel
from impasto.core.target_analysis import Floats, TargetAnalysis, blur, lightness, main_colours
from impasto.media.ink.baseline.contours import contours
from impasto.media.ink.baseline.pen import Pen, PlannedStroke
from impasto.media.ink.baseline.shading import Nib, Shader, ShadingInk, with_strokes
from impasto.media.ink.baseline.tracing import is_line_art, traced

FULL_BUDGET = 200
"""With fewer strokes than this the pen grows bolder, and with more it grows finer."""


def draw(easel: Easel) -> Iterator[Call]:
    analysis = TargetAnalysis(easel)
    if analysis.missing.any():
        pen, budget = Pen(easel.task, analysis), easel.actions_left
        if is_line_art(analysis.target):
            strokes = traced(analysis, pen, budget)
        else:
            strokes = _Drawing(analysis, pen, budget).strokes()
        yield from map(pen.call, strokes[:budget])


class _Drawing:
    """Ink is opaque, so all is planned first, and laid from the palest to the darkest."""

    def __init__(self, analysis: TargetAnalysis, pen: Pen, budget: int) -> None:
        self._analysis, self._pen, self._budget = analysis, pen, budget
        boldness = max(FULL_BUDGET / budget, 0.4) ** 0.4
        self._unit = max(analysis.unit * boldness, 0.5)
        self._lines = contours(analysis, pen, boldness)
        self._under: list[PlannedStroke] = []
        self._page = analysis.canvas()

    def strokes(self) -> list[PlannedStroke]:
        if not self._pen.fixed:
            self._lay(self._ground())
            self._lay(self._chosen(self._washes(), self._budget * 8 // 100))
        left = self._budget - len(self._under)
        most = max(left * 6 // 10, left - len(self._lines))
        shading = self._chosen(self._shading(left - most), most)
        return [*self._under, *sorted(shading, key=lambda each: -each.colour.sum()), *self._lines]

    def _lay(self, strokes: list[PlannedStroke]) -> None:
        self._under += strokes
        self._page = with_strokes(self._page, strokes)

    def _chosen(self, strokes: Iterator[PlannedStroke], most: int) -> list[PlannedStroke]:
        """Those that are worth more than the lines that they would crowd out of the budget."""
        chosen: list[PlannedStroke] = []
        passed_over = 0
        while len(chosen) < most and passed_over < 12 and (stroke := next(strokes, None)):
            last = self._budget - len(self._under) - len(chosen) - 1
            rival = self._lines[last].worth if last < len(self._lines) else 0
            if stroke.worth > rival:
                chosen.append(stroke)
            else:
                passed_over += 1
        return chosen

    def _ground(self) -> list[PlannedStroke]:
        """Tint the whole sheet with the picture's lightest colour, if that is cheap."""
        target, (across, down) = self._analysis.target, self._analysis.size
        light = lightness(target)
        tint = target[light >= np.quantile(light, 0.8)].mean(axis=0)
        tint = 1 - (1 - tint) * min(0.85, 0.13 / (1.001 - float(lightness(tint))))
        width, most = self._pen.width(across + down), self._pen.max_points
        sides, rows = (-width, across + width), np.arange(0.3 * width, down + width, 0.9 * width)
        path = np.array([(x, y) for n, y in enumerate(rows) for x in sides[:: (-1) ** n]])
        strokes = [
            PlannedStroke(path[at : at + most], tint, width, 0)
            for at in range(0, len(path) - 1, most - 1)
        ]
        wanted = self._analysis.from_blank and tint.min() < 0.97
        return strokes if wanted and len(strokes) <= self._budget / 2.5 else []

    def _washes(self) -> Iterator[PlannedStroke]:
        """Broad strokes of pale colour. They keep inside dark shapes, and ignore thin ones."""
        unit = self._unit
        width = self._pen.width(18 * unit)
        pale = blur(self._analysis.target, 2) ** 0.4
        pale = ndimage.maximum_filter(pale, int(0.7 * width) + 1, axes=(0, 1))
        pale = np.minimum(
            pale + (0.72 - lightness(pale)).clip(0)[..., None], self._page.max(axis=(0, 1))
        )
        allowed = ndimage.minimum_filter(self._analysis.missing, int(width) + 2)
        if allowed.any():
            nib = Nib(4, width, 1.6 * width, 0, 260 * unit, 0.5, 0.003)
            inks = [ShadingInk(colour, colour) for colour in main_colours(pale[allowed], 10)]
            yield from Shader(pale, self._page, allowed, nib, self._pen).strokes(inks)

    def _shading(self, lines: int) -> Iterator[PlannedStroke]:
        unit, allowed = self._unit, self._analysis.missing
        wanted = self._analysis.target**0.95
        if self._pen.fixed:
            grey = lightness(wanted)
            grey = (grey / max(float(np.quantile(grey, 0.7)), 0.5)).clip(0, 1) ** 0.7
            wanted = np.repeat(grey[..., None], 3, axis=2)
            inks = [ShadingInk(np.zeros(3, np.float32), None)]
        else:
            inks = [ShadingInk(_deepened(own), own) for own in main_colours(wanted[allowed], 12)]
        nib = Nib(2, 0.9 * unit, 3.0 * unit, 4.6 * unit, 120 * unit, 0.07, 0.016)
        page = with_strokes(self._page, self._lines[:lines])
        return Shader(wanted, page, allowed, nib, self._pen).strokes(inks)


def _deepened(colour: Floats) -> Floats:
    """An ink deep enough to give a colour when the paper shows between its lines."""
    grey = colour.mean()
    ink: Floats = np.clip(0.85 * grey**1.25 + 1.3 * (colour - grey), 0.02, 0.95)
    return ink
