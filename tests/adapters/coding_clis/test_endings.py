"""Caps, hangs and kills: the CLI ends with its children, and what it painted is kept."""

import json
import os
import signal

import pytest

from tests.adapters.coding_clis.rig import (
    PROGRAM,
    WRITE,
    ClaudeCode,
    Codex,
    sleepers,
    wait_for,
)
from tests.adapters.script import CALLS
from tests.servers import Fault, ModelServer, Say, Usage

pytestmark = pytest.mark.slow
NAP = f"300.{os.getpid()}"
HANG = f"{WRITE}\nsetsid sleep {NAP} &\nsleep {NAP}"


@pytest.mark.parametrize("flags", [[], ["--unconfined"]], ids=["confined", "unconfined"])
def test_killing_the_harness_ends_the_cli_and_loses_nothing(studio, flags):
    cli = ClaudeCode()
    with ModelServer([cli.shell(HANG)]) as server, studio.start(cli, server, *flags) as harness:
        try:
            wait_for(lambda: len(sleepers(NAP)) == 2 and studio.remarks("draft"))
        finally:
            harness.kill()
    wait_for(lambda: not sleepers(NAP))
    assert studio.episode.result.cost > 0

    with ModelServer([Say("It was finished already.")]) as server:
        row = studio.run(cli, server, *flags)
    assert row["status"] == "finished"
    assert (studio.episode.folder / "painting.js").read_text() == PROGRAM
    assert studio.episode.spec.agent.settings["confined"] == (not flags)


def test_ctrl_c_pauses_and_counts_what_codex_used(studio):
    cli = Codex()
    with ModelServer([cli.shell(HANG)]) as server, studio.start(cli, server) as harness:
        try:
            wait_for(lambda: len(sleepers(NAP)) == 2)
        finally:
            harness.send_signal(signal.SIGINT)
        (row,) = json.loads(harness.communicate(timeout=120)[0])
    assert not sleepers(NAP)
    assert row["status"] == "paused"
    assert studio.episode.result.tokens.output == 100
    assert (studio.episode.folder / "painting.js").read_text() == PROGRAM


def test_a_cli_that_hangs_is_ended(studio):
    cli = ClaudeCode()
    with ModelServer([cli.shell(HANG)]) as server:
        row = studio.run(cli, server, "--request-timeout", 15)
    assert not sleepers(NAP)
    assert row["status"] == "error"
    assert "did nothing for 15 s" in studio.episode.result.reason
    assert (studio.episode.folder / "painting.js").read_text() == PROGRAM


def test_the_time_cap_ends_a_request_that_hangs_which_is_not_taken_as_free(studio):
    with ModelServer([Fault("hang")]) as server:
        row = studio.run(ClaudeCode(), server, "--max-episode-seconds", 15)
    assert row["status"] == "paused"
    assert "time cap" in studio.episode.result.reason
    assert row["cost"] > 0


@pytest.mark.parametrize("cap", ["--max-cost", "--max-episode-cost"])
def test_a_cost_cap_holds_between_requests(studio, cap):
    cli = Codex()
    script = [cli.easel(*CALLS["pencil"][3], usage=Usage(input=1000, output=1000))]
    with ModelServer(script) as server:
        row = studio.run(cli, server, "--price", "0,1000", cap, 3.5, medium="pencil")
    assert (row["status"], row["cost"], len(server.requests)) == ("paused", 2, 2)

    with ModelServer([cli.easel("stop")]) as server:
        row = studio.run(cli, server, "--price", "0,1000", cap, 9, medium="pencil")
    assert (row["status"], studio.episode.result.actions) == ("finished", 2)
    assert "You began this work earlier" in server.requests[0].text
    assert len(server.requests[0].images) == 2
