import json

import numpy as np
import pytest
from typer.testing import CliRunner

from impasto.cli import build_app
from impasto.core.agent_spec import AgentSpec
from impasto.errors import InputError
from impasto.imaging.read import read_image
from impasto.models.client import Client
from impasto.models.doctor import COLOURS
from tests.models.support import LOCAL, with_client
from tests.servers import AGENTS, Fault, ModelServer, Say, calling


def preflight(name, **options):
    with ModelServer([Say("Hi.")], **options) as server:
        with_client(name, server.url, Client.preflight)
    return server.requests


@pytest.mark.parametrize("name", AGENTS)
def test_an_unknown_model_is_named_with_the_nearest(name):
    model = name.partition(":")[2]
    with pytest.raises(InputError, match=f"no model '{model}x'; did you mean '{model}'"):
        preflight(f"{name}x", models=[model, "other"])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (LOCAL, {}),
        (LOCAL, {"models": []}),
        ("anthropic:claude-x", {"models": ["claude-x-20260101"], "aliases": ["claude-x"]}),
        ("ollama:llava", {"models": ["llava:latest"]}),
        ("openrouter:maker/model:nitro", {"models": ["maker/model"]}),
    ],
)
def test_aliases_and_servers_without_a_list_pass_for_free(name, options):
    assert preflight(name, **options) == []


def test_a_server_that_is_down_is_only_a_warning(caplog):
    with ModelServer([Say()]) as server:
        pass
    with_client(LOCAL, server.url, Client.preflight)
    assert "did not answer" in caplog.text


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"name": "openai"}, "names no model"),
        ({"name": "antropic:x"}, "did you mean 'anthropic'"),
        ({"name": "openrouter:gpt-5"}, "MAKER/MODEL"),
        ({"name": LOCAL}, "needs --base-url"),
        ({"name": LOCAL, "base_url": "localhost:8080"}, "not an address"),
        ({"name": LOCAL, "base_url": "http://host:port"}, "not an address"),
        ({"name": "openai:x", "effort": "hihg"}, "did you mean 'high'"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        Client(AgentSpec(**settings))


@pytest.mark.parametrize(
    ("name", "given", "used"),
    [
        ("anthropic:x", "http://h/v1/", "http://h"),
        ("google:x", "http://h/v1beta", "http://h"),
        ("ollama:x", "http://h:11434", "http://h:11434/v1"),
        (LOCAL, "http://h/v1/chat/completions", "http://h/v1"),
    ],
)
def test_addresses_as_people_write_them(name, given, used):
    assert Client(AgentSpec(name=name, base_url=given)).endpoint.url == used


def served(name, entry, **pages):
    with ModelServer([Say()]) as server:
        server.pages = {"/v1/models": {"data": [entry]}, "/api/tags": pages}
        answer = with_client(name, server.url, Client.served)
    assert server.requests == []
    return answer


def test_what_is_served_depends_on_the_weights_and_not_on_the_machine():
    def vllm(root, **more):
        return served(LOCAL, {"id": "local", "root": root, **more})

    assert (
        vllm("/a/qwen", created=1) == vllm("/b/qwen", created=2, max_model_len=9) == "local, qwen"
    )
    assert vllm("Qwen/A") != vllm("Qwen/B")
    assert vllm("/runs/a/checkpoint-500") != vllm("/runs/b/checkpoint-500")

    def llama(**meta):
        return served(LOCAL, {"id": "/home/me/model.gguf", "owned_by": "llamacpp", "meta": meta})

    assert llama(n_params=7, n_ctx=1) == llama(n_params=7, n_ctx=2) != llama(n_params=8)
    assert "/me" not in llama()

    def ollama(digest):
        return served(
            "ollama:x", {"id": "x:latest"}, models=[{"name": "x:latest", "digest": digest}]
        )

    assert ollama("abc") != ollama("abd")
    assert served(LOCAL, {"id": "another"}) is None


def colours_in(seen):
    row = read_image(seen.images[0])[0]
    return [next(n for n, rgb in COLOURS.items() if np.array_equal(rgb, row[x])) for x in (0, -1)]


def sighted(seen):
    left, right = colours_in(seen)
    return calling("name_colours", left=left.title(), right=right)


def locating(scale):
    def script(seen):
        pixels = read_image(seen.images[0])
        y, x = np.argwhere((pixels == 128).all(axis=2)).mean(axis=0) + 7
        left, right = colours_in(seen)
        args = {"left": left, "right": right, "x": scale(x, 448), "y": scale(y, 252)}
        return Say(f"<tool_call>{json.dumps({'name': 'name_colours', 'arguments': args})}")

    return script


@pytest.mark.parametrize(
    ("script", "code", "findings"),
    [
        (sighted, 0, ["images    yes", "tools    yes", "$0.0080"]),
        (locating(lambda at, side: at), 0, ["tools    yes, as text", "Coordinates    pixels"]),
        (locating(lambda at, side: 1000 * at / side), 0, ["--coordinates 0-1000"]),
        (locating(lambda at, side: 0), 0, ["Coordinates    unknown"]),
        (lambda seen: Say(" then ".join(colours_in(seen))), 1, ["images    yes", "tools    NO"]),
        ([calling("name_colours", left="red", right="red")], 1, ["images    NO", "tools    yes"]),
        ([Fault(400, "It takes no images.")], 1, ["HTTP 400: It takes no images."]),
    ],
)
def test_doctor(script, code, findings):
    with ModelServer(script) as server:
        arguments = ["doctor", "openai:gpt-5.5", "--base-url", server.url]
        result = CliRunner().invoke(build_app("doctor"), arguments)
    assert (result.exit_code, len(server.requests)) == (code, 1)
    assert all(finding in result.output for finding in findings), result.output
