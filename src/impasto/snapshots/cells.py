"""Reading marks, or the finished picture, as a grid of cells beside the target's same cells."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from impasto.snapshots.groups import MarkGroup
from impasto.snapshots.lattice_search import RASTER, best_lattice
from impasto.snapshots.marks import Floats
from impasto.snapshots.sampler import PAGE, Box, Sampler
from impasto.snapshots.unwarping import unwarped

Method = Image.Resampling

_METHODS = (Method.BOX, Method.LANCZOS, Method.BILINEAR, Method.NEAREST)
_SAMPLED_MARKS = 16_000
_FINEST = 64
_ONE_EACH = range(200, _FINEST**2)
"""So many marks have a cell each. Fewer could agree with the target by luck."""
_INNER_LIKENESS = 0.3
_PICTURE_SCALES = (24, 34, 48, 72)
_UNWARPED_SCALE = 48


@dataclass(frozen=True, eq=False)
class Cells:
    """Both arrays are rows × columns × axes. A cell without a mark is NaN in `drawn`."""

    drawn: Floats
    wanted: list[Floats]
    """The target, in each of the ways in which it could have been sampled."""
    box: Box
    is_lattice: bool = False
    """Whether the cells are the drawing's own: its marks, or a lattice behind them."""


def lattice_cells(group: MarkGroup, target: Sampler) -> Iterator[Cells]:
    """One cell for each mark, if they stand in rows and columns."""
    if group.lattice:
        box = _on_page(group.extent)
        drawn = _binned(group, group.colours, *group.lattice, group.extent)
        yield Cells(
            drawn, [target.resized(*group.lattice, way, box) for way in _METHODS], box, True
        )


def averaged_lattice_cells(group: MarkGroup, target: Sampler) -> Iterator[Cells]:
    """The same, but only if cells on the target's edges hold the mixture that averaging gives."""
    for cells in lattice_cells(group, target):
        drawn, *averages, point = (grid[..., 0] for grid in (cells.drawn, *cells.wanted))
        mixing = np.abs(averages[0] - point)
        errors = np.abs(drawn - np.array(averages)).min(axis=0)[mixing > 10]
        if len(errors) >= 30 and (errors < mixing[mixing > 10] / 3).mean() > 0.6:
            yield cells


def sampled_cells(group: MarkGroup, target: Sampler) -> Iterator[Cells]:
    """The marks' colours, and the target's colours under them, averaged in the same cells."""
    group = group.at_most(_SAMPLED_MARKS)
    left, top, right, bottom = box = group.extent
    aspect = float(np.clip(target.aspect * (right - left) / (bottom - top), 1 / 16, 16))
    under = [target.mean_in(group.centres, group.sizes * share) for share in (1, 0.5)]
    values = np.hstack([group.colours, *under, target.at(group.centres)])
    finest = min(len(group) ** 0.5, _FINEST)
    for scale in (finest, finest * 0.65, finest * 0.42):
        if scale >= 10:
            means = _binned(group, values, *_shape(scale, aspect), box)
            drawn, *wanted = np.split(means, 4, axis=2)
            yield Cells(drawn, wanted, box, scale == finest and len(group) in _ONE_EACH)


def picture_cells(picture: Sampler, target: Sampler, shift: Floats) -> Iterator[Cells]:
    (left, top), (right, bottom) = np.maximum(shift, 0).tolist(), np.minimum(shift + 1, 1).tolist()
    box, source = (left, top, right, bottom), (1 - right, 1 - bottom, 1 - left, 1 - top)
    for scale in _PICTURE_SCALES:
        shape = _shape(scale, target.aspect)
        drawn = picture.resized(*shape, Method.BOX, source)
        yield Cells(drawn, [target.resized(*shape, Method.BOX, box)], box)


def unwarped_cells(picture: Sampler, target: Sampler) -> Iterator[Cells]:
    shape = _shape(_UNWARPED_SCALE, target.aspect)
    drawn = unwarped(picture, target).resized(*shape, Method.BOX)
    yield Cells(drawn, [target.resized(*shape, Method.BOX)], PAGE)


def finest_cells(picture: Sampler) -> Cells:
    """To be shown, and not compared."""
    return Cells(picture.planes.transpose(1, 2, 0), [], PAGE)


def hidden_lattice_cells(group: MarkGroup, target: Sampler) -> Iterator[Cells]:
    """Many marks that take their colours from a coarse grid over the page."""
    left, top, right, bottom = group.extent
    if min(right - left, bottom - top) < 0.8:
        return
    group = group.at_most(4 * _SAMPLED_MARKS)
    index = _index(group, RASTER, RASTER, PAGE)
    sums, counts = (
        np.bincount(index, weights, RASTER**2).astype(np.float32).reshape(RASTER, -1)
        for weights in (group.colours[:, 0], None)
    )
    shape = best_lattice(sums, counts, target)
    finer = _binned(group, group.colours[:, :1], *_tripled(shape), PAGE)
    yield from _hidden_cells(_binned(group, group.colours, *shape, PAGE), finer, target)


def ink_cells(group: MarkGroup, target: Sampler) -> Iterator[Cells]:
    """Marks of one colour, whose size or number gives the tone."""
    areas = group.sizes[:, 0] * group.sizes[:, 1]

    def ink(columns: int, rows: int, box: Box) -> Floats:
        total = np.bincount(_index(group, columns, rows, box), areas, columns * rows)
        tones = np.zeros((rows, columns, 3), np.float32)
        tones[..., 0] = (255 - 255 * total / total.max()).reshape(rows, columns)
        return tones

    raster = ink(RASTER, RASTER, PAGE)[..., 0]
    shape = best_lattice(raster, None, target)
    yield from _hidden_cells(ink(*shape, PAGE), ink(*_tripled(shape), PAGE), target)
    box = _on_page(group.extent)
    scales = [scale for scale in _PICTURE_SCALES if 2 * scale**2 < len(group)]
    for shape in [group.lattice] if group.lattice else [_shape(s, target.aspect) for s in scales]:
        wanted = [target.resized(*shape, way, box) for way in _METHODS]
        yield Cells(ink(*shape, group.extent), wanted, box, bool(group.lattice))


def _on_page(box: Box) -> Box:
    left, top = np.clip(box[:2], 0, 0.99).tolist()
    return left, top, min(max(box[2], left + 0.01), 1), min(max(box[3], top + 0.01), 1)


def hidden_lattice_in_picture(picture: Sampler, target: Sampler) -> Iterator[Cells]:
    lightness = picture.resized(RASTER, RASTER, Method.BOX)[..., 0]
    shape = best_lattice(lightness, None, target)
    drawn, finer = (picture.resized(*each, Method.BOX) for each in (shape, _tripled(shape)))
    yield from _hidden_cells(drawn, finer, target)


def _hidden_cells(drawn: Floats, finer: Floats, target: Sampler) -> Iterator[Cells]:
    """Nothing, if the drawing has the target's detail inside the cells: then it is no lattice."""
    rows, columns, _ = drawn.shape
    ours, theirs = map(_inner_detail, (finer, target.resized(3 * columns, 3 * rows, Method.BOX)))
    theirs[ours == 0] = 0
    if np.vdot(ours, theirs) > _INNER_LIKENESS * np.linalg.norm(ours) * np.linalg.norm(theirs):
        return
    wanted = [target.resized(columns, rows, way) for way in _METHODS]
    yield Cells(drawn, wanted, PAGE, True)
    # Interpolation mixes an eighth of each neighbour into a cell's mean. This undoes that.
    for axis in (0, 1):
        kernel = [0.042, -0.243, 1.402, -0.243, 0.042]
        drawn = ndimage.convolve1d(drawn, kernel, axis, mode="nearest")
    yield Cells(drawn, wanted, PAGE, True)


def _inner_detail(finer: Floats) -> Floats:
    """How each third of a cell differs from the mean of those round it."""
    lightness, filled = np.nan_to_num(finer[..., 0]), 1.0 - np.isnan(finer[..., 0])
    around = ndimage.uniform_filter(lightness, 3) / (ndimage.uniform_filter(filled, 3) + 1e-6)
    return np.asarray((lightness - around) * filled, np.float32)


def _tripled(shape: tuple[int, int]) -> tuple[int, int]:
    return 3 * shape[0], 3 * shape[1]


def _shape(scale: float, aspect: float) -> tuple[int, int]:
    """About `scale` squared square cells."""
    return max(2, round(scale * aspect**0.5)), max(2, round(scale / aspect**0.5))


def _index(group: MarkGroup, columns: int, rows: int, box: Box) -> NDArray[np.intp]:
    low, high = np.reshape(box, (2, 2))
    places = ((group.centres - low) / (high - low) * (columns, rows)).astype(int)
    x, y = places.clip(0, (columns - 1, rows - 1)).T
    return np.asarray(y * columns + x)


def _binned(group: MarkGroup, values: Floats, columns: int, rows: int, box: Box) -> Floats:
    index = _index(group, columns, rows, box)
    counts = np.bincount(index, minlength=columns * rows)
    sums = np.stack([np.bincount(index, column, columns * rows) for column in values.T], axis=1)
    means = sums / np.where(counts > 0, counts, np.nan)[:, None]
    return means.astype(np.float32).reshape(rows, columns, -1)
