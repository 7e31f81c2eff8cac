import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impasto import InputError
from impasto.media.solid import model
from impasto.media.solid.glb import from_glb, to_glb
from impasto.media.solid.model import build
from impasto.media.solid.tasks import mesh_of
from tests.media.solid.objects import LEG, TABLE, TOP, easel_after, table

CUBE = ("add_box", {"center": [0, 0, 0], "size": [20, 20, 20], "name": "cube"})
CORNER = [[0, 0], [30, 0], [30, 10], [10, 10], [10, 20], [0, 20]]


def volume(mesh):
    a, b, c = mesh.vertices[mesh.faces].astype(float).transpose(1, 0, 2)
    return (np.cross(a, b) * c).sum() / 6


def built(*calls):
    return mesh_of(easel_after(*calls).drawing)


@pytest.mark.parametrize(
    ("tool", "args", "bounds", "expected"),
    [
        ("box", {"center": [1, 2, 3], "size": [2, 4, 8]}, [[0, 0, -1], [2, 4, 7]], 64),
        ("box", {"centre": "(0, 0, 0)", "size": 2}, [[-1, -1, -1], [1, 1, 1]], 8),
        (
            "box",
            {"center": [9, 0, 0], "size": [2, 4, 8], "rotation": [90, 0, 90]},
            [[5, -1, -2], [13, 1, 2]],
            64,
        ),
        ("sphere", {"center": [0, 0, 5], "radius": 20}, [[-20, -20, -15], [20, 20, 25]], 33510),
        (
            "sphere",
            {"center": {"x": 0, "y": 0, "z": 0}, "radius": [30, 20, 10]},
            [[-30, -20, -10], [30, 20, 10]],
            25133,
        ),
        (
            "cylinder",
            {"start": [0, 30, 0], "end": [0, -10, 0], "radius": "10"},
            [[-10, -10, -10], [10, 30, 10]],
            12566,
        ),
        (
            "cone",
            {"start": [0, 0, 30], "end": [0, 0, 0], "radius": 10},
            [[-10, -10, 0], [10, 10, 30]],
            3142,
        ),
        (
            "torus",
            {"center": [0, 0, 0], "radius": 30, "tube_radius": 10, "axis": "X"},
            [[-10, -40, -40], [10, 40, 40]],
            59218,
        ),
        (
            "tube",
            {"points": [[0, 0, 0], [0, 0, 0], [40, 0, 0]], "radius": 10},
            [[-10, -10, -10], [50, 10, 10]],
            16755,
        ),
        ("extrusion", {"outline": CORNER, "start": 5, "end": 1}, [[0, 0, 1], [30, 20, 5]], 1600),
        (
            "extrusion",
            {"outline": [*CORNER[::-1], CORNER[-1]], "axis": "y", "start": 1, "end": 5},
            [[0, 1, 0], [30, 5, 20]],
            1600,
        ),
        (
            "extrusion",
            {"outline": CORNER, "axis": "x", "start": 1, "end": 5},
            [[1, 0, 0], [5, 30, 20]],
            1600,
        ),
        (
            "revolution",
            {"profile": CORNER, "axis": "y", "center": [0, 5, 0]},
            [[-30, 5, -30], [30, 25, 30]],
            31416,
        ),
    ],
)
def test_a_shape_has_its_place_and_its_volume(tool, args, bounds, expected):
    mesh = built((f"add_{tool}", args))
    assert mesh.bounds == pytest.approx(np.array(bounds), abs=1e-4)
    assert volume(mesh) == pytest.approx(expected, rel=0.025)


def test_a_smooth_tube_passes_through_its_points_and_tapers():
    points = [[0, 0, 0], [30, 0, 30], [60, 20, 0]]
    mesh = built(("add_tube", {"points": points, "radius": 6, "end_radius": 2, "smooth": True}))
    gaps = [np.linalg.norm(mesh.vertices - point, axis=1).min() for point in points]
    assert gaps == pytest.approx([6, 4.1, 2], abs=0.2)


def test_a_cut_takes_from_earlier_shapes_only_and_follows_its_part():
    hole = {"center": [10, 0, 0], "size": [20, 10, 10], "cut": True, "name": "hole"}
    plug = ("add_box", {"center": [5, 0, 0], "size": [2, 2, 2]})
    easel = easel_after(CUBE, ("add_box", hole), plug)
    volumes = [volume(mesh_of(easel.drawing))]
    for call in [
        ("move_part", {"name": "hole", "offset": [5, 0, 0]}),
        ("mirror_part", {"name": "hole", "axis": "y", "at": 5}),
        ("remove_part", {"name": "hole"}),
        ("undo", {}),
    ]:
        assert easel.call(*call).error is None
        volumes.append(volume(mesh_of(easel.drawing)))
    assert volumes == pytest.approx([7008, 7508, 7258, 8008, 7258])


def test_a_copy_keeps_its_colour_unless_it_is_given_one():
    mirror = {"name": "top", "axis": "z"}
    kept, black = (built(TOP, ("mirror_part", mirror | more)) for more in ({}, {"color": "black"}))
    assert (kept.colours[-1].tolist(), black.colours[-1].tolist()) == ([205, 133, 63], [0, 0, 0])


def test_parts_are_turned_mirrored_and_repeated():
    arm = ("add_box", {"center": [20, 0, 0], "size": [10, 2, 2], "name": "arm"})
    turned = built(arm, ("move_part", {"name": "arm", "rotation": [0, 0, 90], "pivot": [0, 0, 0]}))
    assert turned.bounds.tolist() == [[-1, 15, -1], [1, 25, 1]]
    mirrored = built(arm, ("mirror_part", {"name": "arm", "axis": "x", "at": 5, "new_name": "b"}))
    assert (mirrored.bounds[:, 0].tolist(), mirrored.names) == ([-15, 25], ("arm", "b"))
    assert volume(mirrored) == pytest.approx(80)
    stair = built(
        arm, ("repeat_part", {"name": "arm", "count": 2, "angle": 90, "offset": [0, 0, 4]})
    )
    assert stair.bounds.tolist() == [[-25, -1, -1], [25, 25, 9]]


@pytest.mark.parametrize(
    ("tool", "args", "cause"),
    [
        ("add_box", {"center": [0, 0, 0], "size": [5, 0, 5]}, "`size` must hold only lengths"),
        ("add_box", {"center": [0, 0], "size": 5}, "three numbers"),
        ("add_box", {"center": [999, 0, 0], "size": 5}, "from -1000 to 1000"),
        ("add_box", {"center": [40, 0, 0], "size": 5, "cut": True}, "does not touch"),
        ("add_sphere", {"center": [0, 0, 0], "radius": -1}, "`radius` must hold only lengths"),
        ("add_cylinder", {"start": [1, 1, 1], "end": [1, 1, 1], "radius": 2}, "different points"),
        ("add_torus", {"center": [0, 0, 0], "radius": 2, "tube_radius": 2}, "leave a hole"),
        ("add_tube", {"points": [[1, 1, 1], [1, 1, 1]], "radius": 2}, "different points"),
        (
            "add_extrusion",
            {"outline": [[0, 0], [9, 9], [9, 0], [0, 9]], "start": 0, "end": 1},
            "crosses itself, on the sides after [0, 0] and [9, 0]",
        ),
        (
            "add_extrusion",
            {"outline": [[0, 0], [4, 4], [9, 9], [9, 0], [4, 4], [0, 9]], "start": 0, "end": 1},
            "crosses itself",
        ),
        ("add_extrusion", {"outline": [[0, 0], [1, 1], [2, 2]], "start": 0, "end": 1}, "no area"),
        ("add_extrusion", {"outline": CORNER, "start": 1, "end": 1}, "no thickness"),
        ("add_revolution", {"profile": [[-1, 0], [5, 0], [5, 5]]}, "negative"),
        ("move_part", {"name": "cub", "offset": [1, 0, 0]}, "did you mean 'cube'"),
        ("move_part", {"name": "cube", "offset": [1e9, 0, 0]}, "from -1000 to 1000"),
        ("repeat_part", {"name": "cube", "count": 3}, "coincide"),
        ("look", {"picture": "target"}, "`picture`"),
    ],
)
def test_a_bad_call_is_refused_and_changes_nothing(tool, args, cause):
    easel = easel_after(CUBE)
    before = easel.drawing.files(), easel.actions_left
    error = easel.call(tool, args).error
    assert cause in error
    assert error.removesuffix(" Nothing was changed.").count(". ") == 0
    assert (easel.drawing.files(), easel.actions_left) == before


def test_the_limits_refuse_a_model_that_grows_too_large(monkeypatch):
    ring = ("repeat_part", {"name": "a", "count": 100, "angle": 1})
    ball = ("add_sphere", {"center": [0, 0, 0], "radius": 70, "name": "a"})
    easel = easel_after(ball, ring)
    assert "3,000 shapes" in easel.call(*ring).error
    assert "500,000 triangles" in easel.call(ring[0], ring[1] | {"count": 2}).error
    monkeypatch.setattr(model, "MAX_TRIANGLES_CUT", 10_000)
    assert "too much cutting" in easel.call(ball[0], ball[1] | {"cut": True}).error


NUMBER = st.sampled_from([0, 0.01, 1, -1, 7.5, 20, -20, 1e-9, 999, 1e12])
POINT = st.lists(NUMBER, min_size=3, max_size=3)
OUTLINE = st.lists(st.lists(NUMBER, min_size=2, max_size=2), min_size=3, max_size=6)
FIELDS = {
    "add_box": {"center": POINT, "size": POINT, "rotation": POINT},
    "add_cone": {"start": POINT, "end": POINT, "radius": NUMBER, "end_radius": NUMBER},
    "add_torus": {"center": POINT, "radius": NUMBER, "tube_radius": NUMBER},
    "add_tube": {"points": st.lists(POINT, min_size=2, max_size=4), "radius": NUMBER}
    | {"smooth": st.booleans(), "closed": st.booleans()},
    "add_extrusion": {"outline": OUTLINE, "start": NUMBER, "end": NUMBER},
    "add_revolution": {"profile": OUTLINE},
}
CALL = st.one_of(
    st.tuples(st.just(tool), st.fixed_dictionaries(fields | {"cut": st.booleans()}))
    for tool, fields in FIELDS.items()
)


@pytest.mark.slow
@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(CALL, max_size=4))
def test_any_calls_leave_a_model_that_is_stored_without_loss(calls):
    easel = easel_after(CUBE)
    for call in calls:
        easel.call(*call)
    mesh = mesh_of(easel.drawing)
    again = from_glb(easel.drawing.files()["final.glb"])
    assert math.isfinite(volume(mesh))
    assert again.names == mesh.names
    for field in ("vertices", "faces", "colours", "parts"):
        assert np.array_equal(getattr(again, field), getattr(mesh, field))


def test_a_damaged_glb_is_refused():
    whole = to_glb(build({"tool": tool, "args": args} for tool, args in TABLE))
    for damaged in (b"", whole[:30], whole[:-12], whole[:-4] + b"\xff\xff\xff\x7f"):
        with pytest.raises(InputError, match="damaged"):
            from_glb(damaged)


def test_the_given_parts_cannot_be_cut_or_named():
    easel = easel_after(LEG, task=table(top_is_given=True))
    assert "does not touch" in easel.call(TOP[0], TOP[1] | {"size": 10, "cut": True}).error
    assert "no part called 'top'" in easel.call("remove_part", {"name": "top"}).error
    assert easel.state == "Your parts:\nlegs: x 38 to 46, y 14 to 22, z -30 to 24"
