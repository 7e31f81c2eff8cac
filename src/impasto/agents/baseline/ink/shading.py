"""Tone in pen and ink: patches of hatching, each of them one zigzag stroke."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from impasto.agents.baseline.ink.pen import Pen, Stroke
from impasto.agents.baseline.study import (
    Floats,
    Study,
    blur,
    grain,
    heading,
    main_colours,
    opponent,
    sample,
    squared,
)

CELL = 3
"""Tone is judged on a grid of cells this many pixels wide."""
INKS = 9
COVERAGES = (0.22, 0.5)
SLANT = np.array([-0.17, -0.98])


class Layer(NamedTuple):
    ink: Floats
    coverage: float


class Shader:
    """Greedily adds the patch that brings its estimate of the page nearest to the target."""

    def __init__(self, study: Study, pen: Pen, lines: list[Stroke], boldness: float) -> None:
        self._pen = pen
        self._unit = max(np.sqrt(study.missing.size) / 900, 0.5) * boldness
        small = (slice(CELL // 2 if min(study.size) > 1 else 0, None, CELL),) * 2
        wanted = blur(_on_white(study.target) if study.from_blank else study.target, 1.5)[small]
        self._allowed = blur(study.missing.astype(np.float32), 2)[small] > 0.6
        self._wanted = opponent(wanted)
        self._page = opponent(blur(_with_lines(study.canvas(), lines), 1.5)[small])
        self._grain = grain(wanted, 1.0, 6) + SLANT * 0.008
        self._hatched = np.zeros_like(self._grain)
        if pen.fixed:
            self._wanted[..., 1:] = 0
        inks = np.zeros((1, 3)) if pen.fixed else _inks(wanted.reshape(-1, 3))
        self._layers = [Layer(ink, coverage) for ink in inks for coverage in COVERAGES]
        self._gains = np.zeros((len(self._layers), *wanted.shape[:2]), np.float32)
        self._reckon((slice(None), slice(None)))

    def strokes(self) -> Iterator[Stroke]:
        rng = np.random.default_rng(0)
        while True:
            tried = [each for seed in self._seeds(rng) for each in self._patches(*seed, rng)]
            if not tried:
                return
            stroke, layer = max(tried, key=lambda each: each[0].worth)
            if stroke.worth < 0.5:
                return
            self._add(stroke, layer)
            yield stroke

    def _reckon(self, window: tuple[slice, slice]) -> None:
        page = self._page[window]
        lack = self._wanted[window] - page
        for gains, (ink, coverage) in zip(self._gains, self._layers, strict=True):
            gain = squared(lack) - squared(lack - coverage * (opponent(ink) - page))
            gains[window] = np.where(self._allowed[window], gain - 0.002, -1)

    def _seeds(self, rng: np.random.Generator) -> Iterator[tuple[int, Floats]]:
        """A few promising layers, each with a place to start."""
        coarse = np.maximum(self._gains[:, ::3, ::3], 0)
        promise = ndimage.uniform_filter(coarse, int(9 * self._unit) + 1, axes=(1, 2))
        promise *= (coarse > 0) * np.array([c**-0.7 for _, c in self._layers])[:, None, None]
        for _ in range(4):
            layer, y, x = np.unravel_index(promise.argmax(), promise.shape)
            if promise[layer, y, x] <= 0:
                return
            yield int(layer), (np.array([x, y]) * 3 + 0.5) * CELL
            promise[:, max(y - 8, 0) : y + 9, max(x - 8, 0) : x + 9] *= rng.uniform(0.2, 0.7)

    def _patches(
        self, layer: int, seed: Floats, rng: np.random.Generator
    ) -> Iterator[tuple[Stroke, Layer]]:
        """Hatch along the grain, and across it where it has been hatched that way already."""
        for turn, favour in (0, 1.0), (0.6, 0.8), (-0.6, 0.8), (1.3, 0.6):
            along = heading(sample(self._grain, seed / CELL), turn + rng.normal(0, 0.06))
            if stroke := self._zigzag(layer, seed, along, rng):
                yield stroke._replace(worth=stroke.worth * favour), self._layers[layer]

    def _zigzag(
        self, layer: int, seed: Floats, along: Floats, rng: np.random.Generator
    ) -> Stroke | None:
        ink, coverage = self._layers[layer]
        width = self._pen.width(self._unit * (0.9 + 2.0 * coverage))
        pitch, most = width / coverage * 0.9, self._pen.max_points - 1
        side, reach = min(most, 100), int(130 * self._unit / CELL)
        rows, columns = np.arange(-side, side + 1) * pitch, np.arange(-reach, reach + 1) * CELL
        across = np.array([-along[1], along[0]])
        places = seed + rows[:, None, None] * across + columns[:, None] * along
        cells = places / CELL
        gains = sample(self._gains[layer], cells)
        # Lines that run nearly with earlier ones would beat against them.
        doubled = np.array([along[0] ** 2 - along[1] ** 2, 2 * along[0] * along[1]])
        clash = np.maximum(sample(self._hatched, cells) @ doubled - 0.6, 0)
        gains = gains - np.abs(gains) * clash * 2
        gains[((cells < 0) | (cells >= self._page.shape[1::-1])).any(axis=2)] = -0.05
        runs = _runs(gains, min(most, 2 * side + 1))
        if not runs:
            return None
        ends = [(row, run[n % 2]) for n, (row, *run) in enumerate(runs)]
        ends.append((runs[-1][0] + 1, runs[-1][1 + len(runs) % 2]))
        row, column = np.array(ends, float).T
        row += rng.normal(0, 0.07, len(row))
        column += rng.normal(0, 0.4, len(row))
        points = seed + np.outer((row - 0.5 - side) * pitch, across)
        points += np.outer((column - 0.5 - reach) * CELL, along)
        return Stroke(points, ink, width, sum(run[3] for run in runs) * pitch * CELL)

    def _add(self, stroke: Stroke, layer: Layer) -> None:
        points = stroke.points / CELL
        outline = np.vstack([points[::2], points[1::2][::-1]]) - 0.5
        mask = Image.new("1", self._page.shape[1::-1])
        ImageDraw.Draw(mask).polygon(outline.ravel().tolist(), fill=1, outline=1)
        inside = np.asarray(mask)
        self._page[inside] += layer.coverage * (opponent(layer.ink) - self._page[inside])
        along = points[len(points) // 2] - points[len(points) // 2 - 1]
        angle = 2 * np.arctan2(along[1], along[0])
        self._hatched[inside] = np.cos(angle), np.sin(angle)
        for window in ndimage.find_objects(inside.astype(np.uint8)):
            self._reckon(window)


def _runs(gains: Floats, most: int) -> list[tuple[int, int, int, float]]:
    """Up to `most` neighbouring rows around the middle, as row, start, end and gain.

    Each run is the best of its row that ends near where its neighbour does.
    """
    totals = np.pad(np.cumsum(gains, axis=1), ((0, 0), (1, 0))).tolist()

    def best(row: int, starts: range, ends: range) -> tuple[int, int, int, float]:
        total = totals[row].__getitem__
        start, end = min(starts, key=total), max(ends, key=total)
        return row, start, end, total(end) - total(start) if end > start else 0.0

    def beside(run: tuple[int, int, int, float], step: int) -> tuple[int, int, int, float]:
        row, start, end, _ = run
        if not 0 <= row + step < len(totals):
            return row, 0, 0, 0.0
        near = [range(max(at - 6, 0), min(at + 7, len(totals[0]))) for at in (start, end)]
        return best(row + step, *near)

    middle = len(totals[0]) // 2
    runs = [best(len(totals) // 2, range(middle), range(middle, len(totals[0])))]
    before, after = beside(runs[0], -1), beside(runs[0], 1)
    while len(runs) < most and max(before[3], after[3]) > 0:
        if before[3] > after[3]:
            runs.insert(0, before)
            before = beside(before, -1)
        else:
            runs.append(after)
            after = beside(after, 1)
    return runs if runs[0][3] > 0 else []


def _on_white(picture: Floats) -> Floats:
    """The picture with its lightest tone as bare paper, and a little lighter throughout."""
    lightness = opponent(picture)[..., 0]
    paper = picture[lightness >= np.quantile(lightness, 0.85)].mean(axis=0)
    paper = np.maximum(paper, 0.8 * paper.max()) if paper.min() > 0.6 else max(paper.max(), 0.7)
    lifted: Floats = np.minimum(picture / paper, 1) ** 0.85
    return lifted


def _inks(colours: Floats) -> Floats:
    """Inks deep enough to give the picture's colours when hatched over white."""
    own = main_colours(colours, INKS)
    grey = own.mean(axis=1, keepdims=True)
    inks: Floats = np.clip(grey**1.5 * 0.8 + 1.7 * (own - grey), 0.02, 0.95)
    return inks


def _with_lines(page: Floats, lines: list[Stroke]) -> Floats:
    image = Image.fromarray((page * 255).astype(np.uint8))
    for line in lines:
        colour = tuple((line.colour * 255).astype(int).tolist())
        ImageDraw.Draw(image).line(line.points.ravel().tolist(), colour, round(line.width))
    return np.asarray(image, np.float32) / 255
