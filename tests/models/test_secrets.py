"""A key goes only where the user meant it to, and no secret is shown or stored."""

import json
import sys

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from impasto.core.agent import AgentError
from impasto.core.agent_spec import AgentSpec
from impasto.core.redaction import without_secrets
from impasto.errors import InputError
from impasto.models.client import Client
from impasto.models.providers import PROVIDERS
from tests.models.support import CLOUDS, HELLO, LOCAL, ROUTES, a_task, ask, draw, with_client
from tests.servers import AGENTS, CLOUD_AGENTS, KEYS, Fault, ModelServer, Say, calling
from tests.servers.server import ACCESS_TOKEN

ACCOUNT = {
    "OPENAI_ORG_ID": "account-0123456789",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: account-0123456789",
    "ANTHROPIC_CUSTOM_HEADERS": "X-Gateway: account-0123456789",
    "OLLAMA_API_KEY": "ollama-key-0123456789",
}
# Every secret in the environment ends like this.
MARK = "-0123456789"


@pytest.fixture(autouse=True)
def _accounts(monkeypatch):
    for variable, value in ACCOUNT.items():
        monkeypatch.setenv(variable, value)


async def everything(client):
    await client.preflight()
    await client.served()
    return await client.ask(HELLO)


def secrets_sent(server):
    sent = "".join(server.all_headers)
    planted = {*KEYS.values(), *CLOUDS.values(), *ACCOUNT.values(), ACCESS_TOKEN}
    return {
        secret for secret in planted if MARK in secret and ": " not in secret and secret in sent
    }


@pytest.mark.parametrize("name", ROUTES)
def test_another_address_gets_no_key_and_no_account(name, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", f"token{MARK}")
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", f"token{MARK}")
    with ModelServer([Say("Hi.")]) as server:
        assert with_client(name, server.url, everything).text == "Hi."
    assert MARK not in "".join(server.all_headers)


@pytest.mark.parametrize("name", ROUTES)
def test_another_address_gets_the_key_named_for_it(name, monkeypatch):
    monkeypatch.setenv("GATEWAY_KEY", " the-gateways-key\r\n")
    with ModelServer([Say("Hi.")], key="the-gateways-key") as server:
        with_client(name, server.url, everything, api_key_env="GATEWAY_KEY")
        assert MARK not in "".join(server.all_headers)
        for work in (everything, lambda client: client.ask(HELLO)):
            with pytest.raises((InputError, AgentError), match="--api-key-env"):
                with_client(name, server.url, work)


@pytest.mark.parametrize(
    ("name", "secrets"),
    [
        (AGENTS[0], {"openai-key", "account"}),
        (AGENTS[1], {"anthropic-key", "account"}),
        (AGENTS[2], {"google-key"}),
        (AGENTS[5], {"ollama-key"}),
        (CLOUD_AGENTS[0], {"azure-key"}),
        (CLOUD_AGENTS[1], {"aws-id", "aws-session"}),
    ],
)
def test_the_address_in_a_providers_variable_gets_its_key(name, secrets, monkeypatch):
    with ModelServer([Say("Hi.")]) as server:
        monkeypatch.setenv(PROVIDERS[name.partition(":")[0]].url_variable, server.url)
        with_client(name, None, everything)
    assert secrets_sent(server) == {secret + MARK for secret in secrets}


@pytest.mark.parametrize("name", CLOUD_AGENTS[2:])
def test_vertex_logs_in_with_a_service_account(name, monkeypatch, tmp_path):
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    with ModelServer([Say("Hi.")], key=ACCESS_TOKEN) as server:
        account = {"type": "service_account", "client_email": "a@b", "project_id": "atelier"}
        account |= {"private_key": key.decode(), "token_uri": f"{server.origin}/token"}
        (tmp_path / "account.json").write_text(json.dumps(account))
        monkeypatch.delenv("GOOGLE_CLOUD_PROJECT")
        monkeypatch.setenv("GOOGLE_VERTEX_BASE_URL", server.origin)
        with pytest.raises(InputError, match="needs Google Cloud credentials"):
            with_client(name, None, everything)
        monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "account.json"))
        with_client(name, None, everything)
    assert "/projects/atelier/locations/global/publishers/" in server.requests[0].path
    assert secrets_sent(server) - {ACCOUNT["OPENAI_ORG_ID"]} == {ACCESS_TOKEN}


def test_bedrock_names_what_it_lacks(monkeypatch):
    def check(message):
        with pytest.raises(InputError, match=message):
            with_client(CLOUD_AGENTS[1], None, Client.preflight)

    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    check("needs AWS credentials")
    monkeypatch.delenv("AWS_REGION")
    check("set AWS_REGION")
    monkeypatch.setitem(sys.modules, "boto3", None)
    check("the 'bedrock' extra")


@pytest.mark.parametrize(
    ("name", "url", "is_own"),
    [
        ("openai:x", "https://API.openai.com/v1/", True),
        ("openai:x", "https://eu.api.openai.com/v1", True),
        ("openai:x", "http://api.openai.com/v1", False),
        ("openai:x", "https://api.openai.com.example.org/v1", False),
        ("openai:x", "https://api.openai.com@example.org/v1", False),
        ("xai:x", "https://api.openai.com/v1", False),
        ("bedrock:x", "https://bedrock-runtime.eu-west-3.amazonaws.com", True),
        ("bedrock:x", "https://bedrock-runtime.s3.amazonaws.com", False),
        ("vertex:x", "https://europe-west4-aiplatform.googleapis.com", True),
    ],
)
def test_which_addresses_are_the_providers(name, url, is_own):
    assert Client(AgentSpec(name=name, base_url=url)).endpoint.is_own == is_own


@pytest.mark.parametrize("name", AGENTS[:3])
def test_a_missing_wrong_or_garbled_key_is_named(name, monkeypatch):
    provider = PROVIDERS[name.partition(":")[0]]
    variable = provider.key_variables[0]
    with ModelServer([Say()], key="another") as server:
        monkeypatch.setenv(provider.url_variable, server.url)
        for key, message in [
            ("wrong", f"rejects the key. Check {variable}"),
            (" ", f"needs a key: set {variable}"),
            ("“quoted”", f"{variable} has characters"),
        ]:
            monkeypatch.setenv(variable, key)
            with pytest.raises(InputError, match=message):
                with_client(name, None, Client.preflight)


@pytest.mark.parametrize("given", ["sk-abcdefghijklmnop", "hf_abcdefghijklmnop"])
def test_a_key_in_place_of_its_variable_is_not_repeated(given):
    with pytest.raises(InputError, match="not the key itself") as caught:
        Client(AgentSpec(name=LOCAL, base_url="http://h", api_key_env=given))
    assert given not in str(caught.value)


@pytest.mark.parametrize("name", [*AGENTS[:3], LOCAL])
def test_an_addresss_login_and_query_are_sent_but_never_shown(name, caplog):
    with ModelServer(lambda seen: Fault(404, server.all_headers[-1].replace("\n", " "))) as server:
        url = f"http://planted-user:planted%40word@{server.url[7:]}?key=planted-key"
        with pytest.raises(AgentError) as caught:
            with_client(name, url, everything)
    assert all(
        "key=planted-key" in sent and "Basic cGxhbnRl" in sent for sent in server.all_headers
    )
    with pytest.raises(AgentError) as unreachable:
        with_client(name, url, everything, retries=0)
    with pytest.raises(InputError) as malformed:
        with_client(name, url.replace("http", "htp"), everything)
    shown = f"{caught.value} {unreachable.value} {malformed.value} {caplog.text}"
    assert "did not answer" in shown
    assert "planted" not in shown
    assert "cGxhbnRl" not in shown


def test_a_secret_in_extra_body_is_sent_but_never_stored_or_shown(tmp_path):
    extra = {"metadata": {"api_key": "planted-secret"}, "temperature": 0.5}
    with ModelServer([calling("stop")]) as server:
        draw(AGENTS[0], server, a_task(), tmp_path, extra_body=extra)
    assert server.requests[0].body.items() >= extra.items()
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("*.json*"))
    assert stored.count(b'"temperature"') == 2
    assert b"planted" not in stored
    with (
        ModelServer([Fault(400, "It has no use for planted-secret.")]) as server,
        pytest.raises(AgentError, match=r"no use for \*\*\*"),
    ):
        ask(AGENTS[0], server, extra_body=extra)


@pytest.mark.parametrize(
    "settings",
    [
        {"apiKey": "planted"},
        {"extra_headers": {"X-Api-Key": "planted", "Authorization": "planted"}},
        {"aws_secret_access_key": "planted", "hf_token": "planted", "PASSWORD": "planted"},
        {"credentials": {"a": ["planted"]}},
        {"user": "sk-planted0123456789"},
        [{"base_url": "https://planted:planted@host/v1?key=planted"}],
    ],
)
def test_secrets_in_settings_are_hidden(settings):
    hidden = without_secrets(settings)
    assert "planted" not in json.dumps(hidden)
    assert without_secrets(hidden) == hidden


def test_settings_without_secrets_stay_as_they_are():
    settings = {
        "max_tokens": 9,
        "prompt_cache_key": "a",
        "stop_token_ids": [1],
        "eos_token": "</s>",
    }
    settings |= {"api_key_env": "KEY", "base_url": "http://h:1/v1", "stop": ["why? ask-me@x"]}
    settings |= {
        "author": "A",
        "keywords": ["b"],
        "chat_template_kwargs": {"enable_thinking": True},
    }
    assert without_secrets(settings) == settings
