"""Matching the lines of a picture with those of its target. docs/figures.md gives the rules."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import cKDTree

from impasto.core.episode import Episode
from impasto.core.task import Task
from impasto.imaging import Pixels
from impasto.scoring.lines import tolerance_of
from impasto.scoring.lines.centre_lines import (
    CentreLines,
    Floats,
    Mask,
    bulk,
    darkest,
    grown,
    ink_in,
)
from impasto.scoring.lines.marks import true_marks

CELLS = 512
"""Pictures are compared on a grid of about this many cells to the shorter side, or fewer."""
WIDEST_TURN = 1.1
"""Between the headings of lines that match: about 33°."""
SLACK = 1.25
"""One length of line can answer for at most this many lengths of the other."""
DRAWN_SHARE = 0.7
RECOLOURED = 72
_SAMPLE, _NUDGES = 400, 16

Box = list[int]


@dataclass(frozen=True)
class Match:
    precision: float
    recall: float
    displacement: float | None
    """The mean distance in pixels from the drawn lines to the true ones."""
    damage: float | None
    """The share of the given lines that were erased or recoloured."""
    parts: list[dict[str, Any]]
    added: list[Box]
    length: float
    """Of the drawn lines, as a share of what was needed."""
    near_misses: float
    """Of the drawn lines within four tolerances of a true one, the share that does not match."""

    @property
    def f(self) -> float:
        return _ratio(2 * self.precision * self.recall, self.precision + self.recall)


@lru_cache(maxsize=2)
def match_episode(episode: Episode) -> Match:
    return StrokeMatcher(episode.task)(episode.final)


class StrokeMatcher:
    """For a task that `has_true_strokes`. Build it once, and call it on any of its canvases."""

    def __init__(self, task: Task) -> None:
        assert task.target is not None
        self._parts = task.key.parts
        self._cell = max(1, round(min(task.size) / CELLS))
        self._tolerance = tolerance_of(task) / self._cell
        self._broadest = max(5, round(self._tolerance) | 1)
        target = darkest(task.target.pixels, self._cell)
        self._start = darkest(task.start.pixels, self._cell) if task.start else None
        self._taken = np.zeros(target.shape[:2], np.bool_)
        if self._start is not None:
            given = ink_in(self._start)
            self._taken = grown(given, 1)
            crossed = grown(_differs(target, self._start, 0), 1)
            self._given = CentreLines.of(given & ~crossed)

        ink = self._new_ink(target)
        self._true, self._true_bulk = CentreLines.of(ink), bulk(ink, self._broadest)
        self._tree = cKDTree(self._true.cells)
        marks = true_marks(task)
        self._boxes = [_box(np.concatenate([m.points for m in part])) for part in marks]
        wanted = [(i, m) for i, part in enumerate(marks) if not self._parts[i].given for m in part]
        owners = np.concatenate([np.full(len(mark.points), index) for index, mark in wanted])
        paths = cKDTree(np.concatenate([mark.points for _, mark in wanted]))
        self._owners = owners[paths.query((self._true.cells + 0.5) * self._cell)[1]]

    def __call__(self, pixels: Pixels) -> Match:
        picture = darkest(pixels, self._cell)
        ink = self._new_ink(picture)
        drawn, true = CentreLines.of(ink), self._true
        partners, found = self._pair(drawn.cells, drawn.headings)
        hit = partners >= 0
        needed = self._by_part(self._owners, true.lengths)
        covered = self._by_part(self._owners[found], true.lengths[found])
        offered = self._by_part(self._owners[partners[hit]], drawn.lengths[hit])
        aimed = max(offered.sum() - self._luck(drawn, ~hit), 0)
        precise = min(np.minimum(offered, SLACK * covered).sum(), aimed)
        recalled = np.minimum(covered, SLACK * offered)
        recalled *= _ratio(SLACK * precise, recalled.sum())
        damaged, given = self._damage(picture)
        excess = max(bulk(ink, self._broadest) - self._true_bulk, 0)
        spent = drawn.lengths.sum() + excess + damaged

        distances = self._tree.query(drawn.cells)[0]
        near = distances <= 4 * self._tolerance
        measurable = len(drawn.cells) and len(true.cells)
        return Match(
            precision=_ratio(precise, spent),
            recall=_ratio(recalled.sum(), needed.sum()),
            displacement=self._cell * float(np.average(distances, weights=drawn.lengths))
            if measurable
            else None,
            damage=None if self._start is None else _ratio(damaged, given),
            parts=[self._report(i, recalled[i], needed[i]) for i in range(len(self._parts))],
            added=self._strays(drawn.cells[~hit]),
            length=_ratio(drawn.lengths.sum(), needed.sum()),
            near_misses=_ratio(drawn.lengths[near & ~hit].sum(), drawn.lengths[near].sum()),
        )

    def _new_ink(self, picture: Pixels) -> Mask:
        return ink_in(picture) & ~self._taken

    def _pair(self, cells: NDArray[Any], headings: Floats) -> tuple[NDArray[np.intp], Mask]:
        """Each drawn cell's nearest match or else -1, and whether each true cell has a match."""
        pairs = cKDTree(cells).sparse_distance_matrix(
            self._tree, self._tolerance, output_type="ndarray"
        )
        one, other = headings[pairs["i"]], self._true.headings[pairs["j"]]
        parallel = np.hypot(*(one - other).T) <= WIDEST_TURN
        # Otherwise the crossings of a mesh, which have no heading, would match any line.
        equally_straight = np.abs(np.hypot(*one.T) - np.hypot(*other.T)) <= 0.5
        pairs = pairs[parallel & equally_straight]
        least = np.full(len(cells), np.inf)
        np.minimum.at(least, pairs["i"], pairs["v"])
        nearest = pairs[pairs["v"] == least[pairs["i"]]]
        partners = np.full(len(cells), -1)
        partners[nearest["i"]] = nearest["j"]
        return partners, np.bincount(pairs["j"], minlength=len(self._true.cells)) > 0

    def _luck(self, drawn: CentreLines, stray: Mask) -> float:
        """The length of line that can be expected to have matched by chance.

        Where a line put down blindly matches with probability p, there are p / (1 - p) lucky hits
        for each miss. The odds are found by nudging a sample of the misses in every direction.
        """
        sample = np.flatnonzero(stray)
        sample = sample[:: 1 + len(sample) // _SAMPLE]
        if not len(sample):
            return 0.0
        order = np.arange(len(sample) * _NUDGES)
        reach = self._tolerance * (1 + 3 * (order * np.sqrt(2) % 1))
        angles = order * np.pi * (3 - np.sqrt(5))
        nudges = reach[:, None] * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        each = sample.repeat(_NUDGES)
        partners, _ = self._pair(drawn.cells[each] + nudges, drawn.headings[each])
        hits = (partners >= 0).reshape(-1, _NUDGES).sum(axis=1)
        return float(drawn.lengths[stray].sum() * np.mean(hits / (_NUDGES + 1 - hits)))

    def _by_part(self, owners: NDArray[np.intp], lengths: Floats) -> Floats:
        return np.bincount(owners, lengths, len(self._parts)).astype(np.float64)

    def _damage(self, picture: Pixels) -> tuple[float, float]:
        """The length of given line that was spoilt, and of all given line."""
        if self._start is None:
            return 0.0, 0.0
        columns, rows = self._given.cells.T
        spoilt = _differs(picture[rows, columns], self._start[rows, columns], RECOLOURED)
        return float(self._given.lengths[spoilt].sum()), float(self._given.lengths.sum())

    def _report(self, index: int, recalled: float, needed: float) -> dict[str, Any]:
        part, share = self._parts[index], _ratio(recalled, needed)
        status = "drawn" if share >= DRAWN_SHARE else "missed"
        return {
            "name": part.name,
            "group": part.group,
            "status": "given" if part.given else status if needed else "hidden",
            "share": round(share, 3),
            "box": self._boxes[index],
        }

    def _strays(self, cells: NDArray[np.intp]) -> list[Box]:
        """The boxes of runs of unmatched line, longest first."""
        if not len(cells):
            return []
        stray = np.zeros_like(self._taken)
        stray[cells[:, 1], cells[:, 0]] = True
        regions = ndimage.label(grown(stray, round(self._tolerance / 2)))[0] * stray
        sizes = np.bincount(regions[stray])[1:]
        spans = ndimage.find_objects(regions)
        return [
            [self._cell * edge for edge in (x.start, y.start, x.stop, y.stop)]
            for index in np.argsort(-sizes, kind="stable")
            if sizes[index] >= 2 * self._tolerance
            for y, x in [spans[index]]
        ]


def _differs(one: Pixels, other: Pixels, by: int) -> Mask:
    beyond = np.maximum(one, other) - np.minimum(one, other) > by
    changed: Mask = beyond[..., 0] | beyond[..., 1] | beyond[..., 2]
    return changed


def _box(points: Floats) -> Box:
    return [round(edge) for edge in (*points.min(axis=0), *points.max(axis=0))]


def _ratio(part: float, whole: float) -> float:
    return min(float(part / whole), 1.0) if whole > 0 else 0.0
