"""The expected figures are worked out by hand from list prices, in dollars a million tokens."""

from contextlib import asynccontextmanager

import pytest

from impasto.core.agent_spec import Price
from impasto.core.caps import Bill, Caps
from impasto.core.events import Tokens
from tests.models.support import LOCAL, ask
from tests.servers import CLOUD_AGENTS, Fault, ModelServer, Say, Usage

UNCACHED = Usage(input=10_000, output=1_000, reasoning=400)
READ = Usage(input=10_000, output=1_000, reasoning=400, cached=6_000)
WRITTEN = Usage(input=10_000, output=1_000, reasoning=400, cached=6_000, cache_write=3_000)


class Recording(Caps):
    def __init__(self):
        self.bills = []

    @asynccontextmanager
    async def spending(self, model, estimate, tokens):
        self.bills.append((estimate, bill := Bill()))
        yield bill


def turn_with(name, usage, caps=None, **settings):
    with ModelServer([Say("Hi.", usage=usage)]) as server:
        return ask(name, server, caps=caps, **settings)


@pytest.mark.parametrize(
    ("name", "usage", "microdollars"),
    [
        ("openai:gpt-5.6-sol", UNCACHED, 10_000 * 5 + 1_000 * 30),
        ("openai:gpt-5.6-sol", WRITTEN, 1_000 * 5 + 6_000 * 0.5 + 3_000 * 6.25 + 1_000 * 30),
        ("anthropic:claude-sonnet-4-6", UNCACHED, 10_000 * 3 + 1_000 * 15),
        ("anthropic:claude-sonnet-4-6", WRITTEN, 3_000 + 6_000 * 0.3 + 3_000 * 3.75 + 15_000),
        ("google:gemini-3-pro-preview", UNCACHED, 10_000 * 2 + 1_000 * 12),
        ("google:gemini-3-pro-preview", READ, 4_000 * 2 + 6_000 * 0.2 + 1_000 * 12),
        ("xai:grok-4.5", UNCACHED, 10_000 * 2 + 1_000 * 6),
        ("xai:grok-4.5", READ, 4_000 * 2 + 6_000 * 0.3 + 1_000 * 6),
        ("openrouter:anthropic/claude-sonnet-4.5", UNCACHED, 10_000 * 3 + 1_000 * 15),
        ("openrouter:anthropic/claude-sonnet-4.5", WRITTEN, 3_000 + 1_800 + 11_250 + 15_000),
        ("openai-chat:gpt-4o", UNCACHED, 10_000 * 2.5 + 1_000 * 10),
        ("openai-chat:gpt-4o", READ, 4_000 * 2.5 + 6_000 * 1.25 + 1_000 * 10),
    ],
)
def test_list_prices(name, usage, microdollars):
    turn = turn_with(name, usage, caps := Recording())
    assert turn.tokens == Tokens(**vars(usage))
    assert turn.cost == caps.bills[0][1].cost == pytest.approx(microdollars / 1e6)


def test_a_long_prompt_pays_the_higher_tier():
    turn = turn_with("google:gemini-3-pro-preview", Usage(input=300_000, output=1_000))
    assert turn.cost == pytest.approx(0.3 * 4 + 0.001 * 18)


@pytest.mark.parametrize("name", ["ollama:qwen3-vl", LOCAL, "openai:gpt-5.6-sol"])
def test_the_users_price(name):
    price = Price(input=2, output=10, cached=0.5)
    assert turn_with(name, UNCACHED, price=price).cost == pytest.approx(0.02 + 0.01)
    assert turn_with(name, WRITTEN, price=price).cost == pytest.approx(0.008 + 0.003 + 0.01)


@pytest.mark.parametrize(
    ("name", "reported", "dollars"),
    [
        ("xai:grok-4.5", {"cost_in_usd_ticks": 1_230_000_000}, 0.123),
        ("openrouter:maker/unlisted", {"cost": 0.123}, 0.123),
        ("openrouter:anthropic/claude-sonnet-4.5", {"cost": 0}, 0),
        (
            "openrouter:maker/unlisted",
            {"cost": 0.01, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.2}},
            0.21,
        ),
    ],
)
def test_a_reported_cost_comes_first(name, reported, dollars):
    turn = turn_with(name, Usage(extra=reported), price=Price(input=1, output=1))
    assert turn.cost == pytest.approx(dollars)


def test_reasoning_that_is_only_in_the_total_is_paid_for():
    turn = turn_with("xai:grok-4.5", Usage(1_000, 100, reasoning=900, extra={"total_tokens": 2000}))
    assert (turn.tokens.output, turn.cost) == (1_000, pytest.approx(0.002 + 0.006))


@pytest.mark.parametrize("name", ["ollama:gpt-4o", "openai-chat:gpt-oss-20b", "openai:unlisted"])
def test_an_unknown_price_is_not_zero_and_its_tokens_are_billed(name):
    assert turn_with(name, UNCACHED, caps := Recording()).cost is None
    assert caps.bills == [(None, Bill(0, UNCACHED.input + UNCACHED.output))]


def test_a_reply_without_usage_is_unknown_but_counts_against_a_cap():
    turn = turn_with("openai:gpt-5.5", None, caps := Recording())
    [(estimate, bill)] = caps.bills
    assert turn.cost is None
    assert bill.cost == estimate > 0


def test_each_try_asks_the_caps_and_only_the_answer_is_billed():
    with ModelServer([Fault(500), Say("Hi.")]) as server:
        turn = ask("openai:gpt-5.5", server, caps=(caps := Recording()))
    assert [bill.cost for _, bill in caps.bills] == [0, turn.cost]


@pytest.mark.parametrize("name", ["openai:gpt-5.5", "bedrock:us.anthropic.claude-sonnet-4-6"])
@pytest.mark.parametrize("kind", ["stall", "drop", "cut", "late"])
def test_a_request_that_may_be_billed_counts_at_its_estimate(name, kind):
    with ModelServer([Fault(kind), Say("Hi.")]) as server:
        ask(name, server, caps=(caps := Recording()), request_timeout=0.5)
    estimate, bill = caps.bills[0][0], caps.bills[0][-1]
    assert bill.cost == estimate > 0


@pytest.mark.parametrize("name", CLOUD_AGENTS)
def test_the_clouds_have_list_prices(name):
    assert 0.02 < turn_with(name, UNCACHED).cost < 0.1
