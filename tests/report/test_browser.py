import io

import numpy as np
import pytest
from PIL import Image

from impasto import Task
from impasto.report.site import Site
from impasto.report.votes import read_votes
from tests.helpers import browser
from tests.report.support import HOSTILE, page_of, play, viewing

pytestmark = pytest.mark.slow

PROGRAM = """
const caption = "</code><script>document.title = 'run'</script>";
function sky() { ctx.fillStyle = "#88bbee"; ctx.fillRect(0, 0, 160, 120); }
function sun() { ctx.fillStyle = "#ffcc00"; ctx.fillRect(100, 12, 40, 40); }
function hill() { ctx.fillStyle = "#226622"; ctx.fillRect(0, 80, 110, 40); }
sky();
sun();
hill();
"""


@pytest.fixture(scope="module")
def real_browser(chromium):
    with browser(chromium) as launched:
        yield launched


@pytest.fixture
def page(real_browser):
    """Fails the test on any console error, or any request that leaves the site."""
    page, faults = real_browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    own = ("file:", "data:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    assert page.title() != "run"
    page.close()
    assert not faults


def inked(page):
    """How much of the drawing, as it appears on the screen, is not white."""
    shot = Image.open(io.BytesIO(page.locator(".sheet").screenshot())).convert("RGB")
    return (np.asarray(shot)[4:-4, 4:-4].min(axis=2) < 160).mean()


def at_step(page, step):
    page.wait_for_selector(f"#player[data-step='{step}']")


def test_from_a_file_the_gallery_leads_to_a_replay_that_scrubs_and_switches_agents(duel, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Site(duel.run).build().as_uri())
    page.get_by_role("link", name="Gallery").click()
    page.wait_for_selector("a.tile")
    assert page.inner_text(".work h2") == HOSTILE
    assert page.locator("a.tile").count() == 2
    page.select_option("[name=agent]", "careful")
    assert not any("replay" in url.rpartition("/")[2] for url in requests)
    page.locator("a.tile").click()

    at_step(page, 6)
    whole = inked(page)
    page.locator("#scrubber").press("Home")
    at_step(page, 0)
    assert inked(page) == 0
    page.locator("#scrubber").fill("3")
    at_step(page, 3)
    assert inked(page) == pytest.approx(whole / 2, rel=0.15)
    assert page.inner_text("#now-reasoning") == f"{HOSTILE} 3"
    assert page.inner_text("#now-notes") == f"Halfway. {HOSTILE}"
    page.keyboard.press("ArrowLeft")
    at_step(page, 2)
    assert "draw_line" in page.inner_text("#now-action")
    assert page.inner_text("#now-notes") == ""
    assert "at step 5" in page.text_content("#curve")
    page.click("#play")
    at_step(page, 6)

    page.get_by_text("Difference").click()
    assert inked(page) > 0.95
    page.keyboard.press("]")
    at_step(page, 3)
    assert page.inner_text("#agent") == "hasty"
    assert page.get_attribute("#player", "data-view") == "difference"


def test_a_probe_edit_opens_and_the_program_is_only_shown(tmp_path, target, page):
    task = Task.from_image(target, "code", size=160)
    calls = [("write_program", {"source": PROGRAM})]
    folder = play(tmp_path / "run", task, "coder", calls, metrics=["pixels", "editability"])
    (site := Site(tmp_path / "run")).build()
    page.goto(page_of(site, folder).as_uri())
    assert page.locator(".invariants .passed").count() == 7
    assert page.text_content(".source").strip() == PROGRAM.strip()
    edit = page.locator(".edit:has(img)").first
    edit.locator("summary").click()
    assert edit.locator(".added").first.is_visible()
    assert edit.locator("img").count() == 3
    for image in edit.locator("img").all():
        image.scroll_into_view_if_needed()
        assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_votes_are_cast_by_key_and_ranked(duel, page):
    with viewing(duel.run) as viewer:
        page.goto(f"{viewer.url}votes.html")
        page.get_by_text("Start voting").click()
        for cast, key in enumerate(["ArrowLeft", "ArrowDown", "ArrowRight"], 1):
            page.wait_for_selector("#booth[aria-busy=false]")
            assert not any(name in page.content() for name in ("careful", "hasty"))
            page.keyboard.press(key)
            page.wait_for_selector(f"#cast:text-is('{cast}')")
        page.get_by_text("See the results").click()
        page.wait_for_selector("text=3 votes on 1 task")
        assert "careful" in page.inner_text("main")
        page.goto("about:blank")
    assert [vote.choice for vote in read_votes(duel.run)] == ["left", "tie", "right"]


def test_no_page_is_wider_than_a_phone(duel, page):
    (site := Site(duel.run)).build()
    page.set_viewport_size({"width": 360, "height": 700})
    for path in [*site.out.glob("*.html"), page_of(site, duel.careful)]:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
