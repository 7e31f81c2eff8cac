"""On line art, a stroke that is further off never scores more."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from impasto.core.suite import Selection
from impasto.imaging.likeness import Likeness
from impasto.suites.figures import SUITE

NEAR = 0.03  # Of the side. Within this, every pixel costs.
RIPPLE = 0.01  # Further off, the score may vary by this much with the stroke's place on the grid.

seeded = settings(max_examples=15, derandomize=True, deadline=None, database=None)


def points(left, right):
    return st.tuples(st.floats(left, right), st.floats(0.1, 0.9))


@st.composite
def scenes(draw):
    """An upright or slanting line, and others to its left, which it will not meet as it moves."""
    side = draw(st.sampled_from([256, 400, 1024]))
    x, lean = draw(st.floats(0.6, 0.7)), draw(st.floats(-0.1, 0.1))
    line = [(x, draw(st.floats(0.1, 0.4))), (x + lean, draw(st.floats(0.6, 0.9)))]
    others = draw(st.lists(st.lists(points(0.05, 0.4), min_size=2, max_size=4), max_size=4))
    width = max(1, round(side * draw(st.floats(0, 0.012))))
    return Scene(side, width, line, others, inpainting=draw(st.booleans()))


class Scene:
    def __init__(self, side, width, line, others, inpainting):
        self.side, self.width, self._line = side, width, line
        self._start = self._drawn(others, width)
        target = np.minimum(self._start, self._drawn([line], width))
        self._likeness = Likeness(target, self._start if inpainting else None)

    def score(self, shift=0, width=None, length=1.0):
        first, last = np.array(self._line)
        line = self._drawn([[first, first + length * (last - first)]], width or self.width)
        return self._likeness(np.minimum(self._start, np.roll(line, shift, axis=1)))

    def _drawn(self, strokes, width):
        page = Image.new("RGB", (self.side, self.side), "white")
        for stroke in strokes:
            ImageDraw.Draw(page).line((self.side * np.ravel(stroke)).round().tolist(), 0, width)
        return np.asarray(page)


def falls(scores):
    return all(more > less for more, less in pairwise(scores))


@pytest.mark.slow
@seeded
@given(scenes())
def test_a_stroke_scores_less_with_every_pixel_that_it_moves(scene):
    reach = round(NEAR * scene.side)
    near = [scene.score(shift) for shift in range(reach + 1)]
    assert falls(near), near
    far = near[-1:] + [scene.score(shift) for shift in range(reach, 5 * reach, reach // 3)]
    assert (far - np.minimum.accumulate(far)).max() < RIPPLE, far


@pytest.mark.slow
@seeded
@given(scenes())
def test_a_stroke_scores_less_the_more_its_width_is_off(scene):
    for widths in range(scene.width, scene.width + 9, 2), range(scene.width, 0, -2):
        scores = [scene.score(width=width) for width in widths]
        assert falls(scores), scores


@pytest.mark.slow
@seeded
@given(scenes())
def test_a_stroke_scores_less_the_more_of_it_is_missing(scene):
    scores = [scene.score(length=fifths / 5) for fifths in range(5, 0, -1)]
    assert falls(scores), scores


@pytest.mark.slow
@pytest.mark.parametrize("direction", [-1, 1])
def test_the_missing_line_of_a_grid(direction):
    task = next(task for task in SUITE.tasks(Selection()) if task.id.startswith("grids-v1-086"))
    target, start = task.target.pixels, task.start.pixels
    line = np.where(target < start, target, 255).astype(np.uint8)
    likeness = Likeness(target, start)
    scores = [likeness(np.minimum(start, np.roll(line, direction * n, 1))) for n in range(40)]
    assert scores[0] > 0.99
    assert falls(scores), scores
