"""The code medium, through the easel."""

import json
from dataclasses import replace

import numpy as np
import pytest
import skimage.data
from PIL import Image

from benchmarks.replay.shortcuts import grid, shrunk
from impasto import Easel, Task
from impasto.core.caps import PausedError
from impasto.core.episode import Episode
from impasto.core.interruption import checked_by
from impasto.core.replay import replay
from impasto.imaging.picture import Picture
from impasto.media.code import invariants
from impasto.media.code.engine import LIMITS, EngineError, render

SQUARE = "ctx.fillStyle = '#000080';\nctx.fillRect(8, 8, 40, 40);\n"
NAVY = [0, 0, 128]


def prompt(**options):
    return Task.from_prompt("a square", "code", size=64, **options)


def written(source, task=None, folder=None):
    easel = Easel(task or prompt(), folder)
    assert not easel.call("write_program", {"source": source}).error
    return easel


def finished(source, task=None):
    easel = written(source, task)
    easel.call("stop")
    return easel.result


def states(result):
    return {row["invariant"]: row["state"] for row in result.verdict.details["invariants"]}


def test_an_agent_writes_edits_renders_and_stops(tmp_path):
    with written(SQUARE + "console.log('area', 1600);", folder=tmp_path) as easel:
        assert easel.pixels()[20, 20].tolist() == NAVY
        easel.call("edit_program", {"old": "#000080", "new": "red"})
        reply = easel.call("render")
        assert "keeps all the rules" in reply.text
        assert "line 3: area 1600" in reply.text
        assert reply.images == [easel.png()]
        assert "'red'" in easel.state
        assert easel.actions_left == easel.task.budget - 3
        easel.call("stop")
    episode = Episode(tmp_path)
    assert episode.result.status == "finished"
    assert episode.final[20, 20].tolist() == [255, 0, 0]
    assert "'red'" in (tmp_path / "painting.js").read_text()
    assert list(states(episode.result).values()) == ["passed"] * 7


@pytest.mark.parametrize(
    ("invariant", "line"),
    [
        ("completes", "null.paint();"),
        ("completes", "const = 3;"),
        ("offline", "try { fetch('picture.png'); } catch {}"),
        ("no-reference", "const fs = require('fs');"),
        ("no-reference", "import('fs').catch(() => {});"),
        ("no-reference", "import fs from 'fs';"),
        ("no-raster", "const unused = 'data:image/png;base64,AAAA';"),
        ("no-raster", "const unused = '/9j/4AAQSkZJRg';"),
        ("no-raster", "new Image().src = 'data:' + 'image/png;base64,AAAA';"),
        ("no-svg", "const unused = `<svg width='9'><rect/></svg>`;"),
        ("deterministic", "ctx.fillRect(50, Math.random() * 60, 9, 3);"),
        ("deterministic", "ctx.fillRect(50, Date.now() % 59, 9, 3);"),
    ],
)
def test_a_violation_forfeits_and_is_named_with_its_line(invariant, line):
    result = finished(SQUARE + line)
    assert result.status == "forfeit"
    assert result.reason.startswith(f"It breaks `{invariant}` at line 3: ")
    assert states(result)[invariant] == "failed"


@pytest.mark.parametrize(
    "line",
    [
        "// Not an <svg > or a data:image/png, and nothing to import or fetch().",
        "const fetch = (i) => i, image = fetch(2);",
        "if (typeof module !== 'undefined') module.exports = {};",
        "console.log(Date.now(), Math.random());",
    ],
)
def test_a_mention_is_no_violation(line):
    assert finished(SQUARE + line).status == "finished"


def test_an_error_is_feedback_and_can_be_mended():
    easel = written(SQUARE + "oops();")
    assert "`completes` at line 3: ReferenceError: oops is not defined" in easel.call("render").text
    assert easel.pixels()[20, 20].tolist() == NAVY
    easel.call("edit_program", {"old": "oops();", "new": ""})
    easel.call("stop")
    assert easel.result.status == "finished"


def test_no_program_is_a_forfeit_with_the_rest_unchecked():
    easel = Easel(prompt())
    assert easel.call("render").error
    easel.call("stop")
    assert (easel.result.status, states(easel.result)["completes"]) == ("forfeit", "failed")
    assert states(easel.result)["no-replay"] == "unchecked"


@pytest.mark.parametrize(
    ("tool", "args", "cause"),
    [
        ("edit_program", {"old": "circle", "new": ""}, "is not in the program"),
        ("edit_program", {"old": "ctx", "new": "c"}, "more than once"),
        ("write_program", {"source": "é" * LIMITS.source_bytes}, "the limit is"),
    ],
)
def test_a_bad_edit_keeps_the_program(tool, args, cause):
    easel = written(SQUARE)
    assert cause in easel.call(tool, args).error
    assert SQUARE in easel.state


def test_a_mark_line_ends_and_a_fence_are_dropped():
    assert finished(f"\ufeff```js\n{SQUARE}```\n".replace("\n", "\r\n")).status == "finished"


@pytest.mark.parametrize(
    "reply",
    [
        SQUARE,
        f"Use `ctx`:\n```\nctx\n```\nHere it is.\n\n```javascript\n{SQUARE}```\nEnjoy!",
        f"It is cut short.\r\n```js\r\n{SQUARE}",
        f"<think>```js\n{'// a longer draft ' * 20}\n```</think>\n```js\n{SQUARE}```",
        f"```text\n{'a longer plan ' * 20}\n```\n1. Then:\n    ```js\n    {SQUARE}    ```",
        json.dumps({"name": "write_program", "arguments": {"source": SQUARE}}),
        f"```html\n<canvas></canvas>\n<script>\n{SQUARE}</script>\n```",
    ],
    ids=["bare", "fenced", "unclosed", "thought", "indented", "call", "page"],
)
def test_one_shot_takes_the_program_from_a_reply(reply):
    easel = Easel(prompt(one_shot=True))
    assert "one reply" in easel.instructions
    assert "render" not in [tool.name for tool in easel.tools]
    for call in easel.calls_in(reply):
        easel.call(*call)
    assert easel.result.status == "finished"
    assert easel.pixels()[20, 20].tolist() == NAVY


def test_a_snapshot_forfeits_unless_the_target_was_hidden(tmp_path):
    photograph = Image.fromarray(skimage.data.astronaut()).resize((96, 96))
    task = Task(
        id="t", medium="code", size=(96, 96), target=Picture.from_pixels(np.array(photograph))
    )
    source = grid(shrunk(photograph, 576))
    with written(source, task, tmp_path) as easel:
        easel.call("stop")
    assert "`no-replay`" in easel.result.reason
    assert Image.open(tmp_path / easel.result.verdict.evidence).format == "PNG"
    assert finished(source, replace(task, target_shown=False)).status == "finished"


def test_a_starting_picture_stays_under_the_painting():
    start = np.full((64, 64, 3), 255, np.uint8)
    start[60] = 0
    pixels = written(SQUARE, replace(prompt(), start=Picture.from_pixels(start))).pixels()
    assert (pixels[60, 5].tolist(), pixels[20, 20].tolist()) == ([0, 0, 0], NAVY)


@pytest.mark.parametrize(
    ("line", "seconds", "renders"),
    [("", 10, 1), ("Math.random();", 0.1, 5), ("Math.random();", 10, 3), ("Date.now();", 20, 2)],
)
def test_the_renders_of_one_program_keep_to_one_budget(monkeypatch, line, seconds, renders):
    spent = []

    def slow_render(*args, **options):
        spent.append(seconds)
        return replace(render(*args, **options), cpu_seconds=seconds)

    monkeypatch.setattr(invariants, "render", slow_render)
    easel = written(SQUARE + line)
    assert "keeps all the rules" in easel.call("render").text
    easel.call("stop")
    assert len(spent) == renders
    assert sum(spent) <= LIMITS.check_cpu_seconds


def test_an_interrupted_render_is_not_the_programs_fault():
    def pause():
        raise PausedError("Interrupted.")

    easel = written(f"for (let i = 0; i < 2e8; i++); {SQUARE}")
    with pytest.raises(PausedError), checked_by(pause):
        easel.call("stop")
    assert not easel.done
    easel.call("stop")
    assert easel.result.status == "finished"


def break_the_engine(monkeypatch):
    def fail(*args, **options):
        raise EngineError("The worker did not start.")

    monkeypatch.setattr(invariants, "render", fail)


def test_a_replay_renders_nothing_until_it_is_looked_at(tmp_path, monkeypatch):
    with written(SQUARE, folder=tmp_path) as easel:
        easel.call("render")
        easel.call("stop")
    with monkeypatch.context() as patch:
        break_the_engine(patch)
        *_, (_, again) = replay(Episode(tmp_path))
    assert again.png() == easel.png()


def test_a_fault_of_the_engine_is_no_verdict(monkeypatch):
    easel = written(SQUARE)
    break_the_engine(monkeypatch)
    with pytest.raises(EngineError):
        easel.call("stop")
    assert not easel.done
