"""A server that cuts prompts and hides errors as Ollama does, with a token for each word."""

import pytest

from impasto.core.agent import AgentError
from impasto.models.messages import Prompt, UserMessage, ending_of
from tests.models.support import with_client
from tests.servers import Fault, ModelServer, Say, Usage

CONTEXT = 4096


def talk(*lengths, name="ollama:small", cut_to=CONTEXT, has_ps=True):
    def script(seen):
        sizes = [len(text.split()) for text in seen.texts]
        while sum(sizes) > CONTEXT and len(sizes) > 1 and seen.turns:
            sizes.pop(0)
        return Say("Hi.", usage=Usage(sum(sizes) if sum(sizes) <= CONTEXT else cut_to, 2))

    async def converse(client):
        messages = []
        for length in lengths:
            messages.append(UserMessage(["a " * length]))
            messages.append(await client.ask(Prompt("", list(messages))))

    with ModelServer(script) as server:
        server.fingerprint = "fp_ollama"
        if has_ps:
            server.pages["/api/ps"] = {
                "models": [{"name": "small:latest", "context_length": CONTEXT}]
            }
        with_client(name, server.url, converse)
    return len(server.requests)


@pytest.mark.parametrize("name", ["ollama:small", "openai-chat:small"])
@pytest.mark.parametrize(
    ("lengths", "server"),
    [
        ([5000], {}),
        ([5000], {"cut_to": CONTEXT // 2 + 2}),
        ([5000], {"cut_to": CONTEXT // 2 + 2, "has_ps": False}),
        ([300, 1000, 2900], {}),
    ],
)
def test_a_reply_to_a_cut_prompt_is_not_used(name, lengths, server):
    with pytest.raises(AgentError, match="OLLAMA_CONTEXT_LENGTH=32768"):
        talk(*lengths, name=name, **server)


@pytest.mark.parametrize(("lengths", "requests"), [([300, 500], 2), ([2050], 2), ([300, 3000], 3)])
def test_a_prompt_that_fits_is_counted_again_only_when_in_doubt(lengths, requests):
    assert talk(*lengths) == requests


def test_an_error_that_a_stream_hides_is_asked_for():
    with ModelServer([Fault("cut"), Fault(500, "XML syntax error on line 3")]) as server:
        turn = with_client(
            "ollama:small", server.url, lambda c: c.ask(Prompt("", [UserMessage(["a"])]))
        )
    assert ending_of(turn) == "malformed_call"
    assert [seen.body["stream"] for seen in server.requests] == [True, False]
