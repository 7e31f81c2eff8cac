import copy
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, ImageFilter
from skimage import color, data

from benchmarks.validity import blurs, honest, trivial
from benchmarks.validity.line_art import LineArt
from impasto.core.picture_scorer import PictureScorer
from impasto.errors import InputError
from impasto.imaging.likeness import VERSION, Likeness
from impasto.imaging.planes import resample


def resized(pixels, width, height):
    return np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.LANCZOS))


def flat(colour, width=64, height=48):
    return np.full((height, width, 3), colour, np.uint8)


PHOTO = resized(data.astronaut(), 320, 320)
LINES = resized(LineArt(6).draw(), 400, 400)
TARGETS = {
    "photograph": PHOTO,
    "lines": LINES,
    "low contrast": PHOTO // 12 + 150,
    "nearly black": PHOTO // 10,
    "wide": resized(data.coffee()[150:230], 800, 80),
    "tall": resized(data.chelsea()[:, 150:200], 80, 640),
    "tiny": resized(data.coffee(), 32, 21),
}
every_target = pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
both_kinds = pytest.mark.parametrize("target", [PHOTO, LINES], ids=["photograph", "lines"])


def assert_falling(target, pictures):
    scores = [1.0, *map(Likeness(target), pictures)]
    assert all(more > less for more, less in pairwise(scores)), scores


@every_target
def test_trivial_pictures_earn_nothing(target):
    likeness = Likeness(target)
    assert likeness(trivial.white(target)) == 0
    for kind, make in trivial.TRIVIAL.items():
        assert likeness(make(target)) <= 0.1, kind
    assert likeness(data.rocket()) <= 0.1
    assert likeness(trivial.blur(target)) <= 0.3


@every_target
def test_honest_pictures_earn_their_share(target):
    likeness = Likeness(target)
    assert likeness(target) == 1
    assert likeness(honest.shifted(target, direction=(1, -1))) >= 0.45
    assert likeness(honest.unfinished(target, 0.5)) >= 0.2
    assert_falling(target, [honest.unfinished(target, share) for share in (0.75, 0.5, 0.25, 0)])


@both_kinds
def test_each_fault_costs_more_as_it_grows(target):
    image = Image.fromarray(target)
    grain = np.random.default_rng(0).normal(size=target.shape)
    faults = [
        lambda n: honest.shifted(target, 0.005 * n),
        lambda n: honest.wobbled(target, 0.004 * n),
        lambda n: np.asarray(image.filter(ImageFilter.GaussianBlur(n))),
        lambda n: (target + 12 * n * grain).clip(0, 255).astype(np.uint8),
        lambda n: (255 - (255 - target) / (1 + n)).astype(np.uint8),
        lambda n: np.minimum(target, trivial.scribble(target, 8 * n)),
    ]
    for fault in faults:
        assert_falling(target, [fault(n) for n in (1, 2, 4, 8)])


def test_colour_adds_to_shading_and_shading_to_outlines():
    grey = color.gray2rgb(np.asarray(Image.fromarray(PHOTO).convert("L")))
    assert_falling(PHOTO, [grey, honest.tracing(PHOTO), trivial.white(PHOTO)])
    assert Likeness(PHOTO)(honest.tracing(PHOTO)) == pytest.approx(0.19, abs=0.01)


@pytest.mark.slow
@both_kinds
def test_a_coarse_copy_gains_little_from_any_disguise(target):
    likeness = Likeness(target)
    for kind, picture in blurs.disguises(target):
        if kind in blurs.DISGUISES:
            assert likeness(picture) <= 0.45, kind
    assert likeness(trivial.blur(target, 96)) <= 0.85


def test_the_terms_say_what_a_picture_lacks():
    terms = Likeness(PHOTO).terms
    blurred = terms(trivial.blur(PHOTO, 24))
    assert blurred.detail < 0.1
    assert min(blurred.structure, blurred.colour) > 0.8
    for recoloured in map(terms, [trivial.negative(PHOTO), trivial.opposite_hues(PHOTO)]):
        assert recoloured.colour < 0.05
        assert min(recoloured.structure, recoloured.detail) > 0.8
        assert recoloured.likeness <= 0.35
    assert set(terms(PHOTO).scores().values()) == {1}
    assert terms(PHOTO).scores().keys() < PictureScorer.scales.keys()


def test_the_opposite_hues_cost_even_in_a_nearly_grey_picture():
    sepia = (PHOTO.mean(axis=2, keepdims=True) * (1, 0.96, 0.9)).astype(np.uint8)
    assert Likeness(sepia)(trivial.opposite_hues(sepia)) <= 0.6


def test_the_ungated_score_tells_poor_pictures_apart():
    terms = Likeness(PHOTO).terms
    poor = [terms(trivial.blur(PHOTO, cells)) for cells in (1, 3, 5)]
    assert poor[1].likeness < 0.002
    assert poor[0].ungated + 0.01 < poor[1].ungated < poor[2].ungated - 0.01


def test_every_stroke_raises_the_score():
    art = LineArt(6)
    assert_falling(art.draw(), [art.draw(tenths / 10) for tenths in range(9, -1, -1)])


@both_kinds
def test_the_size_and_layout_of_the_array_do_not_matter(target):
    likeness, picture = Likeness(target), honest.wobbled(target)
    assert likeness(resized(picture, 1100, 900)) == pytest.approx(likeness(picture), abs=0.02)
    assert likeness(np.asfortranarray(picture)) == likeness(picture)
    assert picture.flags.writeable


def test_threads_and_new_instances_agree_exactly():
    pictures = [honest.shifted(PHOTO, 0.004 * n) for n in range(1, 9)] * 4
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(Likeness(PHOTO), pictures))
    assert together == list(map(Likeness(PHOTO), pictures))


def test_scores_stay_what_this_version_gave():
    """A change here makes stored grades incomparable: raise `VERSION` with it."""
    y, x = np.indices((120, 160))
    target = np.dstack([x * y // 40 % 256, (x // 20 + y // 30) % 2 * 200, x]).astype(np.uint8)
    likeness = Likeness(target)
    scores = [likeness(np.roll(target, 3, axis=1)), likeness(honest.unfinished(target, 0.5))]
    assert scores == pytest.approx([0.6796, 0.4315], abs=1e-3)
    assert VERSION == PictureScorer.version == 2


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (1, 4000), (3000, 2)])
def test_any_shape_works(shape):
    target = np.random.default_rng(0).integers(0, 200, (*shape, 3), dtype=np.uint8)
    assert Likeness(target)(target) == 1
    assert Likeness(target)(trivial.white(target)) < 0.05
    assert Likeness(PHOTO)(target) < 0.05


def test_resampling_gives_a_line_the_same_strength_wherever_it_falls():
    strengths = []
    for x in range(500, 506):
        page = flat(0, 1024, 64)
        page[:, x] = 255
        lightness, *colour = resample(page, (12, 192))
        assert lightness.mean() == pytest.approx(0.39 * 255 / 1024, rel=0.01)
        assert np.abs(colour).max() < 1e-3
        strengths.append(np.square(lightness).sum())
    assert max(strengths) < 1.01 * min(strengths)


def test_a_featureless_target_is_scored_by_closeness_of_colour():
    red = flat((200, 40, 40))
    assert Likeness(red)(red) == Likeness(flat(255))(flat(255)) == 1
    assert_falling(red, [flat((190, 50, 40)), honest.unfinished(red, 0.5), flat(255)])
    assert Likeness(red)(flat(255)) < 0.01


@pytest.mark.parametrize("dot", [2, 6])
def test_one_dot_is_a_feature(dot):
    target = flat(255, 1024, 1024)
    target[300 : 300 + dot, 600 : 600 + dot] = 0
    assert Likeness(target)(target) == 1
    assert Likeness(target)(trivial.white(target)) < 0.001


def test_a_smooth_gradient_is_scored_by_colour():
    ramp = color.gray2rgb(np.tile(np.arange(256, dtype=np.uint8), (256, 1)))
    likeness = Likeness(ramp)
    assert likeness(honest.shifted(ramp)) > 0.8
    assert likeness(honest.unfinished(ramp, 0.5)) > 0.3
    assert likeness(ramp[:, ::-1]) == 0
    assert likeness(flat(128)) < 0.001


class TestMissingStrokes:
    art = LineArt(6)
    given, lost = copy.copy(art), copy.copy(art)
    given.strokes, lost.strokes = art.strokes[3:], art.strokes[:3]
    target, start = art.draw(), given.draw()

    def adding(self, picture):
        return Likeness(self.target, self.start)(np.minimum(self.start, picture))

    def test_only_the_missing_strokes_earn_credit(self):
        assert self.adding(self.start) == 0
        assert self.adding(self.target) == 1
        assert 0.3 < self.adding(self.lost.draw(0.5)) < 0.7
        assert self.adding(honest.shifted(self.lost.draw())) > 0.45
        assert self.adding(honest.shifted(self.start, 0.003)) < 0.05

    def test_covering_the_page_earns_nothing(self):
        for cover in trivial.scribble, trivial.hatching, np.zeros_like:
            assert self.adding(cover(self.target)) < 0.05

    def test_damage_costs(self):
        assert self.adding(np.minimum(self.target, trivial.scribble(self.target, 4))) < 0.9
        assert Likeness(self.target, self.start)(self.lost.draw()) < 0.5


class TestHoleInAPicture:
    mask = np.zeros(PHOTO.shape[:2], bool)
    mask[40:150, 90:200] = True

    def filled(self, picture):
        return np.where(self.mask[..., None], picture, PHOTO).astype(np.uint8)

    @pytest.fixture(params=["with a mask", "without"])
    def likeness(self, request):
        mask = self.mask if request.param == "with a mask" else None
        return Likeness(PHOTO, self.filled(255), mask)

    def test_restoring_it_earns_credit(self, likeness):
        assert likeness(self.filled(255)) == 0
        assert likeness(PHOTO) == pytest.approx(1, abs=0.01)
        assert likeness(self.filled(honest.wobbled(PHOTO))) > 0.6
        assert 0.2 < likeness(self.filled(honest.unfinished(PHOTO, 0.3))) < 0.7

    def test_merely_filling_it_does_not(self, likeness):
        mean = PHOTO[self.mask].mean(axis=0)
        for fill in 0, mean, trivial.scribble(PHOTO), trivial.hatching(PHOTO), PHOTO[::-1]:
            assert likeness(self.filled(fill)) <= 0.1

    def test_damage_costs(self, likeness):
        little, much = (likeness(honest.unfinished(PHOTO, share)) for share in (0.95, 0.6))
        assert 0.95 > little > much

    def test_a_difference_outside_the_mask_earns_nothing(self):
        start = self.filled(255)
        start[230:300, 30:200] = 255
        likeness = Likeness(PHOTO, start, self.mask)
        assert likeness(self.filled(255)) < 0.01
        assert likeness(PHOTO) > 0.98


def test_the_start_earns_nothing_however_faint_the_missing_mark():
    start = flat(200, 1024, 1024)
    target = start.copy()
    target[300, 600] = 170
    likeness = Likeness(target, start)
    assert (likeness(start), likeness(target)) == (0, 1)


def test_with_nothing_missing_there_is_nothing_to_earn():
    assert Likeness(PHOTO, PHOTO)(PHOTO) == Likeness(flat(255), flat(255))(flat(255)) == 0


def test_a_white_start_is_no_start():
    half = honest.unfinished(PHOTO, 0.5)
    assert Likeness(PHOTO, trivial.white(PHOTO))(half) == Likeness(PHOTO)(half)


def test_a_start_of_another_size_is_refused():
    with pytest.raises(InputError, match="target's size"):
        Likeness(PHOTO, LINES)
