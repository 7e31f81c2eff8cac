"""`no-replay` and the baseline. benchmarks/svg_replay measures far more cases."""

import numpy as np
import pytest
import skimage.data
from PIL import Image

from benchmarks.svg_replay import snapshots
from impasto.imaging.likeness import Likeness
from impasto.imaging.picture import Picture
from impasto.media.svg import MEDIUM
from impasto.media.svg.baseline import write_document
from impasto.snapshots.marks import Kind
from impasto.snapshots.patches import patch_agreements
from impasto.snapshots.sampler import Sampler

pytestmark = pytest.mark.slow

IMAGE = Image.fromarray(skimage.data.astronaut()).resize((256, 256))


def check(source, pixels=None):
    target = Picture.from_pixels(np.asarray(IMAGE) if pixels is None else pixels)
    return MEDIUM.check(source, target.size, target)


@pytest.mark.parametrize(
    "write", [each for each in snapshots.MOSAICS if each is not snapshots.ascii_art]
)
def test_a_mosaic_is_refused_in_any_encoding(write):
    checked = check(write(IMAGE.resize((28, 28), Image.Resampling.BOX)))
    assert [violation.invariant for violation in checked.violations] == ["no-replay"]


@pytest.mark.parametrize("way", ["default", "coarse", "black and white"])
def test_an_automatic_trace_is_refused(way):
    checked = check(snapshots.traced(IMAGE, way))
    assert [violation.invariant for violation in checked.violations] == ["no-replay"]
    assert checked.evidence.startswith(b"\x89PNG")


def test_a_trace_in_false_colours_is_found_by_its_outlines():
    source = snapshots.traced(IMAGE, "coarse").replace('fill="', 'stroke="#000" fill="none" id="')
    (violation,) = check(source).violations
    assert "automatic trace" in violation.message


def test_a_trace_of_a_thumbnail_is_found_by_its_colours():
    image = Image.fromarray(skimage.data.chelsea()).resize((256, 170))
    (violation,) = check(snapshots.traced(image, "thumbnail"), np.asarray(image)).violations
    assert "tiny differences" in violation.message


def test_bands_that_follow_a_broad_gradient_are_no_trace():
    ramp = np.linspace((20, 40, 120), (250, 200, 90), 256)
    grain = np.random.default_rng(0).normal(0, 4, (256, 256, 1))
    bands = "".join(
        f'<path d="M0 {y}h{256 + y / 7}v2H0z" fill="{snapshots.hex_of(ramp[y])}"/>'
        for y in range(0, 256, 2)
    )
    target = (ramp[:, None] + grain).clip(0, 255).astype(np.uint8)
    (surface,) = check(f'<svg viewBox="0 0 256 256">{bands}</svg>', target).render.surfaces
    (agreement,) = patch_agreements(surface.contours, Sampler(target))
    assert agreement.evidence > 100
    assert not agreement.is_beyond_the_eye


def test_a_mosaic_or_trace_of_another_picture_is_no_snapshot():
    other = Image.fromarray(skimage.data.coffee()).resize((256, 256))
    assert not check(snapshots.rectangles(other.resize((28, 28)))).violations
    assert not check(snapshots.traced(other, "coarse")).violations


def test_marks_follow_transforms_css_copies_and_subpaths():
    source = """<svg viewBox="0 0 128 128"><style>.a { fill: red; opacity: .5 }</style>
    <defs><path id="p" d="M0 0h4v4H0z m10 0h2v2h-2z"/></defs>
    <g transform="scale(2)"><use href="#p" class="a" x="5" y="1"/></g></svg>"""
    (surface,) = check(source).render.surfaces
    assert surface.marks.kinds.tolist() == [Kind.FILL] * 2
    assert surface.marks.boxes.tolist() == [[20, 4, 36, 20], [60, 4, 68, 12]]
    assert surface.marks.colours.tolist() == [[255, 0, 0, 0.5]] * 2


def test_the_baseline_keeps_the_rules_and_earns_a_score():
    checked = check(write_document(np.asarray(IMAGE)))
    assert (checked.violations, checked.render.warnings) == ([], ())
    assert Likeness(np.asarray(IMAGE))(checked.render.pixels) > 0.55


@pytest.mark.parametrize(
    "pixels",
    [np.full((40, 60, 3), 255, np.uint8), np.asarray(IMAGE.resize((300, 2)))],
    ids=["white", "sliver"],
)
def test_the_baseline_keeps_the_rules_on_odd_targets(pixels):
    assert not check(write_document(pixels), pixels).violations
