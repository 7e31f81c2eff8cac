"""Models that give positions from 0 to 1000."""

import pytest

from impasto import Easel, Task
from impasto.agents.model import ModelAgentFactory
from impasto.core.agent_spec import AgentSpec
from impasto.core.coordinates import to_pixels
from impasto.errors import InputError
from impasto.imaging.picture import Picture
from tests.models.support import LOCAL, a_task, draw
from tests.servers import ModelServer, calling


def square(low, high, size=(1000, 1000)):
    corners = [(low, low), (high, low), (high, high), (low, high), (low, low)]
    return {"points": [[x * size[0] / 1000, y * size[1] / 1000] for x, y in corners]}


def play(folder, size, box, args, **settings):
    easel = Easel(Task.from_prompt("a square", size=size))
    easel.call("draw_polyline", square(*box, size))
    task = a_task(size=size, target=Picture.from_pixels(easel.pixels().copy()))
    with ModelServer([calling("draw_polyline", **args), calling("stop")]) as server:
        drawn, _ = draw(LOCAL, server, task, folder, **settings)
    return drawn.result.hints, drawn.png() == easel.png(), server.requests[-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "box"), [((512, 512), (250, 750)), ((512, 512), (125, 375)), ((1024, 680), (250, 500))]
)
def test_the_results_hint_at_the_setting_which_then_draws_exactly(tmp_path, size, box):
    [hint], is_exact, _ = play(tmp_path / "1", size, box, square(*box))
    assert "--coordinates 0-1000" in hint
    assert not is_exact
    hints, is_exact, seen = play(tmp_path / "2", size, box, square(*box), coordinates="0-1000")
    assert (hints, is_exact) == ([], True)
    assert "from 0 to 1000" in seen.instructions
    assert f"[{box[1]},{box[0]}]" in seen.text


@pytest.mark.parametrize("drawn", [(250, 750), (100, 300), (600, 1050)])
def test_a_drawing_in_pixels_gets_no_hint_however_poor(tmp_path, drawn):
    assert play(tmp_path, (512, 512), (250, 750), square(*drawn, (512, 512)))[0] == []


def test_only_positions_are_converted():
    style = {"color": [10, 20, 30], "width": 4, "pressure": 1, "rotation": 90, "text": "[1, 2]"}

    def args(x, y):
        marks = [{"cx": x, "cy": y, "r": x} | style, {"x": x, "y": y, "width": x, "height": y}]
        return {"marks": marks, "paths": [[x, y, x, y], [{"x": x, "y": y}]], "y2": y} | style

    assert to_pixels(args(500, "500"), (200, 100)) == args(100, 50)


def test_a_program_cannot_be_converted():
    factory = ModelAgentFactory(AgentSpec(name="openai:m", coordinates="0-1000"))
    with pytest.raises(InputError, match="--coordinates"):
        factory.identity(a_task("code"))
