import pytest

from impasto.core.agent import AgentError
from impasto.core.caps import Caps, PausedError
from impasto.models import retries
from tests.models.support import LOCAL, ask
from tests.servers import AGENTS, CLOUD_AGENTS, KEYS, Fault, ModelServer, Say

WIRES = AGENTS[:3] + AGENTS[4:5]


@pytest.fixture
def waits(monkeypatch):
    async def note(seconds, caps):
        noted.append(seconds)

    noted = []
    monkeypatch.setattr(retries, "FIRST_WAIT", 1.0)
    monkeypatch.setattr(retries, "sleep", note)
    return noted


@pytest.mark.slow
@pytest.mark.parametrize("name", [*WIRES, CLOUD_AGENTS[1]])
def test_the_time_out_is_on_silence_and_not_on_the_whole_reply(name):
    slow = Say("Some words. " * 9, [("stop", {"reason": "why " * 30})], "Hm. " * 30, gap=0.12)
    with ModelServer([slow, Fault("hang")]) as server:
        assert ask(name, server, request_timeout=1, retries=0).seconds > 1
        with pytest.raises(AgentError, match=r"timed out.*Tries: 2"):
            ask(name, server, request_timeout=0.1, retries=1)


def test_a_stream_of_nothing_but_pings_is_given_up():
    with ModelServer([Fault("pings")]) as server, pytest.raises(AgentError, match="timed out"):
        ask(LOCAL, server, request_timeout=0.1, retries=0)


def test_a_reply_that_is_not_in_the_apis_format_gets_one_sentence():
    fault = Fault("garbage", body=b'{"choices": [{"message": {"role": 7}}]}')
    with ModelServer([fault]) as server, pytest.raises(AgentError) as caught:
        ask(LOCAL, server, retries=0)
    assert "not in the API's format at choices.0.message.role" in str(caught.value)


@pytest.mark.parametrize("name", WIRES)
def test_a_lasting_fault_is_given_up_in_about_a_minute(name, waits):
    with (
        ModelServer([Fault(500, "On fire.")]) as server,
        pytest.raises(AgentError, match="HTTP 500: On fire"),
    ):
        ask(name, server)
    assert len(server.requests) == 7
    assert waits[:5] == sorted(waits[:5])
    assert 30 <= sum(waits) <= 61


@pytest.mark.parametrize("name", WIRES)
def test_retry_after_is_honoured(name, waits):
    with ModelServer([Fault(503, retry_after=75), Say("Hi.")]) as server:
        ask(name, server)
    assert waits == [75]


def test_a_wait_of_hours_is_not_sat_out(waits):
    with (
        ModelServer([Fault(429, retry_after=7200)]) as server,
        pytest.raises(AgentError, match="7200 s"),
    ):
        ask(LOCAL, server)
    assert waits == []


@pytest.mark.parametrize("name", WIRES)
@pytest.mark.parametrize("status", [400, 401, 404])
def test_a_rejected_request_is_not_sent_again_and_its_error_has_no_key(name, status):
    key = KEYS[f"{name.partition(':')[0].upper()}_API_KEY"]
    with (
        ModelServer([Fault(status, f"Bad {key}, or {key[:14]}***{key[-4:]}.")]) as server,
        pytest.raises(AgentError, match=f"HTTP {status}: Bad") as caught,
    ):
        ask(name, server)
    assert len(server.requests) == 1
    assert key[:8] not in str(caught.value).removeprefix(name)
    assert caught.value.__cause__ is None


def test_a_key_echoed_in_a_reply_is_removed():
    with ModelServer([Say(f"You sent {KEYS['OPENAI_API_KEY']}.")]) as server:
        assert KEYS["OPENAI_API_KEY"] not in ask(AGENTS[0], server).model_dump_json()


def test_an_interruption_ends_a_back_off():
    class Interrupted(Caps):
        def check(self):
            raise PausedError

    with ModelServer([Fault(429, retry_after=600)]) as server, pytest.raises(PausedError):
        ask(LOCAL, server, caps=Interrupted())


@pytest.mark.parametrize(
    "fault",
    [
        Fault(403, "Your account has been flagged."),
        Fault(400, "Invalid Responses API request", code="invalid_prompt"),
        Fault(400, f"{'A field is wrong. ' * 30} The input was: parse a tool call, content filter"),
        Fault(400, "tool_choice=required needs --tool-call-parser to be set"),
    ],
)
def test_an_error_that_only_sounds_like_a_filter_or_a_bad_call_stays_an_error(fault):
    with ModelServer([fault]) as server, pytest.raises(AgentError) as caught:
        ask(LOCAL, server)
    assert caught.value.permanent
