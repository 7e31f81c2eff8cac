"""The real CLIs, from the command line to a graded episode."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from impasto.core.episode import Episode
from impasto.core.events import Tokens, Turn
from impasto.models.prices import list_cost
from tests.adapters.coding_clis.rig import BIN, KEY, PROGRAM, WRITE, ClaudeCode, OpenWeightCodex
from tests.adapters.script import CALLS, expected
from tests.media.solid.objects import TABLE, table
from tests.servers import Fault, ModelServer, Say, Usage

pytestmark = pytest.mark.slow
PINS = json.loads((BIN.parents[1] / "package.json").read_text())["devDependencies"]


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def final(studio):
    return pixels((studio.episode.folder / "final.png").read_bytes())


def test_a_program_is_previewed_and_handed_in(studio, cli):
    usage = Usage(input=5000, cached=3000, output=400, reasoning=100)
    script = [
        cli.shell(WRITE, text="A square.", reasoning="Navy will do.", usage=usage),
        cli.easel("render"),
        cli.shell("sed -i s/navy/red/ painting.js"),
        Say("Done."),
    ]
    with ModelServer(script, key=KEY) as server:
        row = studio.run(cli, server, "--effort", "high")
        assert studio.run(cli, server, "--effort", "high") == row
    first, _, previewed, _ = server.requests
    episode = studio.episode

    assert row["status"] == "finished"
    assert (row["model"], row["harness"]) == (f"{cli.provider}:{cli.model}", cli.harness)
    assert (episode.folder / "painting.js").read_text() == PROGRAM.replace("navy", "red")
    assert tuple(final(studio)[5, 5]) == (255, 0, 0)
    assert "Reproduce the target" in first.text
    assert np.array_equal(pixels(first.images[0]), episode.task.target.pixels)
    assert tuple(pixels(previewed.images[-1])[5, 5]) == (0, 0, 128)

    turns = [event for event in episode.events() if isinstance(event, Turn)]
    assert (turns[0].text, turns[0].reasoning) == ("A square.", "Navy will do.")
    dear, plain = (
        Tokens(input=5000, cached=3000, output=400, reasoning=100),
        Tokens(input=1000, output=100),
    )
    assert [turn.tokens for turn in turns] == [dear, plain, plain, plain]
    costs = [list_cost(turn.tokens, cli.provider, cli.model) for turn in turns]
    assert row["cost"] == pytest.approx(sum(costs))
    version = PINS[cli.package]
    assert studio.remarks("cli") == [{"name": cli.harness, "version": version, "confined": True}]
    assert version not in episode.spec.model_dump_json()
    assert studio.remarks(cli.harness)
    assert KEY not in studio.journal
    assert "iVBOR" not in studio.journal
    assert not list(studio.folder.glob("impasto-*"))


def test_pencil_gives_the_same_pixels_as_every_adapter(studio, cli):
    with ModelServer([cli.easel(*call) for call in CALLS["pencil"]]) as server:
        row = studio.run(cli, server, medium="pencil")
    assert row["status"] == "finished"
    assert np.array_equal(final(studio), expected(studio.target, "pencil"))
    assert len(server.requests) == len(CALLS["pencil"]) == studio.episode.result.turns
    assert len(server.requests[-1].images) == 2
    assert "Bash" not in server.requests[0].tools


def test_a_solid_is_built_from_sealed_renders(studio, cli):
    studio.target = studio.folder / "table.glb"
    studio.target.write_bytes(table().files["target.glb"].content)
    calls = [*TABLE, ("look", {"azimuth": 90}), ("stop", {})]
    with ModelServer([cli.easel(*call) for call in calls]) as server:
        row = studio.run(cli, server, medium="solid")
    assert row["scores"]["likeness"] > 0.98
    assert [len(server.requests[turn].images) for turn in (0, -1)] == [3, 5]
    assert np.array_equal(*(pixels(png)[20:] for png in server.requests[-1].images[-2:]))


def test_an_open_weight_model_needs_no_key_and_has_no_price(studio):
    cli = OpenWeightCodex("qwen3-vl")
    del studio.environment["OPENAI_API_KEY"]
    with ModelServer([cli.easel(*call) for call in CALLS["ink"]]) as server:
        row = studio.run(cli, server, medium="ink")
    assert (row["status"], row["cost"]) == ("finished", None)
    assert np.array_equal(final(studio), expected(studio.target, "ink"))
    assert "authorization" not in server.requests[0].headers
    assert "exec_command" not in server.requests[0].tools


def test_nothing_outside_is_in_reach_and_no_painting_is_a_forfeit(studio, cli):
    marker = studio.folder / "home" / "marker.txt"
    marker.write_text("a private matter")
    look = f"cat {marker}; ls {studio.out}; echo planted > {marker}; env; ls; echo looked-$((6*7))"
    with ModelServer([cli.shell(look), Say("Done.")]) as server:
        row = studio.run(cli, server)
    seen = server.requests[-1].text
    assert "looked-42" in seen
    for secret in ("a private matter", "episodes", KEY):
        assert secret not in seen
    assert marker.read_text() == "a private matter"
    assert (row["status"], studio.episode.result.reason) == ("forfeit", "There is no painting.js.")


def test_an_api_failure_is_an_error_that_the_next_run_goes_on_from(studio, cli):
    with ModelServer([cli.shell(WRITE), Fault(500, f"No luck for {KEY}.")]) as server:
        row = studio.run(cli, server)
    assert row["status"] == "error"
    assert "500" in studio.episode.result.reason
    assert KEY not in studio.journal
    assert (studio.episode.folder / "painting.js").read_text() == PROGRAM

    with ModelServer([cli.shell("cat painting.js"), Say("Done.")]) as server:
        row = studio.run(cli, server)
    assert row["status"] == "finished"
    assert "fillRect(0, 0, 20, 20)" in server.requests[-1].text
    assert (studio.episode.result.turns, studio.episode.result.actions) == (3, 1)


def test_a_refusal_by_a_filter_is_not_scored(studio, cli):
    with ModelServer([Say("I will not.", ending="refusal")]) as server:
        assert studio.run(cli, server)["status"] == "filtered"


def test_episodes_that_run_together_keep_to_their_own_easels(studio):
    cli, colours = ClaudeCode(), iter(["red", "green", "blue"])

    def script(seen):
        line = {"x1": 0, "y1": 5, "x2": 60, "y2": 5, "width": 6}
        return (
            Say("Done.") if seen.turns else cli.easel("draw_line", line | {"color": next(colours)})
        )

    with (
        ModelServer(script) as server,
        studio.start(cli, server, "--repeats", 3, medium="ink") as run,
    ):
        rows = json.loads(run.communicate(timeout=240)[0])
    episodes = [Episode(row["episode"]) for row in rows]
    assert [(e.result.status, e.result.actions) for e in episodes] == [("finished", 1)] * 3
    assert len({tuple(episode.final[5, 30]) for episode in episodes}) == 3
