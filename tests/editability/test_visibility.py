import numpy as np
import pytest
from PIL import Image, ImageDraw

from impasto.editability.visibility import Appearance


def picture(seed, grain, centre=(120, 90), colour=(70, 70, 70)):
    """A grey disc on lighter grey, under grain in blocks of 3 pixels."""
    image = Image.new("RGB", (480, 360), (150, 150, 150))
    if centre:
        ImageDraw.Draw(image).circle(centre, 30, colour)
    noise = np.random.default_rng(seed).normal(0, grain, (120, 160, 1)).repeat(3, 0).repeat(3, 1)
    return Appearance(np.clip(np.asarray(image) + noise, 0, 255).astype(np.uint8))


def noticed(before, after):
    return before.shapes_changed(after, np.zeros(before.planes.shape[1:], bool))


@pytest.mark.parametrize("grain", [10, 40, 70])
def test_new_grain_is_not_noticed(grain):
    assert not noticed(picture(1, grain), picture(2, grain)).any()


@pytest.mark.parametrize("grain", [0, 40, 70])
@pytest.mark.parametrize(
    "change",
    [{"centre": (150, 90)}, {"centre": None}, {"colour": (110, 55, 45)}],
    ids=["moves", "vanishes", "changes colour"],
)
def test_a_shape_that_changes_is_noticed_under_any_grain(grain, change):
    changed = noticed(picture(1, grain), picture(2, grain, **change))
    assert changed[30:60, 45:75].mean() > 0.1
    assert not changed[100:].any()
