"""Finding one's way through a static site, in a real browser."""

from dataclasses import replace

import pytest

from impasto import Easel
from impasto.core.spec import Identity, Spec
from impasto.report.site import Site
from tests.report.support import SIDES, frame_task, lines, play

pytestmark = pytest.mark.slow

CAREFUL, HASTY = (
    f"openai-chat:a-long-name-that-both-share-at-first-{end}" for end in ("pro", "mini")
)
TASKS = 24


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("browsing")
    run, frame = home / "run", frame_task(home)
    credit = {"credit": "A frame. A museum (CC0)", "url": "https://museum.example/frame"}
    for n in range(TASKS):
        labels = {"tier": 1 + n % 3, "genre": ("portrait", "landscape")[n % 2], "museum": "met"}
        task = replace(frame, id=f"v1-{n:02}", title=f"Frame {n}", labels=labels, provenance=credit)
        play(run, task, HASTY, lines(SIDES[:2]), metrics=["pixels"])
        if n == 0:
            spec = Spec.of(task, Identity(name=CAREFUL, model=f"model-of-{CAREFUL}"))
            with Easel(task, spec.folder_in(run), spec=spec) as easel:
                easel.end("error", "The server failed.")
            play(run, replace(task, medium="pencil"), CAREFUL, [], metrics=["pixels"])
        play(run, task, CAREFUL, lines(SIDES), repeat=1 + (n == 0), metrics=["pixels"])
    return Site(run).build().parent.as_uri()


def names(page):
    return page.locator("a.tile:not(.wanted) b").all_inner_texts()


def test_the_gallery_shows_a_finished_repeat_and_a_task_page_shows_all(site, page):
    page.goto(f"{site}/gallery.html#search=v1-00&medium=ink")
    assert "repeat 2" in page.inner_text("#works")
    assert page.locator("#works .warned").count() == 0
    assert page.get_attribute("text=A museum (CC0)", "href") == "https://museum.example/frame"
    page.get_by_text("Compare all 4").click()
    page.wait_for_selector("#drawings a.tile")
    assert names(page) == [CAREFUL, HASTY, CAREFUL, CAREFUL]
    assert "error" in page.locator("a.tile").last.inner_text()
    page.select_option("#order", "worst")
    assert "pencil" in page.locator("a.tile").first.inner_text()
    small = page.locator("#drawings button").nth(1)
    small.click()
    large = page.locator("#enlarged img").last
    assert large.evaluate("image => image.decode().then(() => image.naturalWidth)") == 120
    assert large.bounding_box()["width"] > 1.5 * small.bounding_box()["width"]
    page.keyboard.press("ArrowRight")
    assert HASTY in page.inner_text("#enlarged")
    page.get_by_role("link", name="Replay").click()
    page.wait_for_selector(".target a[href='https://museum.example/frame']")


def test_searches_and_filters_mean_what_they_say(site, page):
    page.goto(f"{site}/gallery.html#medium=ink")
    for words, found in {
        "tier 1": "16 drawings of 8 tasks",
        "mini": "24 drawings of 24 tasks",
        f"{HASTY} tier 2 portrait": "4 drawings of 4 tasks",
        "tier 7": "Nothing matches",
    }.items():
        page.fill("[name=search]", words)
        assert page.inner_text("#count") == found
    options = page.locator("[name=agent] option").all_inner_texts()
    assert [(len(text) <= 44, text[-3:]) for text in options[1:]] == [(True, "ini"), (True, "pro")]
    page.goto(f"{site}/gallery.html#agent=nobody")
    page.wait_for_selector("#count:text-is('Nothing matches')")
    page.goto(f"{site}/gallery.html#order=worst&medium=ink")
    page.wait_for_selector("a.tile")
    assert names(page)[:2] == [HASTY, CAREFUL]


def test_filters_and_the_place_survive_links_and_back(site, page):
    page.goto(f"{site}/index.html")
    page.locator("section:has(h2:text('in ink')) .standings").get_by_text(
        CAREFUL, exact=True
    ).click()
    page.wait_for_selector("#count:text-is('24 drawings of 24 tasks')")
    address = page.url
    page.locator(".skip").press("Enter")
    assert (page.url, page.evaluate("document.activeElement.id")) == (address, "main")
    page.select_option("[name=agent]", "")
    page.locator("#more").dispatch_event("click")
    last = page.locator("a.tile").last
    last.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    last.click()
    page.wait_for_selector("#player")
    page.go_back()
    page.wait_for_selector("a.tile")
    assert page.input_value("[name=medium]") == "ink"
    assert page.evaluate("scrollY") == pytest.approx(top, abs=5)


def test_hidden_columns_are_announced_and_can_be_reached(site, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{site}/index.html")
    more = page.locator("#table-1 .more-columns button").nth(1)
    more.wait_for()
    assert "more columns" in more.inner_text()
    more.click()
    page.wait_for_selector("#table-1 :text('Earlier columns')")
    page.set_viewport_size({"width": 1920, "height": 800})
    more.wait_for(state="hidden")
    assert page.evaluate("s => s.scrollWidth - s.clientWidth", page.query_selector(".scroller")) < 2


def test_findings_by_genre_define_their_terms_keep_colours_and_lead_to_episodes(site, page):
    def colours():
        swatches = page.locator(f":is(.legend li, th):has-text('{HASTY}') .swatch")
        return set(swatches.evaluate_all("all => all.map((each) => getComputedStyle(each).color)"))

    page.goto(f"{site}/index.html")
    assert "A flat colour or an empty model scores 0" in page.inner_text("#table-1 .terms")
    on_leaderboard = colours()
    page.goto(f"{site}/findings.html")
    assert colours() == on_leaderboard
    assert len(on_leaderboard) == 1
    finding = page.locator(".finding:has(h2:text('Kinds of work'))")
    assert "Likeness" in finding.locator(".terms").inner_text()
    finding.locator("tr:has-text('portrait') a").first.click()
    assert page.text_content("dt:text-is('genre') + dd") == "portrait"
