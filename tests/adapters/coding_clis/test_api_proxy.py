"""The server and its proxy, with a plain HTTP client in the CLI's place."""

import asyncio
import base64
import socket

import httpx2
import pytest

from impasto import Easel, Task
from impasto.adapters.coding_cli.api_proxy import ApiProxy
from impasto.adapters.coding_cli.sandbox_server import SandboxServer
from impasto.adapters.coding_cli.seal import Seal
from impasto.adapters.coding_cli.workspace import Workspace
from impasto.core.agent_spec import AgentSpec, Price
from impasto.core.events import Turn
from impasto.models.connection import HttpClient
from impasto.models.ledger import EpisodeCaps
from impasto.runs.factories import find_factory
from tests.adapters.coding_clis.rig import KEY
from tests.servers import Fault, ModelServer, Say, Usage

HELLO = [{"role": "user", "content": "Hello."}]
REQUESTS = {
    "codex": ("/api/responses", {"input": HELLO}),
    "claude-code": ("/api/v1/messages", {"messages": HELLO, "max_tokens": 100}),
}


@pytest.fixture(params=REQUESTS)
def ask(request, target, tmp_path, monkeypatch):
    """Sends one request. Returns the response, the turns, what was spent and what went on."""
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(variable, KEY)
    task, caps = Task.from_image(target, size=64), EpisodeCaps()
    path, body = REQUESTS[request.param]

    async def send(easel, server, changes, with_token, settings):
        price = Price(input=0, output=1000)
        settings = {"price": price, "api_key_env": "OPENAI_API_KEY", "retries": 0} | settings
        api = find_factory(
            AgentSpec(name=f"{request.param}:local", base_url=server.url, **settings)
        ).api
        workspace = Workspace(easel, task, tmp_path, seal=ask.seal)
        async with httpx2.AsyncClient(timeout=60) as http, HttpClient(api.endpoint, 60) as upstream:
            ask.proxy = proxy = ApiProxy(api, upstream, workspace, caps)
            sandbox_server = SandboxServer(socket.create_server(("127.0.0.1", 0)), workspace, proxy)
            async with sandbox_server.serving():
                return await http.post(
                    (sandbox_server.url if with_token else sandbox_server.url[:-1]) + path,
                    json={"model": "local", "stream": True} | body | changes,
                    headers={"anthropic-version": "2023-06-01"},
                )

    def ask(*answers, with_token=True, settings=None, **changes):
        with ModelServer(answers, key=KEY) as server, Easel(task, tmp_path / "episode") as easel:
            response = asyncio.run(send(easel, server, changes, with_token, settings or {}))
            turns = [event for event in easel.events() if isinstance(event, Turn)]
            ask.result, ask.server = easel.result, server
        return response, turns, caps.spent, server.requests

    ask.seal = None
    return ask


@pytest.mark.parametrize("stream", [True, False])
def test_a_reply_becomes_a_turn(ask, stream):
    say = Say("Half \ud83d.", [("undo", {"a": 1})], "Hm.", Usage(input=90, cached=50, output=7))
    response, (turn,), spent, _ = ask(say, stream=stream)
    assert response.status_code == 200
    assert (turn.text, turn.reasoning, turn.calls[0].tool) == ("Half ?.", "Hm.", "undo")
    assert (turn.tokens.input, turn.tokens.cached, turn.tokens.output) == (90, 50, 7)
    assert (turn.cost, spent, turn.served) == (0.007, 0.007, "local")


def test_another_address_gets_no_key_unless_it_is_named(ask):
    response, *_ = ask(Say("Hi."), settings={"api_key_env": None})
    assert response.status_code == 401
    assert KEY not in "".join(ask.server.all_headers)
    assert "--api-key-env" in ask.proxy.failure
    assert ask.proxy.is_permanent


def test_a_rate_limit_is_waited_out_without_the_cli(ask):
    response, turns, _, requests = ask(Fault(429), Fault(429), Say("Hi."), settings={"retries": 1})
    assert (response.status_code, len(turns), len(requests)) == (200, 1, 3)


@pytest.mark.parametrize(
    "answer",
    [Say("No.", ending="refusal"), Fault(400, "Output blocked by content filtering policy")],
)
def test_a_content_filter_ends_the_episode_unscored(ask, answer):
    ask(answer)
    assert ask.result.status == "filtered"


def test_a_cut_reply_is_counted(ask):
    ask(Say("So", ending="length"))
    assert ask.result.truncated == 1


def test_a_reply_without_usage_has_an_unknown_cost_but_counts_against_caps(ask):
    _, (turn,), spent, _ = ask(Say("Hi.", usage=Usage(input=0, output=0)))
    assert (turn.cost, spent) == (None, 2)


@pytest.mark.parametrize("kind", ["cut", "garbage", "late", "drop"])
def test_a_broken_reply_is_charged_at_an_estimate(ask, kind):
    _, (turn,), spent, _ = ask(Fault(kind))
    assert (turn.cost, spent, turn.raw) == (2, 2, {"estimated": True})


@pytest.mark.parametrize(("kind", "status"), [(429, 429), (500, 500), (400, 400)])
def test_an_error_is_free_and_never_shows_the_key(ask, kind, status):
    response, turns, spent, _ = ask(Fault(kind, f"No luck for {KEY}."))
    assert (response.status_code, turns, spent) == (status, [], 0)
    assert KEY not in response.text


@pytest.mark.parametrize(
    "changes", [{"model": "other"}, {"tools": [{"type": "web_search"}]}, {"with_token": False}]
)
def test_only_this_episodes_model_is_served(ask, changes):
    response, _, _, requests = ask(Say("Hi."), **changes)
    assert response.status_code in (400, 404)
    assert not requests


@pytest.mark.parametrize("kind", [400, "late"])
def test_an_error_that_quotes_a_sealed_picture_does_not_bring_it_back(ask, target, kind):
    ask.seal, quoted = Seal(), base64.b64encode(target.read_bytes()).decode()
    ask.seal.stand_in_for(target.read_bytes())
    response, *_ = ask(Fault(kind, f"Bad input: {quoted}."))
    assert "Bad input: [picture]" in response.text
    assert quoted[100:140] not in response.text
