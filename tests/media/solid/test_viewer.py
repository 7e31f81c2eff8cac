import base64
import io
import json
import shutil
import zlib
from types import SimpleNamespace
from urllib.request import urlopen

import numpy as np
import pytest
from PIL import Image

from impasto import Task
from impasto.core.answer_key import Part
from impasto.media.solid.model import build
from impasto.media.solid.tasks import task_from_parts
from impasto.media.solid.viewer.packing import packed_mesh
from impasto.report.site import Site
from tests.helpers import watched_page
from tests.report.support import HOSTILE, page_of, play, viewing

pytestmark = pytest.mark.slow

BAR = ("add_box", {"center": [0, 0, -20], "size": [100, 16, 10], "color": "green"})
SHORT_BAR = ("add_box", {"center": [-20, 0, -20], "size": [60, 16, 10], "color": "green"})
POST = ("add_cylinder", {"start": [-35, 0, -20], "end": [-35, 0, 25], "radius": 7})
STRAY = ("add_sphere", {"center": [-5, 0, 14], "radius": 10})
NO_WEBGL = """{
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return kind === "2d" ? getContext.call(this, kind) : null;
  };
}"""


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    run = tmp_path_factory.mktemp("solids") / "run"
    parts = [Part(name=tool, strokes=[{"tool": tool, "args": args}]) for tool, args in (BAR, POST)]
    task = task_from_parts(parts, 96, id="bracket", title="Bracket")
    folders = {
        "exact": play(run, task, "exact", [BAR, POST]),
        "wrong": play(run, task, HOSTILE, [SHORT_BAR, POST, STRAY]),
        "empty": play(run, task, "empty", []),
        "prompt": play(run, Task.from_prompt("a bar", "solid", size=96), "prompted", [BAR]),
    }
    site = Site(run)
    site.build()
    pages = {name: page_of(site, folder) for name, folder in folders.items()}
    return SimpleNamespace(run=run, folders=folders, pages=pages)


@pytest.fixture
def page(real_browser):
    with watched_page(real_browser, viewport={"width": 700, "height": 700}, has_touch=True) as page:
        yield page


def show(page, path):
    page.goto(path.as_uri())
    page.locator("#viewer output", has_text="Azimuth").wait_for()
    page.locator(".viewer-stage").scroll_into_view_if_needed()


def picture(page, solid):
    page.evaluate("new Promise(requestAnimationFrame)")
    png = page.locator(f"[data-solid={solid}] canvas").screenshot()
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"), int)[6:-6, 6:-6]


def columns_of(pixels, colour):
    """Where each pixel of that colour is, from -1 at the left to 1 at the right."""
    red, green, blue = np.moveaxis(pixels, 2, 0)
    found = {"blue": blue - red, "orange": red - blue, "green": green - red}[colour] > 60
    return np.nonzero(found)[1] / pixels.shape[1] * 2 - 1


@pytest.mark.parametrize("renderer", ["webgl", "software"])
def test_missing_and_extra_surface_are_coloured_where_they_are(page, work, renderer):
    if renderer == "software":
        page.add_init_script(NO_WEBGL)
    show(page, work.pages["wrong"])
    assert page.locator(f"canvas[data-renderer={renderer}]").count() == 2
    page.get_by_role("button", name="Front").click()
    # The bar's front is two triangles, and only its end from x = 10 to 50 is missing.
    missing = columns_of(picture(page, "target"), "blue") * 60
    assert (missing.min(), missing.max()) == pytest.approx((13, 52), abs=3)
    extra = columns_of(picture(page, "result"), "orange") * 60
    assert (extra.min(), extra.max()) == pytest.approx((-16, 8), abs=3)
    page.get_by_text("Own colours").click()
    assert not len(columns_of(picture(page, "target"), "blue"))
    assert len(columns_of(picture(page, "target"), "green")) > 3000

    show(page, work.pages["exact"])
    assert not len(columns_of(picture(page, "target"), "blue"))
    assert not len(columns_of(picture(page, "result"), "orange"))


def test_mouse_touch_and_keys_turn_both_pictures(page, work):
    show(page, work.pages["wrong"])
    box = page.locator("[data-solid=result] canvas").bounding_box()
    x, y = box["x"] + 100, box["y"] + 100
    device = page.context.new_cdp_session(page)

    def touch(*steps):
        for number, fingers in enumerate(steps):
            points = [{"x": x + dx, "y": y, "id": n} for n, dx in enumerate(fingers)]
            kind = "touchMove" if number else "touchStart"
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def drag():
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 40, y + 20)
        page.mouse.up()

    first = before = [picture(page, "target"), picture(page, "result")]
    for gesture, camera in [
        (drag, "Azimuth 15°, elevation 35°, zoom 1.0"),
        (lambda: page.keyboard.press("ArrowLeft"), "Azimuth 25°, elevation 35°, zoom 1.0"),
        (lambda: touch([0], [40], [80]), "Azimuth 345°, elevation 35°, zoom 1.0"),
        (lambda: touch([0, 60], [-15, 75], [-30, 90]), "Azimuth 345°, elevation 35°, zoom 2.0"),
        (lambda: page.keyboard.press("-"), "Azimuth 345°, elevation 35°, zoom 1.6"),
    ]:
        gesture()
        page.locator("#viewer output", has_text=camera).wait_for()
        now = [picture(page, "target"), picture(page, "result")]
        assert all((np.abs(a - b) > 30).mean() > 0.005 for a, b in zip(before, now, strict=True))
        before = now
    assert page.inner_text("#position") == "Step 4 of 4"
    page.keyboard.press("0")
    assert np.array_equal(picture(page, "target"), first[0])


def test_the_build_replays(page, work):
    show(page, work.pages["wrong"])
    frames = page.evaluate("impastoReplay.frames.map((frame) => frame.step)")
    assert frames == [0, 1, 2, 3]


def test_an_empty_result_and_a_task_with_no_target(page, work):
    show(page, work.pages["empty"])
    assert "Nothing was built." in page.inner_text("[data-solid=result]")
    assert len(columns_of(picture(page, "target"), "blue")) > 5000

    page.set_viewport_size({"width": 340, "height": 700})
    show(page, work.pages["prompt"])
    assert page.locator("#viewer canvas").count() == 1
    assert len(columns_of(picture(page, "result"), "green")) > 2000
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_the_page_offers_final_glb_as_a_file_and_from_the_server(work):
    stored, path = (work.folders["wrong"] / "final.glb").read_bytes(), work.pages["wrong"]
    assert 'href="final.glb" download' in path.read_text()
    assert path.with_name("final.glb").read_bytes() == stored
    with viewing(work.run) as viewer:
        home = f"http://127.0.0.1:{viewer.server_port}"
        with urlopen(f"{home}/drawings/{path.parent.name}/final.glb") as reply:
            assert (reply.headers["Content-Type"], reply.read()) == ("model/gltf-binary", stored)
        with urlopen(f"{home}/assets/solid-viewer.js") as reply:
            assert reply.status == 200


@pytest.mark.parametrize("fault", ["is damaged", "lies outside its episode"])
def test_a_bad_mesh_file_costs_only_the_viewer(work, tmp_path, fault):
    folder = tmp_path / "run" / work.folders["exact"].relative_to(work.run)
    shutil.copytree(work.folders["exact"], folder)
    if fault == "is damaged":
        (folder / "final.glb").write_bytes(b"glTF")
    else:
        (folder / "final.glb").unlink()
        (folder / "final.glb").symlink_to(work.folders["wrong"] / "final.glb")
    site = Site(tmp_path / "run")
    site.build()
    path = page_of(site, folder)
    assert f"final.glb {fault}" in path.read_text()
    assert 'id="player"' in path.read_text()
    assert not path.with_name("final.glb").exists()


def test_a_huge_mesh_stays_light():
    ball = {"center": [30, 0, 0], "radius": 20, "name": "ball"}
    copies = {"name": "ball", "count": 100, "angle": 31, "offset": [0, 0, 1]}
    halves = {"name": "ball", "axis": "z"}
    calls = ("add_sphere", ball), ("repeat_part", copies), ("mirror_part", halves)
    mesh = build({"tool": tool, "args": args} for tool, args in calls)
    assert len(mesh.faces) > 120_000
    packed = packed_mesh(mesh)
    triangles = len(zlib.decompress(base64.b64decode(packed["triangles"]["bytes"]))) // 12
    assert 50_000 < triangles <= 100_000
    assert len(json.dumps(packed)) < 15 * triangles
