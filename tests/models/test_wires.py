"""Each provider's real SDK, against a server that rejects what the provider would."""

import asyncio
import json
import os
import socket
from dataclasses import replace

import httpx2
import psutil
import pytest

from impasto.core.action import as_tool
from impasto.core.agent import AgentError
from impasto.core.common_actions import Stop, ViewCanvas
from impasto.models.messages import Prompt, ToolResult, UserMessage, ending_of
from tests.models.support import HELLO, LOCAL, ROUTES, ask, noise, with_client
from tests.servers import AGENTS, CLOUD_AGENTS, Fault, ModelServer, Say, calling

TOOLS = [as_tool(ViewCanvas), as_tool(Stop)]
OLDER = ("openai:gpt-4o", "anthropic:claude-haiku-4-5", "google:gemini-2.5-pro")
TARGET, CANVAS = noise((40, 30)).png, noise((31, 20)).png


def second_request(name, first_reply, **settings):
    async def talk(client):
        said = UserMessage(["The target:", TARGET, "Go."], stable=2)
        turn = await client.ask(Prompt("Draw.", [said], TOOLS, True, "key"))
        results = [ToolResult(call, ["Your canvas.", CANVAS]) for call in turn.calls]
        await client.ask(Prompt("Draw.", [said, turn, *results], TOOLS, True, "key"))
        return turn

    with ModelServer([first_reply, calling("stop")]) as server:
        turn = with_client(name, server.url, talk, retries=0, **settings)
    return turn, server.requests[1]


@pytest.mark.parametrize("name", [*ROUTES, *OLDER])
def test_pictures_in_tool_results_reach_the_model(name):
    turn, seen = second_request(name, Say("Let me look.", [("view_canvas", {})] * 2))
    assert turn.text == "Let me look."
    assert seen.images == [TARGET, CANVAS, CANVAS]
    assert (seen.instructions, seen.tools) == ("Draw.", ["view_canvas", "stop"])


@pytest.mark.parametrize("effort", [None, "high"])
@pytest.mark.parametrize("name", [*AGENTS[:5], *CLOUD_AGENTS])
def test_signed_reasoning_goes_back_intact(name, effort):
    reply = Say(calls=[("view_canvas", {})], reasoning="First the sky…")
    turn, seen = second_request(name, reply, effort=effort)
    assert turn.reasoning == "First the sky…"
    assert seen.signatures == 1


@pytest.mark.parametrize("name", ["openai:gpt-5.6-sol", LOCAL])
def test_malformed_arguments_are_kept_and_do_not_spoil_the_next_request(name):
    turn, seen = second_request(name, Say(calls=[("stop", '{"reason": "cut')]))
    assert turn.calls[0].args == '{"reason": "cut'
    assert seen.turns == 1


@pytest.mark.parametrize("name", [*AGENTS[:3], LOCAL, CLOUD_AGENTS[1]])
def test_half_a_surrogate_pair_does_not_spoil_the_next_request(name):
    turn, _ = second_request(name, Say("a\ud83db", [("stop", {"reason": "\ud83d"})]))
    assert turn.text == "a?b"


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("openai:gpt-5.6-sol", '"effort": "low"'),
        ("openai:some-new-model", '"effort": "low"'),
        ("xai:grok-4.5", '"effort": "low"'),
        ("anthropic:claude-opus-5-5", '"effort": "low"'),
        ("anthropic:claude-haiku-4-5", '"budget_tokens": 2048'),
        ("anthropic:some-new-model", '"thinking": {'),
        ("google:gemini-3.1-pro-preview", '"LOW"'),
        ("google:gemini-2.5-pro", "2048"),
        ("google:some-new-model", '"LOW"'),
        ("openrouter:maker/model", '"effort": "low"'),
        ("azure:my-deployment", '"effort": "low"'),
        ("bedrock:us.anthropic.claude-opus-5-5", '"effort": "low"'),
        ("vertex:claude-opus-5-5", '"effort": "low"'),
        ("vertex:gemini-3.1-pro-preview", '"LOW"'),
        ("ollama:qwen3-vl", '"reasoning_effort": "low"'),
        (LOCAL, '"reasoning_effort": "low"'),
    ],
)
def test_effort_is_never_dropped(name, sent):
    with ModelServer([Say("Hi.")]) as server:
        ask(name, server, effort="low")
    assert sent in json.dumps(server.requests[0].body)


def test_effort_for_a_model_without_reasoning_is_an_error():
    with ModelServer([Say("Hi.")]) as server, pytest.raises(AgentError, match="not supported"):
        ask("openai:gpt-4o", server, effort="high")


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("openai:gpt-5.6-sol", "prompt_cache_breakpoint"),
        ("xai:grok-4.5", "prompt_cache_key"),
        ("anthropic:claude-opus-5-5", "cache_control"),
        ("openrouter:anthropic/claude-sonnet-4.5", "cache_control"),
        ("bedrock:us.anthropic.claude-sonnet-4-6", "cachePoint"),
        ("vertex:claude-opus-5-5", "cache_control"),
    ],
)
def test_caching_is_on(name, mark):
    assert mark in json.dumps(second_request(name, calling("view_canvas"))[1].body)


def test_a_prompt_that_nothing_follows_caches_only_its_stable_start():
    with ModelServer([Say("Hi.")]) as server:
        ask(AGENTS[1], server, Prompt("Draw.", [UserMessage([TARGET, CANVAS], stable=1)]))
    body = server.requests[0].body
    assert "cache_control" not in body
    assert ["cache_control" in block for block in body["messages"][0]["content"]] == [True, False]


def test_responses_forces_a_call_and_stores_nothing():
    body = second_request(AGENTS[0], calling("view_canvas"))[1].body
    assert (body["tool_choice"], body["store"]) == ("required", False)


@pytest.mark.parametrize("name", AGENTS[:5])
def test_extra_body_and_the_longest_reply_are_sent(name):
    extra = {"safetySettings": []} if name.startswith("google") else {"service_tier": "auto"}
    with ModelServer([Say("Hi.")]) as server:
        ask(name, server, extra_body=extra, max_output_tokens=777)
    assert server.requests[0].body.items() >= extra.items()
    assert "777" in json.dumps(server.requests[0].body)


@pytest.mark.parametrize("name", AGENTS)
def test_a_schema_for_the_reply_is_sent(name):
    schema = {"type": "object", "properties": {"verdict": {"type": "string"}}}
    with ModelServer([Say('{"verdict": "yes"}')]) as server:
        turn = ask(name, server, replace(HELLO, schema=schema | {"required": ["verdict"]}))
    assert turn.text == '{"verdict": "yes"}'
    assert "verdict" in json.dumps(server.requests[0].body)


@pytest.mark.parametrize("name", AGENTS[:5])
def test_refusals_and_cut_replies_are_replies(name):
    with ModelServer([Say("No.", ending="refusal"), Say("I wi", ending="length")]) as server:
        endings = [ending_of(ask(name, server)) for _ in range(2)]
    assert endings == ["content_filter", "length"]


@pytest.mark.parametrize("name", ROUTES)
def test_every_reply_is_streamed_and_names_its_model(name):
    reply = Say("A line\u2028break, and then some more words.", [("stop", {"reason": "é" * 99})])
    with ModelServer([reply]) as server:
        turn = ask(name, server, retries=0)
    [seen] = server.requests
    assert seen.body.get("stream") or "stream" in seen.path
    assert (turn.text, turn.calls[0].args) == (reply.text, reply.calls[0][1])
    assert (turn.tokens.input, turn.tokens.output) == (1000, 100)
    assert turn.served == name.partition(":")[2]


@pytest.mark.parametrize("name", AGENTS)
def test_a_server_that_does_not_stream_is_paid_once(name):
    with ModelServer([Say("Hi.", [("stop", {})])]) as server:
        server.streams = False
        turn = ask(name, server, retries=0)
    assert (turn.text, turn.calls[0].tool, turn.tokens.output) == ("Hi.", "stop", 100)
    assert len(server.requests) == 1


@pytest.mark.parametrize("streams", [True, False])
@pytest.mark.parametrize("kind", ["openai-chat:", "ollama:", "openrouter:maker/"])
def test_calls_without_ids_get_repeatable_ones(kind, streams):
    with ModelServer([Say(calls=[("stop", {}), ("undo", {})])]) as server:
        server.streams = streams
        turn = ask(f"{kind}without-ids", server, retries=0)
    assert [(c.id, c.tool) for c in turn.calls] == [("c00010000", "stop"), ("c00010001", "undo")]


@pytest.mark.parametrize("name", ["openai-chat:mistral-without-ids", "openrouter:mistralai/small"])
def test_mistral_gets_a_turn_between_a_result_and_its_picture(name, caplog):
    _, seen = second_request(name, Say(calls=[("view_canvas", {})] * 2))
    assert seen.images == [TARGET, CANVAS, CANVAS]
    roles = [message["role"] for message in seen.body["messages"]]
    assert roles[-4:] == ["tool", "tool", "assistant", "user"]
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    ("what", "is_asked_for"),
    [
        ("generate reasoning summaries", lambda body: "summary" in body.get("reasoning", {})),
        ("stream this model", lambda body: body.get("stream")),
    ],
)
def test_an_unverified_organisation_goes_on_without_and_is_told_once(what, is_asked_for, caplog):
    def script(seen):
        refusal = Fault(400, f"Your organization must be verified to {what}.")
        return refusal if is_asked_for(seen.body) else Say("Hi.")

    async def talk(client):
        turns = await asyncio.gather(*(client.ask(HELLO) for _ in range(4)))
        return [*turns, await client.ask(HELLO)], client.settings_sent

    with ModelServer(script) as server:
        turns, sent = with_client(AGENTS[0], server.url, talk, retries=0, effort="high")
    assert [turn.text for turn in turns] == ["Hi."] * 5
    assert len(server.requests) <= 9
    assert sent["reasoning"]["effort"] == "high"
    assert not is_asked_for(sent)
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    ("extra_body", "level", "tokens"),
    [
        ({}, "HIGH", 1120),
        ({"generationConfig": {"mediaResolution": "MEDIA_RESOLUTION_LOW"}}, "LOW", 280),
    ],
)
@pytest.mark.parametrize("name", [AGENTS[2], CLOUD_AGENTS[2]])
def test_geminis_media_resolution_is_sent_recorded_and_estimated(name, extra_body, level, tokens):
    async def talk(client):
        await client.ask(HELLO)
        return client.settings_sent, client.tokens_of_a_picture

    with ModelServer([Say("Hi.")]) as server:
        sent, estimated = with_client(name, server.url, talk, extra_body=extra_body)
    for body in (sent, server.requests[0].body):
        assert body["generationConfig"]["mediaResolution"] == f"MEDIA_RESOLUTION_{level}"
    assert estimated == tokens


@pytest.mark.parametrize("name", [AGENTS[2], LOCAL, CLOUD_AGENTS[1]])
def test_connections_are_kept_alive(name):
    def script(seen):
        for connection in psutil.Process().net_connections():
            if connection.raddr and connection.raddr.port == server.server_port:
                with socket.socket(fileno=os.dup(connection.fd)) as copy:
                    found.append(bool(copy.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)))
        return Say("Hi.")

    async def talk(client):
        return [await client.ask(HELLO) for _ in range(2)]

    found = []
    with ModelServer(script) as server:
        with_client(name, server.url, talk)
    assert found == [True, True]


@pytest.mark.parametrize("name", [LOCAL, "openrouter:maker/model"])
def test_a_chat_server_may_leave_out_all_but_the_message(name):
    body = json.dumps({"choices": [{"message": {"role": "assistant", "content": "Hi."}}]})
    with ModelServer([Fault("garbage", body=body.encode())]) as server:
        turn = ask(name, server, retries=0)
    assert (turn.text, turn.cost) == ("Hi.", None)


def test_the_server_itself_rejects_what_the_providers_do():
    image = {"type": "image_url", "image_url": {"url": ""}}
    calls = [{"id": "a", "function": {"arguments": "{}"}}]
    thinking = {"type": "thinking", "thinking": "Edited.", "signature": "old"}
    bodies = {
        "/v1/chat/completions": {
            "messages": [
                {"role": "assistant", "tool_calls": calls},
                {"role": "tool", "tool_call_id": "a", "content": [image]},
            ]
        },
        "/v1/responses": {"input": [{"type": "reasoning", "id": "rs_1"}]},
        "/v1/messages": {
            "max_tokens": 9,
            "messages": [{"role": "assistant", "content": [thinking]}],
        },
        "/v1beta/models/gemini-3:generateContent": {
            "contents": [{"role": "model", "parts": [{"functionCall": {"name": "stop"}}]}]
        },
    }
    with ModelServer([Say()]) as server, httpx2.Client(headers={"anthropic-version": "1"}) as http:
        for path, body in bodies.items():
            assert http.post(server.origin + path, json=body).is_client_error
    causes = ("only in user", "not persisted", "`signature`", "thought_signature")
    assert all(cause in said for cause, said in zip(causes, server.rejections, strict=True))
