import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import impasto
from impasto.core.suite import Selection
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.media.solid import actions
from impasto.media.solid.camera import Camera
from impasto.media.solid.mesh import joined
from impasto.media.solid.model import build
from impasto.media.solid.render.raster import FAR, NOTHING, project, rasterise
from impasto.media.solid.score import floor
from impasto.media.solid.score.likeness import SolidLikeness
from impasto.media.solid.score.surface import outer_surface
from impasto.media.solid.tasks import start_of, target_of
from impasto.suites.lookup import is_evaluation_task
from impasto.suites.solids import SUITE
from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.geometry import WORLD
from impasto.suites.solids.shapes import Symmetry
from impasto.suites.solids.suite import FROZEN
from impasto.suites.solids.tiers import INTRICATE, OBJECTS

SOLID = Selection(medium="solid", size=64)
TIERS_OF = {family.__name__: (1, 2) for family in OBJECTS}
TIERS_OF |= {family.__name__: (2, 3, 4, 5) for family in INTRICATE}
COMPLETIONS = ["antlers", "beetle", "chandelier", "satellite", "stairs", "tumbleweed"]


@cache
def task_of(family, place, seed=None):
    """`place` is an index into the family's tiers."""
    where = {"family": family, "tier": str(TIERS_OF[family][place])}
    return next(SUITE.tasks(replace(SOLID, where=where, seed=seed)))


def test_the_frozen_list_has_every_family_in_its_tiers_and_starts_with_a_fair_sample():
    rows = list(SUITE.listing(SOLID))
    assert len({row["id"] for row in rows}) == FROZEN >= 120
    wanted = {(family, tier) for family, tiers in TIERS_OF.items() for tier in tiers}
    assert {(row["family"], row["tier"]) for row in rows} == wanted
    assert set(Counter(row["tier"] for row in rows).values()) == {FROZEN // 5}
    assert len({row["family"] for row in rows[:10]}) >= 8
    assert {row["tier"] for row in rows[:5]} == {1, 2, 3, 4, 5}
    assert {row["kind"] for row in rows[:10]} == {"replication", "inpainting-hidden"}


@pytest.mark.slow
def test_the_frozen_list_does_not_change_and_uses_every_shape():
    """After changing a family, raise VERSION as well as changing this digest."""
    tasks = list(SUITE.tasks(SOLID))
    assert digest_of([[task.key.digest, task.budget] for task in tasks])[:16] == "978725aa55632b13"
    calls = [call for task in tasks for call in task.key.strokes_to_draw()]
    tools = {action.tool for action in actions.SHAPES} | {"mirror_part", "repeat_part"}
    assert {call["tool"] for call in calls} == tools
    assert {"cut", "rotation", "smooth"} <= {name for call in calls for name in call["args"]}
    for task in tasks:
        assert task.budget >= 3 * len(task.key.strokes_to_draw())
        assert len({part.name for part in task.key.parts}) == len(task.key.parts)


def test_seeds_and_training_give_other_objects_without_end():
    def first(**changes):
        return next(SUITE.tasks(replace(SOLID, **changes)))

    training = SUITE.training_task(7, 0, "solid", 64)
    tasks = [first(), first(seed=7), first(seed=8), training]
    assert len({task.key.digest for task in tasks}) == 4
    assert first(seed=7).key == tasks[1].key
    assert [is_evaluation_task(task.suite, task.id) for task in tasks] == [True, *[False] * 3]
    assert not list(SUITE.tasks(replace(SOLID, seed=7, only=training.id)))
    far = next(islice(SUITE.listing(replace(SOLID, seed=7, limit=5000)), 4000, None))
    assert first(seed=7, only=far["id"]).id == far["id"]
    assert not list(SUITE.listing(replace(SOLID, seed=7, limit=1, where={"tier": "9"})))


def test_another_medium_is_refused():
    with pytest.raises(InputError, match="needs the medium solid, not ink"):
        next(SUITE.tasks(Selection(medium="ink")))


@pytest.mark.parametrize(
    "add",
    [
        lambda a, pose: a.box(pose, 5, 12, 30),
        lambda a, pose: a.ellipsoid(pose, 5, 12, 30),
        lambda a, pose: a.torus(pose, 20, 4),
        lambda a, pose: a.plate(pose, [(0, 0), (30, 4), (6, 18)], 3),
        lambda a, pose: a.lathe(pose, [(12, 0), (3, 10), (6, 30)]),
        lambda a, pose: a.cone(pose(), pose(3, 4, 30), 9),
        lambda a, pose: a.tube([pose(), pose(20, 0, 4), pose(20, 20, 30)], 5, 1),
    ],
)
@pytest.mark.parametrize("pitch", [40, 90])
def test_a_posed_shape_and_its_mirror_image_are_built_where_they_were_meant(add, pitch):
    mirror = WORLD.turned(z=20)
    assembly = Assembly()
    assembly.part("shape", "red", Symmetry.mirror(mirror))
    add(assembly, WORLD.at(30, 5).turned(25, pitch, -70))
    fit = assembly.fit()
    one, other = (build([call]) for call in assembly.parts(fit)[0].strokes)
    low, high = joined([one, other]).bounds
    assert (high - low).max() == pytest.approx(100, abs=0.3)
    assert low + high == pytest.approx(0, abs=0.3)
    normal, point = mirror.direction(x=1), fit.point(mirror.origin)
    image = one.vertices - 2 * np.outer((one.vertices - point) @ normal, normal)
    assert image.max(0) == pytest.approx(other.bounds[1], abs=0.3)
    assert image.mean(0) == pytest.approx(other.vertices.mean(0), abs=0.5)


def copies_by_the_brief(brief, mesh):
    """Uses nothing but the words and numbers that the agent is given."""
    point, direction = (np.array(text.split(","), float) for text in re.findall(r"\[(.*?)]", brief))
    offsets = mesh.vertices - point
    if "mirror image" in brief:
        places = [offsets - 2 * np.outer(offsets @ direction, direction)]
    else:
        copies = int(re.search(r"(\d+) copies", brief)[1])
        angle = float(re.search(r"by (\S+) degrees", brief)[1])
        rise = float(found[1]) if (found := re.search(r"by (\S+) units", brief)) else 0
        places = [
            Rotation.from_rotvec(direction * n * angle, degrees=True).apply(offsets)
            + direction * n * rise
            for n in range(1, copies + 1)
        ]
    return [replace(mesh, vertices=(place + point).astype(np.float32)) for place in places]


@pytest.mark.slow
@pytest.mark.parametrize("place", [0, -1])
@pytest.mark.parametrize("family", COMPLETIONS)
def test_the_rule_in_the_brief_gives_the_answer(family, place):
    task = task_of(family, place)
    start = start_of(task)
    likeness = SolidLikeness(target_of(task), start)
    assert not task.target_shown
    assert likeness(joined([start, *copies_by_the_brief(task.brief, start)])) >= 0.98
    assert likeness(start) == 0


def seen(mesh, points, step=45):
    """Whether each point is in front in one of some views that are `step` degrees apart."""
    size, found = (384, 384), np.zeros(len(points), bool)
    rises = range(step - 90, 90, step)
    angles = [(turn + rise / 2, rise) for turn in range(0, 360, step) for rise in rises]
    for azimuth, elevation in [*angles, (0, 90), (0, -90)]:
        camera = Camera(azimuth, elevation)
        depths, faces = np.full(size, FAR, np.float32), np.full(size, NOTHING, np.int32)
        rasterise(project(mesh.vertices, camera.projection(size)), mesh.faces, 0.0, depths, faces)
        x, y, depth = project(points.astype(np.float32), camera.projection(size)).T
        found |= np.abs(depths[y.astype(int), x.astype(int)] - depth) < 0.5 * camera.scale(size)
    return found


def test_a_buried_point_is_not_seen():
    ball = build([{"tool": "add_sphere", "args": {"center": [0, 0, 0], "radius": 20}}])
    assert seen(ball, np.array([[0, 0, 20], [0, 0, 19]])).tolist() == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "place", "step"),
    [(family, 1, 45) for family in TIERS_OF] + [(family.__name__, -1, 30) for family in INTRICATE],
)
def test_all_that_is_scored_can_be_seen(family, place, step):
    target = target_of(task_of(family, place))
    assert np.ptp(target.bounds, axis=0).max() == pytest.approx(100, abs=0.3)
    assert target.bounds.mean(axis=0) == pytest.approx(0, abs=0.2)
    surface = outer_surface(target.vertices, target.faces)
    parts, visible = target.parts[surface.faces], seen(target, surface.points, step)
    assert surface.areas[visible].sum() > 0.99 * surface.areas.sum()
    assert set(parts[visible]) == set(range(len(target.names)))


@pytest.mark.slow
@pytest.mark.parametrize("family", sorted(set(TIERS_OF) - set(COMPLETIONS)))
def test_no_plain_solid_is_close_to_the_simplest_tier(family):
    assert floor(target_of(task_of(family, 0))) <= 0.35


@pytest.mark.slow
@pytest.mark.parametrize("family", [family.__name__ for family in INTRICATE])
def test_another_object_of_the_family_earns_little_in_the_fullest_tier(family):
    task, other = task_of(family, -1), task_of(family, -1, seed=1)
    assert SolidLikeness(target_of(task), start_of(task))(target_of(other)) <= 0.12


@pytest.mark.slow
def test_the_oracle_builds_the_smoke_subset_and_blank_gets_nothing(tmp_path):
    rows = impasto.run("solids:smoke", agents=["oracle", "blank"], size=96, out=tmp_path)
    assert Counter(row["agent"] for row in rows) == {"oracle": 4, "blank": 4}
    assert {row["labels"]["kind"] for row in rows} == {"replication", "inpainting-hidden"}
    for row in rows:
        likeness = row["scores"]["likeness"]
        assert likeness >= 0.98 if row["agent"] == "oracle" else likeness == 0
