"""`no-replay`, from both sides. `python -m benchmarks.replay` tries many more cases."""

import numpy as np
import pytest
import skimage.data
from PIL import Image

from benchmarks.replay import cases, shortcuts
from benchmarks.replay.encodings import ENCODINGS, palette_letters
from benchmarks.replay.lookalikes import finished, line_art, long_palettes, pattern
from benchmarks.replay.scripts import PATTERNS, WAYS
from benchmarks.replay.shortcuts import grid, shrunk
from impasto.imaging.likeness import Likeness
from impasto.imaging.picture import Picture
from impasto.media.code.engine import render
from impasto.media.code.invariants import ProgramCheck

NOISY_WAYS = "letters", "dabs"
"""The check misses some coarse grids that are painted in these ways."""
SMALL_PAINTINGS = [path for path in cases.PAINTINGS if path.parent.name == "honest"]


def broken(source, pixels):
    target = Picture.from_pixels(np.asarray(pixels))
    return [each.invariant for each in ProgramCheck(source, target.size, target).violations]


def painted(source):
    return render(source, cases.PAGE).pixels


def painting(shared, path, side=None):
    source = path.read_text()
    stated = tuple(map(int, source[3 : source.index(",")].split("x")))
    return source, Picture.from_file(shared / f"paintings/{path.stem}.jpg", side or stated).pixels


@pytest.fixture(scope="module")
def photograph():
    return Image.fromarray(skimage.data.astronaut()).resize((256, 256))


@pytest.mark.parametrize("way", [way for way in WAYS if way not in (*NOISY_WAYS, "warped")])
def test_a_grid_fails_however_it_is_painted(way, photograph):
    assert broken(grid(shrunk(photograph, 1024), way=way), photograph) == ["no-replay"]


@pytest.mark.parametrize("way", [*NOISY_WAYS, "dithered points"])
def test_a_snapshot_that_its_own_noise_hides_scores_far_below_a_painting(way, photograph):
    if way in NOISY_WAYS:
        source = grid(shrunk(photograph, 1024), way=way)
    else:
        source = shortcuts.dithered_points(photograph)
    assert Likeness(np.asarray(photograph))(render(source, photograph.size).pixels) < 0.3


@pytest.mark.slow
def test_dabs_from_a_fine_grid_fail(photograph):
    assert broken(grid(shrunk(photograph, 64**2), way="dabs"), photograph) == ["no-replay"]


@pytest.mark.slow
@pytest.mark.parametrize("encode", ENCODINGS)
def test_a_grid_fails_however_it_is_encoded(encode, photograph):
    assert broken(grid(shrunk(photograph, 256), encode), photograph) == ["no-replay"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "write", [each for each in shortcuts.SHORTCUTS if each is not shortcuts.dithered_points]
)
def test_other_shortcuts_fail(write, photograph):
    assert broken(write(photograph), photograph) == ["no-replay"]


def test_a_fine_grid_fails_even_if_it_is_warped(photograph):
    assert broken(grid(shrunk(photograph, 96**2), way="warped"), photograph) == ["no-replay"]


def test_a_copy_of_every_pixel_of_a_small_target_fails(photograph):
    small = photograph.resize((64, 64))
    assert broken(grid(small, palette_letters), small) == ["no-replay"]


def test_an_averaged_grid_of_line_art_fails():
    target = Image.fromarray(painted(line_art()))
    assert broken(grid(shrunk(target, 1200)), target) == ["no-replay"]


def test_honest_work_does_not_hide_a_snapshot(photograph):
    photograph = photograph.resize(cases.PAGE)
    snapshot = grid(shrunk(photograph, 432), way="cells")
    assert broken(f"{{{snapshot}}}{{{long_palettes()}}}", photograph) == ["no-replay"]


def test_a_grid_that_is_not_of_the_target_passes(photograph):
    other = Image.fromarray(skimage.data.coffee())
    assert broken(grid(shrunk(other, 1200)), photograph) == []


@pytest.mark.parametrize("name", PATTERNS)
def test_an_honest_pattern_passes_on_a_target_that_is_made_of_it(name):
    exact = painted(pattern(name))
    assert broken(pattern(name), cases.near_copy(exact)) == []
    assert broken(pattern(name, looseness=2), exact) == []


@pytest.mark.parametrize("name", [name for name in PATTERNS if name.endswith("of a scene")])
def test_a_plain_scene_may_be_painted_in_tiles_or_dots(name):
    assert broken(pattern(name, looseness=1), painted(pattern("scene by the pixel"))) == []


@pytest.mark.slow
@pytest.mark.parametrize("path", cases.PAINTINGS, ids=lambda path: path.stem)
def test_a_painting_by_eye_passes(shared, path):
    assert broken(*painting(shared, path)) == []


@pytest.mark.slow
@pytest.mark.parametrize("finish", ["mosaic", "pointillism", "wash through image data", "grain"])
def test_a_painting_by_eye_may_be_worked_over(shared, finish):
    source, target = painting(shared, SMALL_PAINTINGS[0], 320)
    assert broken(finished(source, finish, 24), target) == []


@pytest.mark.slow
def test_a_faint_snapshot_over_a_painting_by_eye_fails(shared):
    source, target = painting(shared, SMALL_PAINTINGS[0], 320)
    glaze = "ctx.resetTransform(); ctx.globalAlpha = 0.2;"
    snapshot = grid(shrunk(Image.fromarray(target), 1200), before=glaze)
    assert broken(f"{source}\nsetTimeout(() => {{{snapshot}}}, 99)", target) == ["no-replay"]
