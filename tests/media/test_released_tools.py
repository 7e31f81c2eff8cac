"""The tools of the first release keep their pixels, and an option offers only those."""

import pytest

from impasto import Easel, Task
from tests.media.released_calls import digest

DIGESTS = {"ink": "723e25c6213e3ec3", "pencil": "0aba6d1f8aea4b7a"}
"""Computed by that release."""
TOOLS = {
    "ink": "draw_line draw_polyline draw_spline draw_curve update_notes undo view_canvas stop",
    "pencil": "plan view_canvas set_color set_brush set_pressure "
    "draw smudge erase clear_canvas stop",
}


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("medium", DIGESTS)
def test_released_calls_give_the_released_pixels(medium, published):
    assert digest(medium, published_tools=published) == DIGESTS[medium]


@pytest.mark.parametrize("medium", TOOLS)
def test_the_published_set_neither_offers_nor_mentions_a_later_tool(medium):
    published = Easel(Task.from_prompt("a cat", medium, size=64, published_tools=True))
    whole = Easel(Task.from_prompt("a cat", medium, size=64))
    assert [tool.name for tool in published.tools] == TOOLS[medium].split()
    later = {tool.name for tool in whole.tools} - set(TOOLS[medium].split())
    assert len(later) >= 4
    for name in later:
        assert f"`{name}`" not in published.instructions
        assert "no tool" in published.call(name).error


def test_the_published_pencil_has_no_soft_lead():
    easel = Easel(Task.from_prompt("a cat", "pencil", size=64, published_tools=True))
    assert "`soft`" in easel.call("draw", {"marks": [[[0, 0], [9, 9]]], "soft": True}).error
    assert "soft" not in f"{easel.tools} {easel.instructions}"
