import json

import pytest

from impasto.agents.model import ModelAgentFactory
from impasto.agents.model.situation import MAX_HISTORY_CHARACTERS
from impasto.core.agent_spec import AgentSpec, Price
from impasto.core.answer_key import AnswerKey
from impasto.core.events import Remark, Step, Turn
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.imaging.read import image_size, read_image
from tests.models.support import LOCAL, a_task, draw, isolate
from tests.servers import Fault, ModelServer, Say, calling

LINE = ("draw_line", {"x1": 0, "y1": 10, "x2": 60, "y2": 10})
STOP = calling("stop")
BOTH = pytest.mark.parametrize("policy", ["stateless", "conversation"])


@pytest.fixture
def play(tmp_path, monkeypatch):
    def play(script, task=None, name=LOCAL, **settings):
        with ModelServer(script) as server:
            easel, events = draw(name, server, task or a_task(), tmp_path, **settings)
        return easel, events, server.requests

    isolate(monkeypatch)
    return play


def test_a_stateless_turn_shows_all_that_the_model_needs(play):
    notes = ("update_notes", {"notes": "Sky first."})
    mistake = ("draw_line", {"x1": 77})
    script = [Say("On it.", [notes, LINE], "Hmm."), Say(calls=[mistake]), STOP]
    easel, events, (first, second, third) = play(script, a_task(max_actions=5))
    assert first.images[0] == third.images[0] == a_task().target.png
    assert read_image(first.images[1]).min() == 255
    assert third.images[1] == easel.png() != first.images[1]
    assert {seen.turns for seen in (first, second, third)} == {0}
    assert not {"view_canvas", "view_target"} & set(first.tools)
    for shown in ("Sky first.", "draw_line x1=0 y1=10", "x1=77\n  REFUSED", "left: 4 of 5"):
        assert shown in third.text
    kinds = [event.kind for event in events]
    assert kinds == ["turn", "remark", "step", "step", "turn", "step", "turn", "step", "end"]
    turn = events[0]
    assert (turn.reasoning, turn.text, turn.shown) == ("Hmm.", "On it.", ("target", "canvas"))
    assert (turn.tokens.input, turn.calls[1].id) == (1000, events[3].call_id)
    assert turn.seconds > 0


@pytest.mark.slow
def test_the_settings_really_sent_are_journalled_once(play):
    _, events, _ = play([Say(calls=[LINE]), STOP], name="anthropic:claude-haiku-4-5", effort="low")
    [remark] = [event for event in events if isinstance(event, Remark)]
    assert remark.data["thinking"]["budget_tokens"] == 2048


@pytest.mark.slow
def test_history_is_bounded(play):
    stroke = ("draw_polyline", {"points": [[n, n * 7 % 40] for n in range(60)]})
    task = a_task(max_actions=400, options={"actions_per_turn": 300})
    *_, requests = play([Say(calls=[stroke] * 300), Say(calls=[LINE]), STOP], task)
    assert len(requests[-1].text) < MAX_HISTORY_CHARACTERS + 500
    assert "without the first" in requests[-1].text


@BOTH
def test_actions_beyond_a_turns_share_are_refused(play, policy):
    script = [Say(calls=[LINE, LINE, LINE, ("update_notes", {"notes": "Free."})]), STOP]
    easel, _, requests = play(script, a_task(options={"actions_per_turn": 2}), policy=policy)
    assert [step.refused for step in easel.steps] == [False, False, True, False, False]
    assert "only 2" in requests[1].text


@BOTH
@pytest.mark.parametrize(
    ("script", "status", "reason", "requests"),
    [
        ([Say("A wave.")], "forfeit", "called no tool", 3),
        ([Say()], "forfeit", "called no tool", 3),
        ([Say("No.", ending="refusal")], "filtered", "content filter", 1),
        ([Say(calls=[LINE]), Say("Done!")], "finished", "only talked", 4),
        ([Say(calls=[LINE]), Say("No.", ending="refusal")], "filtered", "content filter", 2),
        ([Say(calls=[LINE]), Say("So", ending="length")], "forfeit", "output tokens", 4),
        ([Say(calls=[("draw_line", "{oops")])], "forfeit", "no valid call", 6),
        ([calling("update_notes", notes="Soon.")], "forfeit", "drew nothing", 12),
        ([Say("Hm."), Say("Hm."), Say(calls=[LINE])] * 2, "finished", "budget", 6),
    ],
)
def test_no_episode_runs_for_ever(play, policy, script, status, reason, requests):
    easel, _, seen = play(script, a_task(max_actions=2), policy=policy)
    assert (easel.result.status, len(seen)) == (status, requests)
    assert reason in easel.result.reason


@BOTH
def test_a_reply_without_a_call_is_nudged(play, policy):
    *_, requests = play([Say("All done."), STOP], policy=policy)
    assert "call `stop`" in requests[1].text
    assert "call `stop`" not in requests[0].text


def test_nan_is_refused_and_journalled(play):
    call = ("draw_line", '{"x1": 0, "y1": 0, "x2": 9, "y2": 9, "width": NaN}')
    easel, events, _ = play([Say(calls=[call]), STOP])
    assert easel.steps[0].refused
    assert events[0].calls[0].args["width"] == "NaN"


@pytest.mark.parametrize(("policy", "images"), [("stateless", 1), ("conversation", 0)])
def test_a_text_prompt_has_no_target(play, policy, images):
    *_, [seen] = play([STOP], Task.from_prompt("a heron", size=64), policy=policy)
    assert len(seen.images) == images
    assert "a heron" in seen.instructions
    assert "target" not in seen.instructions + seen.text


def test_a_hidden_target_is_never_sent_but_feedback_is(play):
    task = a_task(target_shown=False, options={"feedback": True})
    *_, [seen] = play([STOP], task)
    assert task.target.png not in seen.images
    assert "likeness" in seen.text


def test_the_pencil_in_hand_is_shown(play):
    script = [calling("set_color", color="#123456"), calling("plan", text="Go."), STOP]
    *_, requests = play(script, a_task("pencil"), policy="stateless")
    assert "#123456" in requests[-1].text


@BOTH
def test_a_question_shows_one_picture(play, policy):
    task = a_task(brief="How many?", key=AnswerKey(answer={"count": 3}))
    easel, _, requests = play([Say("Three."), calling("answer", count=3)], task, policy=policy)
    assert requests[0].images == [task.target.png]
    assert "Call `answer`" in requests[1].text
    assert (easel.result.status, easel.steps[0].args) == ("finished", {"count": 3})


def test_one_shot_is_one_request_without_tools(play):
    reply = Say("Here:\n```js\nctx.fillStyle = 'teal';\nctx.fillRect(0, 0, 30, 20);\n```")
    _, events, [seen] = play([reply], a_task("code", options={"one_shot": True}))
    assert (seen.tools, len(seen.images)) == ([], 1)
    steps = [event for event in events if isinstance(event, Step)]
    assert [step.tool for step in steps] == ["write_program", "stop"]
    assert steps[0].args["source"].startswith("ctx.fillStyle")


@pytest.mark.parametrize(
    ("reply", "status"), [(Say(), "forfeit"), (Say("No.", ending="refusal"), "filtered")]
)
def test_one_shot_without_a_program(play, reply, status):
    easel, events, _ = play([reply], a_task("code", options={"one_shot": True}))
    assert easel.result.status == status
    assert sum(isinstance(event, Turn) for event in events) == 1


def test_a_canvas_that_would_be_shrunk_is_refused_up_front():
    factory = ModelAgentFactory(AgentSpec(name="anthropic:claude-haiku-4-5"))
    with pytest.raises(InputError, match="use --size 1092"):
        factory.identity(Task.from_prompt("a heron", size=2048))


@pytest.mark.slow
def test_an_older_model_is_told_the_scale_of_a_default_canvas(play, caplog):
    *_, [seen] = play([STOP], Task.from_prompt("a heron"), name="openai:gpt-4o")
    assert image_size(seen.images[0]) == (768, 768)
    assert "by 1.333" in seen.instructions
    assert caplog.text.count("--size 768") == 1


def test_identity_holds_what_shapes_the_drawing_and_nothing_else():
    def identity(medium="ink", **settings):
        return ModelAgentFactory(AgentSpec(name="openai:m", **settings)).identity(a_task(medium))

    price = Price(input=1, output=1)
    assert identity(base_url="http://h", price=price, retries=1, request_timeout=5) == identity()
    assert identity(policy="stateless") == identity()
    assert identity("pencil").settings["policy"] == "conversation"
    shaping = {"policy": "conversation", "effort": "low", "max_output_tokens": 9}
    for name, value in (shaping | {"extra_body": {"seed": 1}}).items():
        assert identity(**{name: value}) != identity()


def test_the_estimate_grows_with_the_budget_or_is_unknown():
    def estimate(name, actions):
        return ModelAgentFactory(AgentSpec(name=name)).estimate(a_task(max_actions=actions))

    assert 0 < 10 * estimate("openai:gpt-5.5", 10) <= estimate("openai:gpt-5.5", 100)
    assert estimate("openai:unlisted", 10) is None


@BOTH
def test_vllm_without_a_tool_parser(play, policy):
    def vllm(seen):
        if seen.body["tool_choice"] != "none":
            return Fault(400, '"auto" tool choice requires --enable-auto-tool-choice and more')
        assert LINE[0] in seen.tools
        return Say(f"<tool_call>{json.dumps({'name': LINE[0], 'arguments': LINE[1]})}</tool_call>")

    easel, _, requests = play(vllm, a_task(max_actions=2), policy=policy)
    assert (easel.result.status, easel.result.actions, len(requests)) == ("finished", 2, 3)
