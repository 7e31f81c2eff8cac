"""The detector by itself, as a medium without JavaScript would call it."""

import numpy as np
import pytest
import skimage.data
from PIL import Image

from impasto.snapshots.evidence import evidence_picture
from impasto.snapshots.marks import Kind, Marks, Surface
from impasto.snapshots.search import find_snapshot


def tiles(colours, side):
    rows, columns, _ = colours.shape
    corners = np.mgrid[:rows, :columns][::-1].reshape(2, -1).T * side
    rgba = np.column_stack([colours.reshape(-1, 3), np.ones(len(corners))])
    boxes = np.hstack([corners, corners + side])
    kinds = np.full(len(corners), Kind.FILL, np.uint8)
    return Marks(kinds, boxes.astype(np.float32), rgba.astype(np.float32))


@pytest.fixture(scope="module")
def target():
    return np.asarray(Image.fromarray(skimage.data.astronaut()).resize((240, 240)))


def sampled(target):
    return np.asarray(Image.fromarray(target).resize((20, 20), Image.Resampling.BOX))


def test_a_hidden_mosaic_is_found_and_shown_beside_the_target(target):
    surface = Surface(tiles(sampled(target), 12), (240, 240))
    found = find_snapshot([surface], np.full_like(target, 255), target, "<svg/>")
    assert "400 filled shapes. In 20×20 cells, 100.0% of the local changes" in str(found)
    sheet = evidence_picture(found, target).astype(int)
    assert np.abs(sheet[28:496:24, 28:496:24] - sampled(target)).max() <= 1
    assert np.abs(sheet[16:496:2, 512:992:2] - target).mean() < 5


def test_a_surface_is_compared_with_the_part_of_the_target_where_it_shows(target):
    marks, white = tiles(sampled(target[20:140, 60:180]), 1), np.full_like(target, 255)
    placement = np.array([[6.0, 0, 60], [0, 6, 20], [0, 0, 1]])
    assert find_snapshot([Surface(marks, (20, 20), placement)], white, target, "")
    assert not find_snapshot([Surface(marks, (20, 20))], white, target, "")


@pytest.mark.parametrize("size", [(1, 1), (300, 2), (2, 300), (16, 16), (90, 60)])
@pytest.mark.filterwarnings("error")
def test_odd_marks_on_odd_pages_are_no_snapshot(size):
    chance = np.random.default_rng(0)
    target, picture = chance.integers(100, 130, (2, size[1], size[0], 3), np.uint8)
    heap, line, wild = (tiles(chance.uniform(0, 255, (12, 12, 3)), 0.1) for _ in range(3))
    heap.boxes[:] = 0, 0, 0.1, 0.1
    heap.colours[:, :3] = 0
    line.boxes[:, 1::2] = 0, 0.1
    wild.boxes[::2] = -np.inf, 0, np.inf, 3e38
    for marks in (heap, line, wild):
        assert find_snapshot([Surface(marks, size)], picture, target, "") is None
