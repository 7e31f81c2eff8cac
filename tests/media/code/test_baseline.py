"""The baseline in code."""

import re

import numpy as np
import pytest
import skimage.data
from PIL import Image

from benchmarks.replay.lookalikes import line_art, pattern
from impasto import Easel, Task
from impasto.imaging.likeness import Likeness
from impasto.imaging.picture import Picture
from impasto.media.code import baseline as code
from impasto.media.code.engine import render


def photograph(size):
    return np.asarray(Image.fromarray(skimage.data.astronaut()).resize(size))


def painted(pixels):
    target = Picture.from_pixels(pixels)
    easel = Easel(Task(id="t", medium="code", size=target.size, target=target))
    for call in code.calls(easel):
        assert not easel.call(*call).error
    easel.call("stop")
    assert easel.result.status == "finished", easel.result.reason
    return easel


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "expected"),
    [(lambda: photograph((256, 256)), 0.65), (lambda: render(line_art(), (320, 240)).pixels, 0.35)],
    ids=["photograph", "line art"],
)
def test_it_keeps_the_invariants_and_earns_a_score(make, expected):
    target = make()
    assert Likeness(target)(painted(target).pixels()) == pytest.approx(expected, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        lambda: np.full((40, 60, 3), 255, np.uint8),
        lambda: np.zeros((40, 60, 3), np.uint8),
        lambda: photograph((16, 16)),
        lambda: photograph((300, 2)),
        lambda: np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8),
        lambda: render(pattern("checkerboard"), (320, 240)).pixels,
    ],
    ids=["white", "black", "tiny", "sliver", "noise", "checkerboard"],
)
def test_it_keeps_the_invariants_on_odd_targets(make):
    painted(make())


@pytest.mark.slow
def test_removing_a_region_leaves_the_brushwork_elsewhere_alone():
    size = 200, 200
    source = code.write_program(photograph(size))
    calls = re.findall(r"^paint\w+\(\);$", source, re.MULTILINE)
    assert len(set(calls)) == len(calls) > 20
    whole, without = (render(text, size).pixels for text in (source, source.replace(calls[12], "")))
    assert 0 < (whole != without).any(axis=2).mean() < 0.12
