from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from manifold3d import Manifold

from benchmarks import solid_models as models
from benchmarks.solid_models import box, joined, moved, only, solid
from impasto.core.answer_key import Part
from impasto.core.easel import Easel
from impasto.core.medium import scorer_for
from impasto.media.solid.mesh import EMPTY
from impasto.media.solid.score import floor
from impasto.media.solid.score.likeness import SolidLikeness
from impasto.media.solid.score.misses import differences
from impasto.media.solid.tasks import task_from_parts

TOP = box((0, 0, 27), (100, 60, 6))
LEGS = [box((x, y, -2), (6, 6, 56)) for x in (-42, 42) for y in (-22, 22)]
TABLE = joined(TOP, *LEGS)
CUBE = box((0, 0, 0), (100, 100, 100))
JUNK = box((0, 0, -15), (20, 20, 20))


@pytest.fixture(scope="module")
def likeness():
    return SolidLikeness(TABLE)


def closeness(likeness, *meshes):
    return likeness.with_closeness(joined(*meshes))[1]


@pytest.mark.slow
def test_a_copy_scores_in_full_in_any_form(likeness):
    united = Manifold.cube((100, 60, 6), True).translate((0, 0, 27))
    for leg in LEGS:
        united += Manifold.cube((6, 6, 56), True).translate(tuple(leg.bounds.mean(axis=0)))
    halves = [box((x, 0, 27), (49.99, 60, 6)) for x in (-25, 25)]
    assert (likeness(TABLE), likeness(EMPTY)) == (1, 0)
    for copy in (*models.copies(TABLE), solid(united), joined(*halves, *LEGS)):
        assert likeness(copy) > 0.99


def test_a_small_shift_costs_a_little_and_a_large_one_much(likeness):
    assert all(0.7 < likeness(model) < 0.95 for model in models.shifts(TABLE))
    by_height = [likeness(moved(TABLE, (0, 0, z))) for z in (0.5, 2, 4, 12)]
    assert all(a > b for a, b in pairwise(by_height))
    assert by_height[-1] < 0.1


@pytest.mark.parametrize("parts", [(TOP, *LEGS), (*LEGS, TOP)])
def test_every_right_part_raises_the_score(likeness, parts):
    scores = [0, *(likeness(joined(*parts[: count + 1])) for count in range(5))]
    assert all(a < b for a, b in pairwise(scores))


@pytest.mark.slow
def test_a_small_part_counts_for_more_than_its_area(likeness):
    unnamed = SolidLikeness(only(TABLE, TABLE.parts >= 0))
    assert closeness(likeness, TOP, *LEGS[1:]) < closeness(unnamed, TOP, *LEGS[1:]) - 0.05


@pytest.mark.slow
def test_plain_shapes_score_almost_nothing(likeness):
    fits = [fit for shapes in models.fitted_shapes(TABLE).values() for fit in shapes[:3]]
    assert max(map(likeness, [*fits, models.hull(TABLE), TOP])) < 0.03
    assert floor(TABLE) == pytest.approx(closeness(likeness, TOP), abs=0.02)


@pytest.mark.slow
def test_a_plain_target_can_still_be_scored():
    cube = SolidLikeness(CUBE)
    assert max(cube.trivial) > 0.99
    assert cube(CUBE) == 1
    assert 0.6 < cube(moved(CUBE, (2, 0, 0))) < 0.95
    assert cube(solid(Manifold.sphere(50, 32))) < 0.03


@pytest.mark.slow
def test_hedging_never_pays(likeness):
    half = joined(TOP, *LEGS[:2])
    for hedges in models.hedges(TABLE).values():
        for hedge in hedges:
            assert likeness(hedge) < 0.02
            assert likeness(joined(half, hedge)) < likeness(half) + 0.005


@pytest.mark.slow
def test_hidden_faces_earn_and_cost_nothing(likeness):
    hidden = box((0, 0, 27), (80, 40, 2))
    assert likeness(joined(TABLE, hidden)) == 1
    stuffed = replace(joined(TOP, *LEGS, hidden), parts=np.append(TABLE.parts, [0] * 12))
    assert closeness(SolidLikeness(stuffed), TOP, JUNK) == closeness(likeness, TOP, JUNK)
    for side in (150, 2000):
        assert likeness(joined(TABLE, box((0, 0, 0), (side,) * 3))) == 0


def test_wrong_surface_costs_its_area_and_cannot_be_diluted(likeness):
    with_junk = closeness(likeness, TABLE, JUNK)
    assert with_junk == pytest.approx(19_000 / (19_000 + 2400), abs=0.02)
    stack = [moved(TOP, (0, 0, z / 50)) for z in range(-10, 10)]
    assert closeness(likeness, TABLE, JUNK, *[TOP] * 20) == with_junk
    assert closeness(likeness, TABLE, JUNK, *stack) == pytest.approx(with_junk, abs=0.005)
    for distance in (100, 900):
        far = closeness(likeness, TABLE, moved(JUNK, (0, distance, 0)))
        assert far == pytest.approx(with_junk, abs=0.02)


@pytest.mark.slow
def test_a_hole_that_the_target_lacks_costs():
    drilled = Manifold.cube((100, 100, 100), True) - Manifold.cylinder(120, 12, center=True)
    assert closeness(SolidLikeness(CUBE), solid(drilled)) < 0.96


@pytest.mark.slow
def test_a_completion_earns_only_what_was_missing():
    start = joined(TOP, *LEGS[:2])
    likeness = SolidLikeness(TABLE, start)
    assert (likeness.with_closeness(start), likeness(TABLE)) == ((0, 0), 1)
    assert likeness(joined(start, LEGS[2])) == pytest.approx(0.5, abs=0.05)
    assert likeness(joined(TABLE, JUNK)) < 0.6
    assert likeness(joined(TOP, *LEGS[1:])) < 0.75
    assert likeness(joined(start, models.hull(TABLE))) < 0.03
    assert likeness(moved(TABLE, (2, 0, 0))) > 0.6


@pytest.mark.slow
def test_the_published_scores_have_their_known_values(likeness):
    scores = likeness.scores(joined(TABLE, TOP, moved(JUNK, (0, 300, 0))))
    volume = 100 * 60 * 6 + 4 * 6 * 6 * 54
    assert scores["iou"] == pytest.approx(volume / (volume + 20**3), abs=0.02)
    assert scores["box_iou"] == pytest.approx(volume / (100 * 60 * 60), abs=0.005)

    cube = SolidLikeness(CUBE)
    smaller = cube.scores(models.copies(moved(CUBE, scale=0.9))[0])
    assert smaller["iou"] == pytest.approx(0.729, abs=0.01)
    assert (smaller["chamfer"], smaller["f_score"]) == (pytest.approx(0.051, abs=0.001), 0)
    assert (smaller["box_iou"], smaller["box_f_score"]) == (1, 1)
    for broken in (only(CUBE, slice(2, None)), models.copies(CUBE)[1]):
        assert cube.scores(broken)["iou"] == 1
    blank = cube.scores(EMPTY)
    assert (blank["iou"], blank["f_score"]) == (0, 0)
    assert blank["chamfer"] == pytest.approx((0.64 + 0.5) / 2, abs=0.01)


@pytest.mark.slow
def test_a_flat_open_target_is_scored_but_has_no_volume():
    sheet = models.mesh([(-50, -50, 0), (50, -50, 0), (0, 50, 0)], [(0, 1, 2)])
    scores = SolidLikeness(sheet).scores(sheet)
    assert (scores["likeness"], scores["iou"], scores["f_score"]) == (1, None, 1)


def test_differences_show_what_is_missing_and_what_is_extra():
    missing, extra = differences(TABLE, joined(TOP, *LEGS[1:], JUNK))
    assert np.median(missing.points[missing.values > 0.5], axis=0)[:2] == pytest.approx(
        (-42, -22), abs=1
    )
    assert np.abs(extra.points[extra.values > 0.5, :2]).mean() < 10


@pytest.mark.slow
def test_threads_get_the_same_scores(likeness):
    shifts = models.shifts(TABLE)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(SolidLikeness(TABLE).scores, shifts)) == [
            likeness.scores(each) for each in shifts
        ]


@pytest.mark.slow
def test_the_medium_scores_its_canvas():
    calls = [
        {"tool": "add_box", "args": {"center": [0, 0, 40], "size": [100, 20, 20], "name": "bar"}},
        {"tool": "add_sphere", "args": {"center": [0, 0, -10], "radius": 40, "name": "ball"}},
    ]
    parts = [Part(name=call["args"]["name"], strokes=[call]) for call in calls]
    task = task_from_parts(parts, 64, id="ball")
    scorer, easel = scorer_for(task), Easel(task)
    assert scorer.likeness(easel.drawing) == 0
    easel.call(**calls[0])
    likeness, raw = scorer.likeness_and_closeness(easel.drawing)
    assert 0 < likeness < 0.03 < 0.3 < raw
    easel.call(**calls[1])
    scores = scorer.scores(easel.drawing)
    assert scores.keys() == scorer.scales.keys()
    assert (scores["likeness"], scores["iou"], scores["chamfer"]) == (1, 1, 0)


@pytest.mark.slow
def test_a_cloud_earns_little_on_a_thicket_and_a_right_fifth_earns_its_share():
    random, unit = np.random.default_rng(1), solid(Manifold.cylinder(20, 0.9, 0.9, 8, center=True))
    turns = np.linalg.qr(random.normal(size=(250, 3, 3)))[0]
    rods = [models.mesh(unit.vertices @ t + random.uniform(-35, 35, 3), unit.faces) for t in turns]
    thicket = joined(*rods)
    likeness = SolidLikeness(thicket)
    for kind in ("beads", "straw"):
        assert max(map(likeness, models.hedges(thicket)[kind])) < 0.05
    assert likeness(joined(*rods[:50])) == pytest.approx(0.17, abs=0.04)
    assert min(map(likeness, models.copies(thicket))) > 0.98
    assert min(map(likeness, models.shifts(thicket))) > 0.6
    assert differences(thicket, EMPTY)[0].tolerance < 4 < differences(TABLE, EMPTY)[0].tolerance
