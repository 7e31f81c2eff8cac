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


def colours_in(seen):
    row = read_image(seen.images[0])[0]
    return [next(n for n, rgb in COLOURS.items() if np.array_equal(rgb, row[x])) for x in (0, -1)]


def sighted(seen):
    left, right = colours_in(seen)
    return calling("name_colours", left=left.title(), right=right)


@pytest.mark.parametrize(
    ("script", "code", "findings"),
    [
        (sighted, 0, ["images    yes", "tools    yes", "$0.0080"]),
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
