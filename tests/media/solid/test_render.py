import hashlib
from dataclasses import replace

import numpy as np
import pytest

from impasto import InputError
from impasto.imaging.read import read_image
from impasto.media.solid.camera import Camera, view_name
from impasto.media.solid.render import render
from impasto.media.solid.tasks import mesh_of, target_of
from tests.media.solid.objects import TABLE, easel_after, table


def plain(mesh, azimuth=35, elevation=25, **camera):
    return render([mesh], Camera(azimuth, elevation, axes=False, **camera), (250, 250), "")


def box(center, size, color="grey"):
    return "add_box", {"center": center, "size": size, "color": color}


@pytest.mark.parametrize(
    ("azimuth", "elevation", "columns", "rows"),
    [
        (0, 0, (145, 165), (45, 65)),
        (90, 0, (165, 185), (45, 65)),
        (180, 0, (85, 105), (45, 65)),
        (0, 90, (145, 165), (65, 85)),
        (0, -90, (145, 165), (165, 185)),
    ],
)
def test_a_view_along_an_axis_is_as_the_tool_says(azimuth, elevation, columns, rows):
    """At 250 px a unit is two pixels."""
    mesh = mesh_of(easel_after(box([15, 25, 35], 10, "white")).drawing)
    y, x = np.nonzero(plain(mesh, azimuth, elevation).min(axis=2) < 255)
    assert ((x.min(), x.max() + 1), (y.min(), y.max() + 1), len(x)) == (columns, rows, 400)


def test_the_nearer_surface_shows_and_of_two_level_ones_the_later():
    red, blue = box([0, 0, 0], 40, "red"), box([0, 0, 0], 40, "blue")
    inner = box([0, 0, 0], 39, "lime")
    for calls, channel in ([red, blue, inner], 2), ([blue, red, inner], 0):
        picture = plain(mesh_of(easel_after(*calls).drawing))[105:145, 105:145]
        assert (picture.argmax(axis=2) == channel).all()


def test_a_step_between_faces_of_one_colour_and_direction_has_an_outline():
    mesh = mesh_of(easel_after(box([0, 0, 0], [80, 2, 80]), box([0, -9, 0], [20, 2, 20])).drawing)
    row = plain(mesh, 0, 0)[125, :, 0].astype(int)
    assert row[105] < 0.8 * min(row[70], row[125])


def test_flipped_faces_look_the_same():
    mesh = target_of(table())
    faces = mesh.faces.copy()
    faces[::3] = faces[::3, ::-1]
    difference = plain(mesh).astype(int) - plain(replace(mesh, faces=faces))
    assert np.abs(difference).max() <= 1


def test_a_copy_looks_like_the_target_from_every_camera():
    easel = easel_after(*TABLE, task=table(128))
    assert np.array_equal(easel.pixels(), easel.task.target.pixels)
    look = {"azimuth": -70.5, "elevation": -10, "zoom": 3, "center": [40, 18, 0]}
    for views in [easel.call("look", look).images, [*map(easel.view, easel.opening_views()[1::3])]]:
        target, own = map(read_image, views)
        assert np.array_equal(target[20:], own[20:])
        assert not np.array_equal(target[:20], own[:20]), "the titles say which is which"


def test_a_views_name_holds_its_camera():
    camera = Camera(289.5, -10, 3, (40, -18.25, 0), axes=False)
    assert Camera.of(view_name("target", camera)) == camera
    assert Camera.of("canvas") == Camera()


@pytest.mark.parametrize("size", [(16, 16), (16, 1), (90, 200)])
def test_any_size_and_zoom_gives_a_picture(size):
    easel = easel_after(*TABLE, box([900, 900, 900], 200), task=table(size))
    for look in {"zoom": 0.25}, {"zoom": 16, "elevation": 90}, {"zoom": 16, "elevation": 0}:
        assert read_image(easel.call("look", look).images[1]).shape == (size[1], size[0], 3)


def test_a_hidden_target_cannot_be_seen():
    easel = easel_after(task=table(top_is_given=True, target_shown=False))
    assert not [view for view in easel.opening_views() if "target" in view]
    assert len(easel.call("look").images) == 1
    assert easel.call("look", {"picture": "both"}).error
    assert easel.call("view_target").error
    assert list(easel.task.files) == ["start.glb"]
    with pytest.raises(InputError):
        easel.view("target:azimuth=10")


def test_the_picture_is_the_one_that_this_version_has_always_given():
    pixels = easel_after(*TABLE, task=table(128)).pixels()
    assert hashlib.sha256(pixels.tobytes()).hexdigest()[:16] == "e0e5634cd7409066"
