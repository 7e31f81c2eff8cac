import numpy as np
import pytest
from skimage import data
from skimage.metrics import structural_similarity

from impasto.imaging.classic import Classic, flat_colour, mse, rmse, ssim
from impasto.imaging.read import read_image


def test_ssim_is_scikit_images():
    one, other = data.astronaut()[:256, :256], data.astronaut()[3:259, :256]
    assert ssim(one, other) == structural_similarity(one, other, channel_axis=2)


def test_errors_have_their_scales_whatever_the_sizes():
    dark, light = np.full((40, 90, 3), 10, np.uint8), np.full((700, 300, 3), 61, np.uint8)
    assert rmse(dark, light) == pytest.approx(51)
    assert mse(light, dark) == pytest.approx(0.04)


def test_the_flat_scores_are_what_a_flat_colour_gets():
    scores = Classic(data.coffee())(flat_colour(data.coffee()))
    assert scores["ssim"] == pytest.approx(scores["flat_ssim"], abs=0.001)
    assert scores["rmse"] == pytest.approx(scores["flat_rmse"], abs=0.01)


@pytest.mark.parametrize(("name", "known"), [("mona-lisa", 0.452), ("starry-night", 0.151)])
def test_a_flat_colour_has_its_known_ssim(shared, name, known):
    target = read_image(shared / "paintings" / f"{name}.jpg")
    assert ssim(target, flat_colour(target)) == pytest.approx(known, abs=0.001)
