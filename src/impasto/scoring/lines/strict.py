"""Checking a picture's lines for place, width and colour. docs/figures-hard.md gives the rules.

The picture is cut across at points along every true stroke. Where a cut would meet another line,
a corner or an end, the point takes the verdict of the nearest clear cut on its stroke, and only
has to have ink near it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import cKDTree
from skimage.color import rgb2lab

from impasto.core.task import Task
from impasto.imaging import Pixels
from impasto.scoring.lines import strict_tolerance_of
from impasto.scoring.lines.centre_lines import PALEST_INK, Floats, Mask
from impasto.scoring.lines.sections import CrossSections
from impasto.scoring.lines.true_points import TruePoints

WIDTH_ERROR = 0.25
COLOUR_ERROR = 20
"""In CIELAB. The colour must also be nearer to the true one than to the figure's other inks."""
RIGHT_SHARE = 0.9
LONGEST_MISS, FARTHEST = 4, 2
"""In tolerances: the longest wrong stretch in a right part, and the farthest that it may stray."""
MOST_DAMAGE = 10
"""In tolerances: how much of a given part may change in colour or width."""
_NEIGHBOURS = 4
_FEWEST_CUTS = 3
_SPECK = 4
_MOST_BOXES = 50


@dataclass(frozen=True)
class StrictMatch:
    precision: float
    recall: float
    parts: list[dict[str, Any]]
    """The parts that were to be drawn, and any given part that was damaged."""
    added: list[list[int]]
    """The boxes of ink that is far from every true line."""

    @property
    def f(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    @property
    def solved(self) -> bool:
        right = all(part["status"] == "right" for part in self.parts)
        return right and not self.added and self.precision >= RIGHT_SHARE


class StrictMatcher:
    """For a task that `has_true_strokes`. Build it once, and call it on any of its canvases."""

    def __init__(self, task: Task) -> None:
        assert task.target is not None
        self._parts, self._target = task.key.parts, task.target.pixels
        self._start = task.start.pixels if task.start else np.full_like(self._target, 255)
        self._tolerance = tolerance = strict_tolerance_of(task)
        self._true = true = TruePoints.of(task.key, 2 / 3 * tolerance)
        self._tree = cKDTree(true.places)
        self._given = np.array([part.given for part in self._parts])[true.parts]
        self._reaches = (1 + WIDTH_ERROR) * true.widths / 2 + tolerance + 1
        inks, self._ink_of = np.unique(true.colours, axis=0, return_inverse=True)
        self._inks = _lab(inks)

        # Nothing is asked of a point that the target itself does not show.
        self._shown = self._distances(_is_ink(self._target)) <= 1
        self._clear = self._shown & ~self._crowded()
        while not (legible := self._read(self._target)[:3].all(axis=0)).all():
            self._clear[self._clear] = legible
        # One or two cuts between crossings are too few to speak for a whole stroke.
        self._clear &= np.bincount(true.strokes, self._clear)[true.strokes] >= _FEWEST_CUTS
        self._source = self._nearest_clear()
        changed = _at(self._target, true.places) != _at(self._start, true.places)
        self._needed = true.lengths * (self._shown & ~self._given & changed.any(axis=1))

    def __call__(self, pixels: Pixels) -> StrictMatch:
        true, tolerance, ink = self._true, self._tolerance, _is_ink(pixels)
        verdicts = np.zeros((4, len(true.places)))
        verdicts[:, self._clear] = self._read(pixels)
        verdicts = verdicts[:, self._source]
        for stroke in np.unique(true.strokes[(self._source < 0) & (self._needed > 0)]):
            own = true.strokes == stroke
            verdicts[:, own] = np.transpose([self._compare_whole(pixels, own)])
        placed, wide, coloured = verdicts[:3] > 0
        # How far the line's middle is from the point, given how far its edge is.
        distances = self._distances(ink) + true.widths / 2 - 0.75
        placed &= distances <= np.maximum(tolerance, true.widths / 2 + 0.5)
        right = placed & wide & coloured
        far = distances > np.maximum(FARTHEST * tolerance, true.widths / 2 + tolerance)

        erased = _is_ink(_at(self._start, true.places)) & ~_is_ink(_at(pixels, true.places))
        damaged = self._given & ((self._clear & ~right) | erased)
        strays, beyond = self._strays(ink)
        stray = np.count_nonzero(beyond > tolerance) / np.median(true.widths[~self._given])
        matched = self._needed[right].sum()
        tried = (self._needed * verdicts[3])[~right].sum()
        spent = matched + tried + stray + true.lengths[damaged].sum()

        faults = {"place": ~placed, "width": placed & ~wide, "colour": placed & ~coloured}
        ends = np.searchsorted(true.parts, range(len(self._parts) + 1))
        reports = (
            self._report_given(index, span, damaged, erased)
            if self._parts[index].given
            else self._report(index, span, right, far, faults)
            for index, span in enumerate(map(slice, ends, ends[1:]))
        )
        return StrictMatch(
            precision=min(1.0, float(matched / spent)) if spent else 0.0,
            recall=min(1.0, float(matched / self._needed.sum())) if matched else 0.0,
            parts=[report for report in reports if report],
            added=self._boxes(strays[beyond > FARTHEST * tolerance]),
        )

    def _crowded(self) -> Mask:
        """The points whose cut could meet other ink, even in a picture that is right."""
        true = self._true
        margins = true.widths / 2 + self._tolerance
        pairs = self._tree.query_pairs(
            float(np.hypot(self._reaches.max() + margins.max(), margins.max())),
            output_type="ndarray",
        )
        crowded = true.to_end < self._tolerance + 1
        for one, other in pairs.T, pairs.T[::-1]:
            (dx, dy), (nx, ny) = (true.places[other] - true.places[one]).T, true.normals[one].T
            across, along = abs(dx * nx + dy * ny), abs(dx * ny - dy * nx)
            near = (along < margins[other]) & (across < self._reaches[one] + margins[other])
            same_line = (true.strokes[one] == true.strokes[other]) & (across < 0.3 * along + 0.5)
            crowded[one[near & ~same_line]] = True
        return crowded

    def _nearest_clear(self) -> NDArray[np.intp]:
        """For each point, the nearest clear one on its stroke, or -1 if the stroke has none."""
        strokes, order = self._true.strokes, np.arange(len(self._clear))
        before = np.maximum.accumulate(np.where(self._clear, order, 0))
        after = np.minimum.accumulate(np.where(self._clear, order, order[-1])[::-1])[::-1]
        choices = np.stack([before, after])
        usable = self._clear[choices] & (strokes[choices] == strokes)
        nearer = np.where(usable, abs(choices - order), np.inf).argmin(axis=0)
        return np.where(usable.any(axis=0), choices[nearer, order], -1)

    def _read(self, pixels: Pixels) -> Floats:
        """At each clear point: whether place, width and colour are right, and how much is inked."""
        true, clear = self._true, self._clear
        cuts = CrossSections.of(
            pixels, true.places[clear], true.normals[clear], self._reaches[clear]
        )
        widths, colours = true.widths[clear], true.colours[clear]
        # A very thin line covers no whole pixel, so it looks paler and wider than it is.
        paleness = (255 - colours).sum(axis=1) / np.maximum(cuts.darkness.sum(axis=1), 1)
        paleness = np.clip(paleness, 1, np.maximum(1, 2.5 / widths))
        darkness = np.minimum(cuts.darkness * paleness[:, None], 255)
        # A pencil's grain leaves pale, thin spots, so the fullest of the nearby cuts is read.
        nearby, rows = _neighbours(true.strokes[clear]), np.arange(len(widths))
        width = (cuts.widths / paleness)[nearby].max(axis=1)
        drawn = _lab(255 - darkness[nearby[rows, darkness.sum(axis=1)[nearby].argmax(axis=1)]])
        errors = np.linalg.norm(drawn[:, None] - self._inks, axis=2)
        error = errors[rows, self._ink_of[clear]]
        inked = cuts.darkness.max(axis=1, initial=0) >= 255 - PALEST_INK
        slack = np.maximum(WIDTH_ERROR * widths, 0.42 * self._tolerance)
        one_line = cuts.spreads <= widths + slack + 1.5
        return np.stack(
            [
                inked & (abs(cuts.offsets) <= self._tolerance + 0.1),
                (abs(width - widths) <= slack + 0.1) & one_line,
                (error <= COLOUR_ERROR) & (error <= errors.min(axis=1, initial=np.inf)),
                inked * np.minimum(cuts.widths / widths, 1),
            ]
        )

    def _compare_whole(self, pixels: Pixels, stroke: Mask) -> list[float]:
        """As `_read`, for a stroke with no clear cut: from the ink that was added around it."""
        true, blur = self._true, 2 * self._tolerance
        width, colour = true.widths[stroke][0], true.colours[stroke][0]
        steps, step = np.linspace(-2 * blur, 2 * blur, 25, retstep=True)
        around = np.stack(np.meshgrid(steps, steps), axis=2).reshape(-1, 2)
        profile = np.exp(-((steps / blur) ** 2) / 2)
        weights = np.outer(profile, profile).ravel()
        places = true.places[stroke][::3, None] + around
        start, target, drawn = (_at(each, places) for each in (self._start, self._target, pixels))
        # In units of the ink of this stroke alone.
        alone = (255 - colour).sum() * profile.sum() * width / step
        needed, added = (
            (abs(start.astype(int) - each).sum(axis=2) @ weights).mean() / alone
            for each in (target, drawn)
        )
        shown, found = (
            ((np.linalg.norm(_lab(each) - _lab(colour), axis=2) <= COLOUR_ERROR) @ weights).sum()
            for each in (target, drawn)
        )
        # A line that moves within the tolerance hides more or less of itself under others.
        wide = added >= needed / 2 and added <= needed + 0.9
        return [added >= needed / 4, wide, found >= 0.65 * shown, min(added, 1)]

    def _distances(self, ink: Mask) -> Floats:
        """From each point to the nearest pixel of ink."""
        rows, columns = np.nonzero(ink & ~ndimage.minimum_filter(ink, 3))
        edges = cKDTree(np.stack([columns, rows], axis=1) + 0.5)
        distances = edges.query(self._true.places, distance_upper_bound=8 * self._tolerance)[0]
        return np.where(_at(ink, self._true.places), 0, distances)

    def _strays(self, ink: Mask) -> tuple[Floats, Floats]:
        """The pixels of ink that the target lacks, and how far each is outside the true lines."""
        rows, columns = np.nonzero(ink & ~_is_ink(self._target))
        places, beyond = np.stack([columns, rows], axis=1) + 0.5, np.full(len(rows), np.inf)
        for width in np.unique(self._true.widths):
            tree = cKDTree(self._true.places[self._true.widths == width])
            distances = tree.query(places, distance_upper_bound=width + 3 * self._tolerance)[0]
            beyond = np.minimum(beyond, distances - width / 2 - 0.5)
        return np.asarray(places, np.float64), beyond

    def _report(
        self, index: int, span: slice, right: Mask, far: Mask, faults: dict[str, Mask]
    ) -> dict[str, Any] | None:
        if not (needed := self._needed[span]).any():
            return None
        wrong = needed * ~right[span]
        share = 1 - wrong.sum() / needed.sum()
        is_right = (
            share >= RIGHT_SHARE
            and _longest_run(wrong) <= LONGEST_MISS * self._tolerance
            and not needed[far[span]].any()
        )
        worst = max(faults, key=lambda fault: needed[faults[fault][span]].sum())
        status = "right" if is_right else f"wrong {worst}"
        return self._describe(index, status, share, self._true.places[span][wrong > 0])

    def _report_given(
        self, index: int, span: slice, damaged: Mask, erased: Mask
    ) -> dict[str, Any] | None:
        lengths = self._true.lengths[span]
        spoilt = lengths * damaged[span]
        if spoilt.sum() <= MOST_DAMAGE * self._tolerance and not erased[span].any():
            return None
        share = 1 - spoilt.sum() / lengths.sum()
        return self._describe(index, "damaged", share, self._true.places[span][damaged[span]])

    def _describe(self, index: int, status: str, share: float, wrong: Floats) -> dict[str, Any]:
        return {
            "name": self._parts[index].name,
            "status": status,
            "share": round(float(share), 3),
            "wrong_at": wrong[:: 1 + len(wrong) // 8].round().astype(int).tolist(),
        }

    def _boxes(self, places: Floats) -> list[list[int]]:
        if len(places) < _SPECK:
            return []
        marked = np.zeros(self._target.shape[:2], np.bool_)
        marked[places[:, 1].astype(int), places[:, 0].astype(int)] = True
        regions = ndimage.label(ndimage.maximum_filter(marked, 5))[0] * marked
        spans = ndimage.find_objects(regions, min(regions.max(), _MOST_BOXES))
        return [[x.start, y.start, x.stop, y.stop] for y, x in spans]


def _is_ink(colours: Pixels) -> Mask:
    darkest = np.minimum(np.minimum(colours[..., 0], colours[..., 1]), colours[..., 2])
    return np.asarray(darkest <= PALEST_INK)


def _at(image: NDArray[Any], places: Floats) -> NDArray[Any]:
    columns = np.clip(places[..., 0].astype(np.intp), 0, image.shape[1] - 1)
    rows = np.clip(places[..., 1].astype(np.intp), 0, image.shape[0] - 1)
    return np.asarray(image[rows, columns])


def _neighbours(strokes: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each entry, its own index and those of the next few each way on the same stroke."""
    first, last = np.searchsorted(strokes, strokes), np.searchsorted(strokes, strokes, "right") - 1
    around = np.arange(len(strokes))[:, None] + np.arange(-_NEIGHBOURS, _NEIGHBOURS + 1)
    return np.asarray(np.clip(around, first[:, None], last[:, None]))


def _lab(colours: Floats | Pixels) -> Floats:
    return np.asarray(rgb2lab(colours / 255))


def _longest_run(lengths: Floats) -> float:
    """The greatest sum of neighbouring entries, none of which is zero."""
    sums = lengths.cumsum()
    return float((sums - np.maximum.accumulate(np.where(lengths == 0, sums, 0))).max())
