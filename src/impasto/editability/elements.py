"""The elements of a picture, found from its pixels or from a rubric, and never from its source."""

import colorsys
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage
from skimage.color import rgb2lab
from skimage.segmentation import felzenszwalb

from impasto.imaging import Pixels

Mask = NDArray[np.bool_]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in fractions of the picture."""

GRID_SIDE = 256
SEGMENTED_SIDE = 112
LEAST_ELEMENTS = 3
"""A picture with fewer has little to keep apart, so the missing ones count as 0."""
LEAST_FIT = 0.07
LEAST_AREA = 0.002
LEAST_CONTRAST = 10
"""In CIELAB units, as are the other differences of colour here."""
HEAVY_GRAIN = 7
"""The median difference between neighbouring pixels of the picture that is segmented."""
_HUES = (
    "red",
    "orange",
    "yellow",
    *["green"] * 3,
    "teal",
    "blue",
    "blue",
    "violet",
    "pink",
    "pink",
)


def stride_of(pixels: Pixels) -> int:
    return math.ceil(int(max(pixels.shape[:2])) / GRID_SIDE)


def on_grid(pixels: Pixels) -> Pixels:
    """Every nth pixel. Masks and measurements are all on this grid."""
    stride = stride_of(pixels)
    return pixels[::stride, ::stride]


@dataclass(frozen=True, eq=False)
class PictureElement:
    name: str
    box: Box
    core: Mask
    """What an edit should change."""
    near: Mask
    """The core's box, with a margin."""
    zone: Mask
    """What an edit may change: a roof's house, or the other trees of a row."""

    def fit(self, footprint: Mask) -> float:
        """From 0 to 1, how nearly some paint covers this element and nothing else.

        It is 0 for paint that is not this element's, such as one dab or the whole background.
        """
        allowed = self.zone | self.near
        total, outside = int(footprint.sum()), int((footprint & ~allowed).sum())
        fit = float(footprint[self.core].mean()) * (1 - outside / max(total, 1)) ** 2
        paints_the_rest = outside > 0.4 * (~allowed).sum()
        return fit if fit >= LEAST_FIT and not paints_the_rest else 0

    def fitted_to(self, pixels: Pixels) -> "PictureElement":
        """The same element in a render of another size."""
        height, width, _ = on_grid(pixels).shape
        core, near, zone = (
            np.asarray(Image.fromarray(mask).resize((width, height)))
            for mask in (self.core, self.near, self.zone)
        )
        return PictureElement(self.name, self.box, core if core.any() else near, near, zone)


def named_elements(pixels: Pixels, boxes: Mapping[str, Box], count: int) -> list[PictureElement]:
    """A box also holds background and smaller elements, which are left out of its core."""
    labels = _Segments(pixels).labels
    areas = np.bincount(labels.ravel())

    def mostly_inside(box: Box) -> Mask:
        inside = box_mask(box, labels.shape)
        return (np.bincount(labels[inside], minlength=len(areas)) > 0.7 * areas)[labels] & inside

    held = {box: mostly_inside(box) for box in boxes.values()}
    regions = []
    for name, box in list(boxes.items())[:count]:
        area = math.prod(_sides(box))
        smaller = [held[other] for other in held if math.prod(_sides(other)) < area]
        own = held[box] & ~np.any(smaller, axis=0) if smaller else held[box]
        middle = box_mask(_grown(box, -0.2), labels.shape)
        core = next((each for each in (own, held[box]) if each.mean() > 0.15 * area), middle)
        near = box_mask(_grown(box, 0.2, 0.02), labels.shape)
        regions.append(PictureElement(name, box, core, near, near))
    return regions


def salient_elements(pixels: Pixels, count: int) -> list[PictureElement]:
    """The segments that stand out most, by size and by contrast with what surrounds them."""
    if drawn := _drawn_elements(pixels, count):
        return drawn
    segments = _Segments(pixels)
    ranked = [each for each in segments.all if each.contrast >= LEAST_CONTRAST and each.solid]
    ranked.sort(key=lambda each: -each.salience)
    things = [each for each in ranked if not segments.is_ground(each)]
    chosen: list[_Segment] = []
    for segment in things:
        faint = chosen and segment.salience < 0.15 * chosen[0].salience
        if len(chosen) < count and not faint and not any(map(segment.is_detail_of, chosen)):
            chosen.append(segment)
    # A hill or a sea makes up the number. The page behind them all is no element.
    page = max(segments.all, key=lambda each: each.area, default=None)
    grounds = [each for each in ranked if page and each not in things and not each.matches(page)]
    chosen += grounds[: max(min(LEAST_ELEMENTS, count) - len(chosen), 0)]
    return [
        PictureElement(
            f"{_colour_name(on_grid(pixels)[each.mask])} shape {number}",
            each.box,
            _standing_out(on_grid(pixels), each.mask),
            box_mask(_grown(each.box, 0.2, 0.02), each.mask.shape),
            segments.zone(each, things),
        )
        for number, each in enumerate(chosen, 1)
    ]


def _standing_out(grid: Pixels, mask: Mask) -> Mask:
    """A segment without the gaps through which its surroundings show."""
    ring = ndimage.maximum_filter(mask, 9) & ~mask
    if not ring.any():
        return mask
    apart = np.abs(grid[mask] - np.median(grid[ring], axis=0)).max(axis=1)
    core = mask.copy()
    core[mask] = apart >= 0.4 * apart.mean()
    return core


def _drawn_elements(pixels: Pixels, count: int) -> list[PictureElement]:
    """Clusters of lines or specks on a plain page, which are too fine to make segments."""
    grid = on_grid(pixels)
    ink = np.abs(grid - np.median(grid, axis=(0, 1))).max(axis=2) > 40
    if ink.mean() > 0.3 or ndimage.minimum_filter(ink, 4).sum() > 0.15 * ink.sum():
        return []
    clusters, _ = ndimage.label(ndimage.maximum_filter(ink, 9))
    sizes = np.bincount(clusters[ink], minlength=1)
    least = max(20, 0.05 * sizes.max())
    largest = [
        label for label in np.argsort(-sizes, kind="stable")[:count] if sizes[label] >= least
    ]
    regions = []
    for number, label in enumerate(largest, 1):
        core = ink & (clusters == label)
        box, name = _box_of(core), f"{_colour_name(grid[core])} shape {number}"
        near = box_mask(_grown(box, 0.2, 0.02), core.shape)
        regions.append(PictureElement(name, box, core, near, near))
    return regions


@dataclass(frozen=True, eq=False)
class _Segment:
    mask: Mask
    box: Box
    area: float
    colour: NDArray[np.float64]
    contrast: float
    solid: bool
    """Whether it is more than a halo, or the blurred edge between two others."""

    @property
    def salience(self) -> float:
        compactness = min(2 * self.area / math.prod(_sides(self.box)), 1)
        return math.sqrt(self.area) * min(self.contrast, 50) * compactness

    @property
    def is_backdrop(self) -> bool:
        is_wide, holds_corner = _sides(self.box)[0] > 0.75, self.mask[[0, 0, -1, -1], [0, -1] * 2]
        return is_wide or self.area > (0.04 if holds_corner.any() else 0.25)

    def is_detail_of(self, other: "_Segment") -> bool:
        around = box_mask(_grown(other.box, 0.15), self.mask.shape)
        return self.area < 0.5 * other.area and around[self.mask].mean() > 0.8

    def matches(self, other: "_Segment") -> bool:
        return math.dist(self.colour, other.colour) < 6

    def looks_like(self, other: "_Segment") -> bool:
        (width, height), (other_width, other_height) = _sides(self.box), _sides(other.box)
        return (
            math.dist(self.colour, other.colour) < 12
            and 1 / 5 < self.area / other.area < 5
            and 2 / 3 < (width / height) / (other_width / other_height) < 3 / 2
        )


class _Segments:
    def __init__(self, pixels: Pixels) -> None:
        height, width, _ = on_grid(pixels).shape
        small = Image.fromarray(pixels)
        small.thumbnail((SEGMENTED_SIDE, SEGMENTED_SIDE), Image.Resampling.BOX)
        lab = _without_grain(small)
        labels = felzenszwalb(lab / 100, scale=400, sigma=0, min_size=12)
        rows = np.arange(height) * small.height // height
        columns = np.arange(width) * small.width // width
        self._cell = max(1, round(width / small.width))
        self._lab = lab[rows][:, columns]
        self.labels: NDArray[np.int64] = labels[rows][:, columns]

    @cached_property
    def all(self) -> list[_Segment]:
        areas = np.bincount(self.labels.ravel()) / self.labels.size
        return [self._segment(int(label)) for label in np.flatnonzero(areas >= LEAST_AREA)]

    @cached_property
    def _foreground(self) -> Mask:
        grounds = [each.mask for each in self.all if self.is_ground(each)]
        ground: Mask = np.any([np.zeros(self.labels.shape, bool), *grounds], axis=0)
        return ~ground

    def is_ground(self, segment: _Segment) -> bool:
        """A backdrop, or a piece of one that something in front has cut off."""
        return any(segment.matches(each) for each in self.all if each.is_backdrop)

    def zone(self, segment: _Segment, things: Sequence[_Segment]) -> Mask:
        """What adjoins it, and its look-alikes unless they are most of the picture."""
        alone = self._surroundings(segment)
        alike = [self._surroundings(each) for each in things if each.looks_like(segment)]
        together: Mask = np.any([alone, *alike], axis=0)
        is_most = (together & self._foreground).sum() > 0.7 * self._foreground.sum()
        return alone if is_most else together

    def _surroundings(self, segment: _Segment) -> Mask:
        shape = segment.mask.shape
        window = box_mask(_grown(segment.box, 0, min(1.2 * max(_sides(segment.box)), 0.18)), shape)
        pieces, _ = ndimage.label((self._foreground & window) | segment.mask)
        joined = pieces == pieces[segment.mask][0]
        whole = box_mask(_grown(_box_of(joined | segment.mask), 0.15, 0.03), shape)
        is_crowd = joined.sum() > 0.55 * window.sum() or whole.mean() > 0.45
        return box_mask(_grown(segment.box, 0.3, 0.04), shape) if is_crowd else whole

    def _averaged(self, ring: Mask) -> NDArray[np.float64]:
        """A ring's colours, averaged along it, so that a patch of grain does not stand out."""
        blocks = np.argwhere(ring) // (6 * self._cell) @ (ring.shape[1], 1)
        sums = np.stack([np.bincount(blocks, channel) for channel in self._lab[ring].T], axis=1)
        return np.asarray(sums[blocks] / np.bincount(blocks)[blocks, None])

    def _segment(self, label: int) -> _Segment:
        mask = self.labels == label
        colour = self._lab[mask].mean(axis=0)
        ring = ndimage.maximum_filter(mask, 4 * self._cell + 1) & ~mask
        differences = np.linalg.norm(self._averaged(ring) - colour, axis=1) if ring.any() else []
        contrast = float(np.median(differences)) if ring.any() else 0
        solid = ndimage.minimum_filter(mask, 2 * self._cell + 1).sum() > 0.15 * mask.sum()
        solid = solid and mask.mean() > 0.2 * math.prod(_sides(_box_of(mask)))
        solid = solid and (
            contrast > 25 or ndimage.binary_fill_holes(mask).sum() < 1.3 * mask.sum()
        )
        return _Segment(mask, _box_of(mask), float(mask.mean()), colour, contrast, solid)


def _without_grain(small: Image.Image) -> NDArray[np.float64]:
    """In CIELAB. Heavy grain would cut shapes into pieces, and so hide them from the probe."""
    lab = rgb2lab(np.asarray(small))
    steps = np.linalg.norm(np.diff(lab, axis=int(small.width > small.height)), axis=2)
    grain = float(np.median(steps)) if steps.size else 0
    window = 3 + 2 * min(int(grain / HEAVY_GRAIN), 2)
    return np.asarray(rgb2lab(np.asarray(small.filter(ImageFilter.MedianFilter(window)))))


def _box_of(mask: Mask) -> Box:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    edges = np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1])
    left, top, right, bottom = (edges / (mask.shape[::-1] * 2)).round(4).tolist()
    return left, top, right, bottom


def _sides(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def _grown(box: Box, share: float, margin: float = 0) -> Box:
    across, down = (side * share + margin for side in _sides(box))
    return box[0] - across, box[1] - down, box[2] + across, box[3] + down


def box_mask(box: Box, shape: tuple[int, ...]) -> Mask:
    left, top, right, bottom = np.clip(box, 0, 1) * (shape[::-1] * 2)
    mask = np.zeros(shape, bool)
    mask[int(top) : math.ceil(bottom), int(left) : math.ceil(right)] = True
    return mask


def _colour_name(colours: Pixels) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*colours.mean(axis=0) / 255)
    if value < 0.18 or saturation < 0.15:
        return "black" if value < 0.18 else "white" if value > 0.85 else "grey"
    name = _HUES[round(hue * 12) % 12]
    return "brown" if name == "orange" and value < 0.65 else name
