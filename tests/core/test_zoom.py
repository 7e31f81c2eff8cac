import json
from dataclasses import replace

import numpy as np
import pytest

from impasto import Easel, Task
from impasto.imaging.read import read_image
from impasto.imaging.rulers import MARGIN
from tests.models.support import LOCAL, a_task, draw, isolate
from tests.servers import ModelServer, calling

REGION = {"x1": 13, "y1": 7, "x2": 53, "y2": 37}
both_media = pytest.mark.parametrize("medium", ["ink", "pencil"])


def inside(png):
    return read_image(png)[MARGIN:-MARGIN, MARGIN:-MARGIN]


@both_media
@pytest.mark.parametrize("grid", [False, True])
def test_it_is_free_and_shows_the_very_pixels(medium, grid):
    easel = Easel(a_task(medium, options={"grid": grid}))
    target, canvas = easel.call("zoom", REGION | {"picture": "both"}).images
    assert (inside(target)[8::16, 8::16] == easel.task.target.pixels[7:37, 13:53]).all()
    assert inside(canvas)[8::16, 8::16].min() == 255
    assert easel.call("zoom", REGION).images == [target]
    assert (easel.actions_left, easel.pixels().min()) == (200, 255)


def test_a_stroke_lies_on_the_ruler_line_of_its_coordinate():
    easel = Easel(Task.from_prompt("a cross", size=1024))
    easel.call("draw_line", {"x1": 700, "y1": 0, "x2": 700, "y2": 1024})
    easel.call("draw_line", {"x1": 0, "y1": 330, "x2": 1024, "y2": 330})
    [png] = easel.call("zoom", {"x1": 793, "y1": 417, "x2": 633, "y2": 257}).images
    dark = read_image(png)[..., 0] < 100
    for planes, offset in (dark, 700 - 633), (dark.T, 330 - 257):
        stroke = np.flatnonzero(planes[MARGIN + 2, MARGIN:-MARGIN]).mean() + 0.5
        long_ticks = np.flatnonzero(planes[MARGIN - 10, MARGIN:-MARGIN])
        assert stroke == 4 * offset
        assert stroke in long_ticks
        assert set(np.diff(long_ticks)) == {40}


@both_media
@pytest.mark.parametrize("change", [{"target_shown": False}, {"target": None}])
def test_without_a_shown_target_it_shows_only_the_canvas(medium, change):
    easel = Easel(replace(a_task(medium), **change))
    for picture in "target", "both":
        reply = easel.call("zoom", REGION | {"picture": picture})
        assert "should be 'canvas'" in reply.error
        assert not reply.images
    assert inside(easel.call("zoom", REGION).images[0])[8::16, 8::16].min() == 255
    [tool] = [tool for tool in easel.tools if tool.name == "zoom"]
    assert "target" not in tool.description + json.dumps(tool.parameters)


@pytest.mark.parametrize("size", [(16, 16), (1400, 1), (3, 900), (2048, 2048)])
@pytest.mark.parametrize(
    "corners", [(-1e12, -1e12, 1e12, 1e12), (0, 0, 0.5, 0.5), (1, 0, 230, 230)]
)
def test_any_region_fits_in_768_pixels(size, corners):
    easel = Easel(Task(id="t", medium="ink", size=size))
    [png] = easel.call("zoom", dict(zip(REGION, corners, strict=True))).images
    assert 500 < max(read_image(png).shape) <= 768


def test_a_region_off_the_page_is_refused():
    assert "none of the canvas" in Easel(a_task()).call("zoom", REGION | {"x1": 70, "x2": 99}).error


@both_media
@pytest.mark.parametrize("policy", ["stateless", "conversation"])
def test_a_zoom_reaches_a_model(medium, policy, tmp_path, monkeypatch):
    isolate(monkeypatch)
    task = a_task(medium)
    with ModelServer([calling("zoom", **REGION), calling("stop")]) as server:
        draw(LOCAL, server, task, tmp_path, policy=policy)
    [zoomed] = Easel(task).call("zoom", REGION).images
    first, second = server.requests
    assert "zoom" in first.tools
    assert zoomed not in first.images
    assert zoomed in second.images
    assert "from (13, 7) to (53, 37)" in second.text
