"""Every row of the table of replies in docs/models.md, on every route."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from impasto.core.agent import AgentError
from impasto.core.episode import Episode
from impasto.core.events import Remark, Turn
from impasto.models import pacing
from impasto.models.messages import MAX_REPLY_CHARACTERS
from impasto.scoring.grading import grade_episode
from tests.models.support import ROUTES, a_task, draw, wire_of
from tests.servers import Fault, ModelServer, Say, Usage, calling

LINE = calling("draw_line", x1=0, y1=10, x2=60, y2=10)
STOP = calling("stop")
NOTHING = Usage(output=0)
FAILED = {
    "chat": ["error", "network_error", "abort"],
    "gemini": ["OTHER", "MALFORMED_RESPONSE", "PUP_LIMITED_DISABLED"],
    "responses": ["failed"],
}
FILTERS = {
    "chat": ["content_filter"],
    "gemini": ["PROHIBITED_CONTENT", "IMAGE_SAFETY", "RECITATION"],
    "responses": ["content_filter"],
    "converse": ["guardrail_intervened"],
}
UNPARSED = {
    "gemini": [Say(reason="MALFORMED_FUNCTION_CALL")],
    "converse": [Say(reason="malformed_tool_use")],
}
BY_OLLAMA = (
    "XML syntax error on line 8: element <function> closed by </parameter>",
    "failed to parse JSON: unexpected end of JSON input",
)


def out_of_credit(wire):
    by_wire = {
        "responses": [Fault(429, "You exceeded your quota.", code="insufficient_quota")],
        "messages": [Fault(400, "Your credit balance is too low to access the Anthropic API.")],
    }
    return [Fault(402, "This request requires more credits."), *by_wire.get(wire, [])]


# By the first words of each row: its replies on a route, and what the model must then be told.
ROWS = {
    "HTTP 408": lambda *_: list(map(Fault, (408, 409, 424, 425, 499, 500, 503, 529))),
    "A connection that drops": lambda *_: [
        Fault("drop"),
        *(Fault("garbage", body=body) for body in (b"<html>", b"", b"{}", b"null")),
        Fault("garbage", body=b'{"error": {"message": "Upstream failed."}}'),
    ],
    "A stream that breaks": lambda *_: [Fault("cut"), Fault("late")],
    "Silence": lambda *_: [Fault("stall")],
    "A finish reason that reports": lambda wire, _: [
        replace(say, reason=reason) for reason in FAILED.get(wire, []) for say in (Say(), LINE)
    ],
    "No content, and an unknown": lambda *_: [Say(reason="BRAND_NEW")],
    "No content, and no output": lambda wire, _: [
        Say(usage=NOTHING),
        *[Say(), Say(reasoning="Hm.")] * (wire == "gemini"),
    ],
    "HTTP 429": lambda *_: [
        Fault(429, "You exceeded your current quota, please check your plan and billing details."),
        Fault(402, "This would exceed your credits given your current in-flight requests."),
    ],
    "An account": lambda wire, _: out_of_credit(wire),
    "HTTP 401": lambda *_: [Fault(status) for status in (401, 403, 404)],
    "HTTP 400": lambda *_: [Fault(400, "Too many images"), Fault(413), Fault(422, "?")],
    "A refusal": lambda wire, _: [
        Say("No.", ending="refusal"),
        *(Say(reason=reason) for reason in FILTERS.get(wire, [])),
        *[Fault("garbage", body=b'{"promptFeedback": {"blockReason": "OTHER"}}')]
        * (wire == "gemini"),
    ],
    "An HTTP error from": lambda *_: [
        Fault(400, "The response was filtered.", code="content_filter"),
        Fault(400, "Output blocked by content filtering policy"),
        Fault(403, "The model requires moderation. Your input was flagged for sexual."),
    ],
    "A call that the output": lambda wire, _: (
        [Say(calls=[("draw_line", '{"x1": 0, "y1": 1')], ending="length")] * (wire != "gemini")
    ),
    "A reply that the output": lambda *_: [Say(reasoning="First I", ending="length")],
    "Text or reasoning beyond": lambda *_: [Say("word " * (MAX_REPLY_CHARACTERS // 3))],
    "A call with wrong": lambda *_: [calling("draw_line", x1=0)],
    "A call that the server": lambda wire, name: [
        Fault(500, "error parsing tool call: raw='{', err=unexpected end"),
        *UNPARSED.get(wire, []),
        *(Fault(500, words) for words in BY_OLLAMA if name.startswith("ollama")),
    ],
    "A call written": lambda *_: [Say('<tool_call>{"name": "view_canvas", "arguments": {}}')],
    "Three replies": lambda *_: [Say("A wave."), calling("draw_line", x1=0)],
}
TOLD = {
    "A call that the output": "ran out of output tokens before this call",
    "A reply that the output": "ran out of output tokens",
    "Text or reasoning beyond": "ran out of output tokens",
    "A call with wrong": "`y1`",
    "A call that the server": "malformed",
}
PAGE = (Path(__file__).parents[2] / "docs" / "models.md").read_text()
TABLE = re.findall(
    r"^\| (.+) \| (.+) \|$", PAGE.split("| Reply | Outcome |")[1].split("\n\n")[0], re.M
)
OUTCOMES = {next(start for start in ROWS if row.startswith(start)): what for row, what in TABLE}


def test_the_table_and_the_tests_have_the_same_rows():
    assert list(OUTCOMES) == list(ROWS)
    assert len(TABLE) == len(ROWS)


@pytest.mark.slow
@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("name", ROUTES)
def test_row(name, row, tmp_path, monkeypatch):
    monkeypatch.setattr(pacing, "SHORTEST_PAUSE", 0.001)
    replies, outcome = ROWS[row](wire_of(name), name), OUTCOMES[row]
    timeout = 1.0 if row == "Silence" else None

    def play(*script, retries=0, folder=None):
        folder = folder or tmp_path / str(len(list(tmp_path.iterdir())))
        settings = {"policy": "conversation", "retries": retries, "request_timeout": timeout}
        with ModelServer(script) as server:
            easel, events = draw(name, server, a_task(), folder, **settings)
        assert not server.rejections
        return easel.result, events, server.requests

    if replies and outcome in ("retried", "slowed"):
        retries = len(replies) if outcome == "retried" else 1
        script = replies * (1 if outcome == "retried" else 2)
        result, _, requests = play(*script, STOP, retries=retries)
        assert (result.status, result.turns, len(requests)) == ("finished", 1, len(script) + 1)
        if row != "Silence":
            with pytest.raises(AgentError) as caught:
                play(LINE, replies[0], folder=tmp_path / "resumed")
            assert not caught.value.permanent
            result, *_ = play(STOP, folder=tmp_path / "resumed")
            assert (result.status, result.turns, result.actions) == ("finished", 2, 1)
        return
    for reply in replies:
        if outcome == "error":
            with pytest.raises(AgentError) as caught:
                play(LINE, reply, STOP, retries=1)
            assert caught.value.permanent
            continue
        script = [reply] if outcome == "forfeit" else [LINE, reply, STOP]
        result, events, requests = play(*script)
        assert result.status == (outcome if outcome in ("filtered", "forfeit") else "finished")
        if outcome == "new chapter":
            assert [event.topic for event in events if isinstance(event, Remark)][-1] == "chapter"
            assert requests[-1].turns == 0
        elif outcome == "told to the model":
            assert TOLD[row] in requests[-1].text
            assert result.truncated == ("output tokens" in TOLD[row])
            texts = [event.text for event in events if isinstance(event, Turn)]
            assert max(map(len, texts)) <= MAX_REPLY_CHARACTERS
        elif outcome == "carried out":
            assert (result.steps, result.refused, len(requests[-1].images)) == (3, 0, 2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ROUTES)
def test_scores_are_the_same_when_three_replies_in_ten_fail(name, tmp_path, monkeypatch):
    monkeypatch.setattr(pacing, "SHORTEST_PAUSE", 0.001)
    passing = [row for row in ROWS if OUTCOMES[row] in ("retried", "slowed") and row != "Silence"]
    kinds = [replies for row in passing if (replies := ROWS[row](wire_of(name), name))]

    def graded(folder, share):
        chance = random.Random(name)

        def model(seen):
            if chance.random() < share:
                return chance.choice(chance.choice(kinds))
            y = 2 * seen.turns
            return replace(calling("draw_line", x1=0, y1=y, x2=60, y2=47 - y), reasoning=f"At {y}.")

        with ModelServer(model) as server:
            draw(name, server, a_task(max_actions=20), folder, policy="conversation")
        grade_episode(folder)
        episode = Episode(folder)
        scores = {k: v for grade in episode.grades().values() for k, v in grade.scores.items()}
        totals = episode.result.model_dump(exclude={"seconds", "journal_bytes"})
        return len(server.requests), {k: v for k, v in scores.items() if "seconds" not in k}, totals

    clean, troubled = graded(tmp_path / "clean", 0), graded(tmp_path / "troubled", 0.3)
    assert troubled[0] > clean[0] == 20
    assert troubled[1:] == clean[1:]
    assert "likeness" in clean[1]
