"""What tokens cost. An unknown price is None, never zero."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from impasto.core.agent_spec import Price
from impasto.core.events import Tokens
from impasto.models.providers import Endpoint

_SELLERS = {
    "openai": "openai",
    "anthropic": "anthropic",
    "google": "google",
    "xai": "x-ai",
    "openrouter": "openrouter",
    "azure": "azure",
    "bedrock": "aws",
    "vertex": "google",
}
_MAKERS_OF_CLOSED_MODELS = {
    "gpt-oss": None,
    "gpt-": "openai",
    "claude-": "anthropic",
    "gemini-": "google",
    "grok-": "x-ai",
}
_XAI_TICKS_IN_A_DOLLAR = 10**10


def cost_of(tokens: Tokens, endpoint: Endpoint, price: Price | None = None) -> float | None:
    """At the user's price, or else at the list price."""
    if price is None:
        seller = _seller(endpoint)
        return list_cost(tokens, seller, endpoint.model) if seller else None
    dollars = (
        max(0, tokens.input - tokens.cached - tokens.cache_write) * price.input
        + tokens.cached * (price.input if price.cached is None else price.cached)
        + tokens.cache_write * (price.input if price.cache_write is None else price.cache_write)
        + tokens.output * price.output
    )
    return dollars / 10**6


def list_cost(tokens: Tokens, seller: str, model: str) -> float | None:
    """The cost of one request by genai-prices, whose id for the provider is `seller`."""
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=max(tokens.input, tokens.cached + tokens.cache_write),
        cache_read_tokens=tokens.cached,
        cache_write_tokens=tokens.cache_write,
        output_tokens=tokens.output,
    )
    try:
        return float(calc_price(usage, model, provider_id=seller).total_price)
    except LookupError:
        return None


def reported_cost(usage: Mapping[str, Any]) -> float | None:
    """What the provider says that it charged, as xAI and OpenRouter do."""
    if (ticks := _amount(usage.get("cost_in_usd_ticks"))) is not None:
        return ticks / _XAI_TICKS_IN_A_DOLLAR
    cost = _amount(usage.get("cost"))
    if cost is not None and usage.get("is_byok"):
        # With the user's own key for the maker, `cost` is only OpenRouter's fee.
        upstream = _amount((usage.get("cost_details") or {}).get("upstream_inference_cost"))
        return None if upstream is None else cost + upstream
    return cost


def _amount(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < float("inf") else None


@cache
def _seller(endpoint: Endpoint) -> str | None:
    """Another server is priced by its address, or as a gateway to a model that only one sells."""
    if endpoint.kind != "openai-chat":
        return _SELLERS.get(endpoint.kind)
    from genai_prices.data_snapshot import get_snapshot

    try:
        return get_snapshot().find_provider(None, None, endpoint.url).id
    except LookupError:
        makers = _MAKERS_OF_CLOSED_MODELS.items()
        return next((maker for start, maker in makers if endpoint.model.startswith(start)), None)
