"""Chapters and resuming."""

import asyncio
import json
import shutil
import threading
from itertools import count, pairwise

import pytest

from impasto.agents.model import ModelAgentFactory, policies
from impasto.core.agent import AgentError
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.easel import Easel
from impasto.core.events import Remark, Turn
from tests.models.support import LOCAL, a_task, draw, isolate
from tests.servers import AGENTS, Fault, ModelServer, Say, Usage, calling

LOOK = ("view_canvas", {})


@pytest.fixture(autouse=True)
def _isolated(monkeypatch):
    isolate(monkeypatch)


def hatching(number, side=48):
    marks = [
        {"points": [[0, y], [side, y + number % 9]], "color": [number % 256, y % 256, 90]}
        for y in range(0, side, 12)
    ]
    return "draw", {"marks": marks, "width": 14}


def chapters(events):
    return [e.data for e in events if isinstance(e, Remark) and e.topic == "chapter"]


SCRIPT = [
    Say(calls=[("plan", {"text": "Dark last."}), hatching(1), LOOK], reasoning="Begin."),
    Say('Let me think. {"tool": "set_brush", "width": 9}'),
    Say(calls=[("draw", {"marks": 7}), hatching(2), LOOK, ("view_target", {})], reasoning="More."),
    Say(calls=[("set_color", {"color": "teal"}), hatching(3), LOOK], reasoning="Again."),
    Say(),
    Say(json.dumps([{"name": tool, "arguments": args} for tool, args in (hatching(5), LOOK)])),
    Say(calls=[hatching(4), ("stop", {})]),
]


def test_a_new_chapter_opens_from_the_plan_the_actions_and_both_pictures(tmp_path, monkeypatch):
    monkeypatch.setattr(policies, "MAX_PICTURES", 3)
    with ModelServer(SCRIPT) as server:
        _, events = draw(AGENTS[1], server, a_task("pencil"), tmp_path)
    assert [seen.turns for seen in server.requests] == [0, 1, 2, 0, 1, 2, 0]
    assert [len(seen.images) for seen in server.requests] == [1, 2, 2, 2, 3, 3, 2]
    assert chapters(events) == ["The conversation passed 3 pictures."] * 2
    for shown in ("Dark last.", "draw marks=", "REFUSED", "Your pencil is", "Actions left"):
        assert shown in server.requests[3].text
    shown = [event.shown for event in events if isinstance(event, Turn)]
    assert shown == [("target",), (), (), ("target", "canvas"), (), (), ("target", "canvas")]
    assert (tmp_path / "journal.jsonl").stat().st_size < 20_000


@pytest.mark.parametrize(
    "trouble",
    [
        [Say(calls=[LOOK], usage=Usage(input=160_000))],
        [Say(calls=[LOOK]), Fault(413)],
        [Say(calls=[LOOK]), Fault(400, "Too long.", code="context_length_exceeded")],
        [Say(calls=[LOOK]), Fault(400, "The prompt is longer than the maximum model length of 9.")],
        [Say(calls=[LOOK]), Fault(400, "This model's maximum prompt length is 131072.")],
        [Say(calls=[LOOK]), Fault(500, "Too many images in request.")],
        [Say(calls=[LOOK]), Fault(422, "图片数量超过限制")],
        [Say(calls=[LOOK]), Fault(400, "request (9000 tokens) exceeds the available context size")],
    ],
)
def test_a_full_context_opens_a_chapter(tmp_path, trouble):
    with ModelServer([*trouble, calling("stop")]) as server:
        easel, events = draw(LOCAL, server, a_task("pencil"), tmp_path)
    assert (easel.result.status, server.requests[-1].turns) == ("finished", 0)
    assert len(chapters(events)) == 1


def test_a_refusal_that_no_chapter_mends_loses_no_history(tmp_path):
    with (
        ModelServer([Say(calls=[LOOK]), Fault(400)]) as server,
        pytest.raises(AgentError) as caught,
    ):
        draw(LOCAL, server, a_task("pencil"), tmp_path)
    assert caught.value.permanent
    with ModelServer([calling("stop")]) as server:
        _, events = draw(LOCAL, server, a_task("pencil"), tmp_path)
    assert (server.requests[0].turns, chapters(events)) == (1, [])


@pytest.mark.parametrize("kept", [1, 4])
def test_an_upgrade_opens_a_chapter(tmp_path, kept):
    with ModelServer([Say(calls=[LOOK, LOOK]), calling("stop")]) as server:
        draw(LOCAL, server, a_task("pencil"), tmp_path)
    lines = (tmp_path / "journal.jsonl").read_text().splitlines()[:kept]
    lines.append(Remark(topic="upgrade", data={"harness_version": "next"}).model_dump_json())
    (tmp_path / "journal.jsonl").write_text("\n".join(lines) + "\n")
    with ModelServer([calling("stop")]) as server:
        easel, _ = draw(LOCAL, server, a_task("pencil"), tmp_path)
    assert (server.requests[0].turns, len(easel.steps)) == (0, 3)


def test_an_opening_that_is_too_long_is_an_error(tmp_path):
    with ModelServer([Fault(413)]) as server, pytest.raises(AgentError, match="413"):
        draw(LOCAL, server, a_task("pencil"), tmp_path)
    assert len(server.requests) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "policy"),
    [
        pytest.param(LOCAL, "stateless", marks=pytest.mark.slow),
        (LOCAL, "conversation"),
        *(pytest.param(AGENTS[n], "conversation", marks=pytest.mark.slow) for n in range(5)),
    ],
)
def test_resuming_from_any_line_sends_the_same_requests(name, policy, tmp_path, monkeypatch):
    monkeypatch.setattr(policies, "MAX_PICTURES", 3)
    task, whole = a_task("pencil", options={"feedback": True, "grid": True}), tmp_path / "whole"
    script = list(SCRIPT)
    if name.startswith("google"):
        script[script.index(Say())] = Say("Hm.")  # Gemini's empty reply is retried, and is no turn.
    with ModelServer(script) as undisturbed:
        finished, events = draw(name, undisturbed, task, whole, policy=policy)
    expected = [seen.body for seen in undisturbed.requests]
    lines = (whole / "journal.jsonl").read_bytes().splitlines(keepends=True)
    for kept in range(1, len(lines) - 1):
        folder = shutil.copytree(whole, tmp_path / str(kept))
        (folder / "journal.jsonl").write_bytes(b"".join(lines[:kept]) + lines[kept][:25])
        answered = sum(isinstance(event, Turn) for event in events[:kept])
        with ModelServer([*script[answered:], Fault(400)]) as server:
            easel, resumed = draw(name, server, task, folder, policy=policy)
        assert [seen.body for seen in server.requests] == expected[answered:], kept
        assert easel.png() == finished.png()
        assert (easel.result.cost, chapters(resumed)) == (finished.result.cost, chapters(events))


def test_cancelling_waits_until_a_paid_reply_is_journalled(tmp_path):
    writing, cancelled = threading.Event(), threading.Event()

    class SlowDisk(Easel):
        def record(self, event):
            writing.set()
            cancelled.wait(10)
            super().record(event)

    async def run(factory, easel):
        work = asyncio.ensure_future(factory.agent(easel.task, Caps())(easel))
        await asyncio.to_thread(writing.wait, 60)
        work.cancel()
        asyncio.get_running_loop().call_later(0.05, cancelled.set)
        await asyncio.wait([work])
        turns = easel.result.turns
        await factory.close()
        return work.cancelled(), turns

    with ModelServer([calling("stop")]) as server, SlowDisk(a_task(), tmp_path) as easel:
        factory = ModelAgentFactory(AgentSpec(name=LOCAL, base_url=server.url))
        assert asyncio.run(run(factory, easel)) == (True, 1)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "side"), [(AGENTS[1], 1024), (AGENTS[2], 128)])
def test_150_turns_stay_within_every_providers_limits(name, side, tmp_path):
    numbers = count()

    def painter(seen):
        return Say(calls=[hatching(next(numbers), side), LOOK], reasoning="Another layer.")

    with ModelServer(painter, keep=False) as server:
        easel, events = draw(
            name, server, a_task("pencil", (side, side), max_actions=150), tmp_path
        )
    assert (easel.result.status, len(server.requests), server.rejections) == ("finished", 150, [])
    assert max(seen.size for seen in server.requests) < 20 * 10**6
    assert max(len(seen.images) for seen in server.requests) <= 20
    steps = [(a.turns, b.turns) for a, b in pairwise(server.requests)]
    assert all(later in (0, earlier + 1) for earlier, later in steps)
    assert sum(later == 0 for _, later in steps) == len(chapters(events)) >= 7
