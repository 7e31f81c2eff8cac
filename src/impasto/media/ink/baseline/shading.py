"""Tone in ink: the pen runs to and fro along the form, wherever that brings the page nearer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from impasto.core.target_analysis import (
    SLANT,
    Floats,
    Mask,
    blur,
    grain,
    heading,
    opponent,
    squared,
)
from impasto.media.ink.baseline.pen import Pen, PlannedStroke

DIRECTIONS = 120
SEARCH = 4
"""A stroke's start is sought on every so many cells."""
HARM = 0.05
"""A loss above this, in a cell, is a visible mistake."""
WALL = -1.0
"""The gain of leaving the page, or of entering what must be left alone."""


class Nib(NamedTuple):
    """A way of shading. Lengths are in the analysis's pixels."""

    cell: int
    """Tone is judged on a grid of cells of this size."""
    thinnest: float
    thickest: float
    """The width in the darkest places."""
    spread: float
    """The eye takes a line for a tone this wide."""
    longest: float
    """Between two turns."""
    freedom: float
    """What a short line across the grain is worth, beside one along it."""
    least_gain: float
    """For each cell of a line; less is not worth the mark."""


class ShadingInk(NamedTuple):
    colour: Floats
    stands_for: Floats | None
    """The colour in the picture that it is kept for, if it is not for all."""


class Shader:
    """Greedily adds the line that brings its estimate of the page nearest to what is wanted."""

    def __init__(self, wanted: Floats, page: Floats, allowed: Mask, nib: Nib, pen: Pen) -> None:
        self._nib, self._pen = nib, pen
        cells = (slice(None, None, nib.cell),) * 2
        wanted = blur(wanted, 0.6 * nib.cell)[cells]
        self._wanted = opponent(wanted)
        self._page = opponent(blur(page, 0.6 * nib.cell)[cells])
        self._allowed = allowed[cells]
        self._grain = heading(grain(wanted, 1.5, 9) + SLANT * 0.018)
        angles = np.arange(DIRECTIONS) * (2 * np.pi / DIRECTIONS)
        self._ways = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        self._rays = self._ways[:, None] * np.arange(1, max(nib.longest // nib.cell, 4))[:, None]

    def strokes(self, inks: list[ShadingInk]) -> Iterator[PlannedStroke]:
        fits = np.ones((len(inks), *self._allowed.shape), np.float32)
        for fit, (_, colour) in zip(fits, inks, strict=True):
            if colour is not None:
                fit[:] = np.exp(-squared(self._wanted - opponent(colour)) / 0.22**2)
        few = (slice(None, None, SEARCH),) * 2
        failures = 0
        while failures < 40:
            gains = np.array(
                [
                    self._gains(ink.colour, fit, 0.3, few).clip(0)
                    for ink, fit in zip(inks, fits, strict=True)
                ]
            )
            promise = ndimage.uniform_filter(gains, 7, axes=(1, 2)) * (gains > 0)
            if promise.max() <= 0:
                return
            ink, y, x = np.array(np.unravel_index(promise.argmax(), promise.shape)) * (
                1,
                SEARCH,
                SEARCH,
            )
            stroke = self._walk(inks[ink].colour, fits[ink], x, y)
            if len(stroke.points) < min(12, self._pen.max_points):
                fits[ink, max(y - 10, 0) : y + 11, max(x - 10, 0) : x + 11] = 0
                failures += 1
            if len(stroke.points) > 1:
                yield stroke

    def _gains(self, ink: Floats, fit: Floats, cover: float, cells: tuple[slice, slice]) -> Floats:
        """What covering each cell in part would be worth. A mistake in ink counts for more."""
        page = self._page[cells]
        lack = self._wanted[cells] - page
        gains = squared(lack) - squared(lack - np.float32(cover) * (opponent(ink) - page))
        gains = np.where(gains > 0, gains * fit[cells], 4 * gains) - self._nib.least_gain * cover
        return np.where(self._allowed[cells], gains, np.float32(WALL))

    def _walk(self, ink: Floats, fit: Floats, x: int, y: int) -> PlannedStroke:
        nib, margin = self._nib, self._rays.shape[1] + 1
        darkness = 1 - float(self._wanted[y, x, 0])
        width = self._pen.width(nib.thinnest + (nib.thickest - nib.thinnest) * darkness**2)
        spread = max(nib.spread, width)
        cover = width / spread
        gains = self._gains(ink, fit, cover, (slice(None), slice(None)))
        gains = np.pad(gains, margin, constant_values=WALL)
        steps = np.rint(self._rays).astype(int)
        offsets = steps[..., 1] * gains.shape[1] + steps[..., 0]
        half = max(spread / nib.cell - 1, 0) / 2
        sideways = np.linspace(-half, half, int(4 * half) + 2)[:, None]
        last, seen = np.array(self._page.shape[1::-1]) - 1, opponent(ink)

        freedom = nib.freedom * 8 / (8 + np.arange(self._rays.shape[1] - 2))

        points, worth = [np.array([x, y])], 0.0
        while len(points) < self._pen.max_points:
            x, y = at = points[-1]
            ahead = gains.take((y + margin) * gains.shape[1] + x + margin + offsets)
            # A line may not stray far over what needs no ink, however much it gains beyond.
            trespass = (ahead < 0) + 3 * (ahead < -HARM * cover)
            ahead[trespass.cumsum(axis=1) > 10] = WALL
            totals = ahead.cumsum(axis=1)
            alignment = (self._ways * self._grain[y, x]).sum(axis=1) ** 16
            merits = totals[:, 2:] * (freedom + alignment[:, None])
            way, end = divmod(int(merits.argmax()), merits.shape[1])
            if merits[way, end] <= 0:
                break
            line = at + self._rays[way, : end + 3]
            swath = line[:, None] + sideways * self._ways[way, ::-1] * (-1, 1)
            columns, rows = np.rint(swath).astype(int).clip(0, last).reshape(-1, 2).T
            self._page[rows, columns] += cover * (seen - self._page[rows, columns])
            covered = rows + margin, columns + margin
            gains[covered] = np.minimum(gains[covered], 0)
            worth += float(totals[way, end + 2]) * nib.cell * spread
            points.append((at + steps[way, end + 2]).clip(0, last))
        return PlannedStroke(np.array(points) * nib.cell + 0.5, ink, width, worth)


def with_strokes(page: Floats, strokes: list[PlannedStroke]) -> Floats:
    """A rough idea of the page after some strokes."""
    image = Image.fromarray((page * 255).astype(np.uint8))
    for points, colour, width, _ in strokes:
        fill = tuple((colour * 255).astype(int).tolist())
        ImageDraw.Draw(image).line(points.ravel().tolist(), fill, round(width), joint="curve")
    return np.asarray(image, np.float32) / 255
