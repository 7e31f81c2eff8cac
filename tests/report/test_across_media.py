"""One agent across media, and SVG documents in the site."""

import pytest

from impasto.report.site import Site
from tests.report.support import SIDES, frame_task, lines, play

pytestmark = pytest.mark.slow

FRAME = '<rect x="10" y="10" width="100" height="70" fill="none" stroke="black" id="drawn"/>'
SCRIPT = "<script>document.title = 'run'</script>"


def svg(body):
    return [("write_program", {"source": f'<svg viewBox="0 0 120 90">{body}</svg>'})]


def test_the_task_page_compares_one_agent_across_media(tmp_path, page):
    run = tmp_path / "run"
    for agent, sides in ("careful", SIDES), ("hasty", SIDES[:1]):
        play(run, frame_task(tmp_path), agent, lines(sides))
        play(run, frame_task(tmp_path, "svg"), agent, svg(FRAME + SCRIPT * (agent == "hasty")))
    play(run, frame_task(tmp_path), "only ink", lines(SIDES))
    index = Site(run).build()
    page.goto(index.with_name("gallery.html").as_uri())
    page.click(".work h2 a")
    page.wait_for_selector(".measure")
    assert page.locator("#across-agent option").all_inner_texts() == ["careful", "hasty"]
    assert page.locator(".measure b").all_text_contents() == ["ink", "svg"]
    assert min(map(float, page.locator(".measure span").all_inner_texts())) > 0.5

    page.select_option("#across-agent", "hasty")
    page.reload()
    assert page.locator(".measure span").last.inner_text() == "forfeit 0.00"
    page.locator(".measure").last.click()
    page.wait_for_selector("#player")
    assert SCRIPT in page.text_content("body")
    assert page.locator("#drawn").count() == 0
    assert [path.name for path in index.parent.rglob("*.svg")] == ["icon.svg"]
