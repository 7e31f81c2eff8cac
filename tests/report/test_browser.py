import io

import numpy as np
import pytest
from PIL import Image

from impasto import Episode, Task
from impasto.report.site import Site
from impasto.report.votes import read_votes
from impasto.runs.results import read_row
from tests.helpers import impasto
from tests.report.support import HOSTILE, SIDES, lines, page_of, play, viewing
from tests.rubrics import asked, painting, reply, rubric_for
from tests.servers import ModelServer, Say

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
    assert page.locator("a.tile:not(.wanted)").count() == 2
    page.select_option("[name=agent]", "careful")
    assert not any("replay" in url.rpartition("/")[2] for url in requests)
    page.locator("a.tile:not(.wanted)").click()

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


def test_the_player_follows_clicks_and_keys_and_the_address_follows_the_player(duel, page):
    (site := Site(duel.run)).build()
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(page_of(site, duel.careful).as_uri())
    for _ in range(2):
        page.click(".transcript a[href='#step=2']")
        at_step(page, 2)
        page.keyboard.press("ArrowRight")
        at_step(page, 3)
        page.locator("#scrubber").fill("5")
        at_step(page, 5)
    page.get_by_text("Overlay").click()
    page.keyboard.press("ArrowLeft")
    page.wait_for_url("**#step=4&view=overlay")
    page.keyboard.press("Space")
    at_step(page, 6)
    page.evaluate("scrollTo(0, 0)")
    for part in (".sheet", "#play", "#now-action", "#now-reasoning"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 800, part


def test_a_double_click_is_one_vote_which_can_be_undone(duel, page):
    with viewing(duel.run) as viewer:
        page.goto(f"{viewer.url}vote.html")
        page.fill("#voter", "one voter")
        page.wait_for_selector("#booth[aria-busy=false]")
        # The worst case: the second click lands just after the next pair has appeared.
        page.evaluate("""async () => {
            const booth = document.getElementById("booth"), button = booth.querySelector("button");
            button.click();
            while (booth.matches(".loading")) await new Promise((done) => setTimeout(done, 5));
            await new Promise((done) => setTimeout(done, 280));
            button.click();
        }""")
        page.wait_for_selector("#booth[aria-busy=false]")
        assert [vote.voter for vote in read_votes(duel.run)] == ["one voter"]
        assert page.is_visible("#repeat")
        page.click("#undo")
        page.wait_for_selector("#cast:text-is('0')")
        assert not read_votes(duel.run)
        assert not page.is_visible("#repeat")
        page.goto("about:blank")


def test_the_booths_messages_last_as_long_as_their_cause(duel, tmp_path, page):
    play(run := tmp_path / "new", duel.task, "idle", [])
    with viewing(run) as viewer:
        page.goto(f"{viewer.url}vote.html")
        page.wait_for_selector("#problem:has-text('nothing to vote on')")
        play(run, duel.task, "busy", lines(SIDES))
        page.wait_for_selector("#booth[aria-busy=false]")
        assert page.locator("figcaption:visible", has_text="drew nothing").count() == 1
        for _ in range(3):
            page.keyboard.press("s")
        page.wait_for_selector("#booth[aria-busy=false]")
        assert not page.is_visible("#problem")
        page.route("**/votes", lambda route: route.abort("connectionreset"), times=1)
        for is_lost in (True, False):
            page.keyboard.press("ArrowLeft")
            page.wait_for_selector("#booth[aria-busy=false]")
            assert page.is_visible("text=was not saved") == is_lost
        page.goto("about:blank")


def test_live_updates_outlast_a_failed_poll_and_keep_the_readers_place(duel, page):
    with viewing(duel.run) as viewer:
        page.route("**/version", lambda route: route.abort("connectionreset"), times=1)
        page.goto(viewer.url)
        page.wait_for_selector(".offline")
        page.wait_for_selector(".offline", state="hidden")
        page.get_by_text("Options and versions").click()
        play(duel.run, duel.task, "newcomer", lines(SIDES[:1]))
        page.wait_for_selector("body.live .standings :text('newcomer')")
        page.wait_for_selector("details[open]:has-text('Options and versions')")

        with page.expect_response("**/version"):
            page.goto(f"{viewer.url}gallery.html")
        page.fill("[name=search]", "late")
        play(duel.run, duel.task, "latecomer", lines(SIDES[:1]))
        page.wait_for_selector("body.live .tile:has-text('latecomer')")
        page.keyboard.type("c")
        assert page.input_value("[name=search]") == "latec"
        page.goto("about:blank")


@pytest.fixture
def painted(tmp_path):
    """An episode that two models have judged, and disagree about."""
    Image.fromarray(painting()).save(tmp_path / "painting.png")
    task = Task.from_image(tmp_path / "painting.png", size=320)
    (tmp_path / "rubric.json").write_text(rubric_for(task.target.pixels).to_json())
    folder = play(tmp_path / "run", task, "careful", lines(SIDES), metrics=["pixels"])

    def judge(seen):
        is_strict = seen.body["model"] == "strict"
        return Say(
            reply(asked(seen), lambda id: "unmet" if is_strict and id == "pose-1" else "met")
        )

    with ModelServer(judge) as server:
        flags = ["--rubric", tmp_path / "rubric.json", "--base-url", server.url, "--price", "1,1"]
        judges = ["--judge", "openai-chat:kind", "--judge", "openai-chat:strict"]
        done = impasto("grade", folder, *flags, *judges)
    assert done.returncode == 0, done.stderr
    return folder


def test_a_panel_shows_each_judge_and_what_they_dispute(painted, page):
    (site := Site(painted.parents[1])).build()
    page.goto(page_of(site, painted).as_uri())
    judges = page.locator(".panel tbody th").all_inner_texts()
    assert judges == ["openai-chat:kind", "openai-chat:strict", "Mean"]
    assert "openai-chat:strict: unmet" in page.inner_text(".rubric li:has-text('disputed')")


def test_a_person_answers_a_rubric_blind_and_can_go_on_later(painted, page):
    def begin():
        page.goto(f"{viewer.url}votes.html")
        page.get_by_text("Answer a rubric").click()
        page.fill("#voter", "one voter")
        page.click("#next")
        page.wait_for_selector("fieldset")

    with viewing(painted.parents[1]) as viewer:
        begin()
        assert "careful" not in page.content()
        page.check("[name=pose-1][value=unmet]")
        assert page.locator(".region:visible").count() == 2
        page.wait_for_selector("#progress:has-text('1 of')")
        assert not read_row(Episode(painted), "person:one voter").failures
        begin()
        assert page.is_checked("[name=pose-1][value=unmet]")
        count = page.locator("fieldset").count()
        page.locator("[value=met]:not([name=pose-1])").evaluate_all(
            "all => all.forEach((one) => one.click())"
        )
        page.wait_for_selector(f"#progress:has-text('{count} of')")
        page.click("#next")
        page.wait_for_selector("#problem:has-text('No picture here')")
        page.goto("about:blank")
    scores = [
        read_row(Episode(painted), who).scores for who in ("person:one voter", "openai-chat:strict")
    ]
    assert scores[0]["visual"] == scores[1]["visual"] < 100
