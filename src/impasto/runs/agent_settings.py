"""Which agents a setting belongs to. An address, a key or a price is never shared by accident."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from impasto.core.agent_spec import AgentSpec
from impasto.core.events import Tokens
from impasto.errors import InputError
from impasto.models.client import Client
from impasto.models.providers import PROVIDERS
from impasto.runs.factories import as_model
from impasto.runs.plan import Plan

SETTINGS = tuple(name for name in AgentSpec.model_fields if name != "name")
SWEPT = ("effort", "policy")
"""Several values of these make an agent for each."""

_NAMES = "|".join(name.replace("_", "[-_]") for name in SETTINGS)
_BEFORE_A_SETTING = re.compile(rf"\s+(?=(?:{_NAMES})=)")


def agent_from(given: str | Mapping[str, Any] | AgentSpec, source: Any = None) -> AgentSpec:
    """From a table, or from text such as `openai-chat:local base_url=http://... price=0,0`."""
    if isinstance(given, str):
        name, *pairs = _BEFORE_A_SETTING.split(given.strip())
        given = {"name": name} | dict(pair.split("=", 1) for pair in pairs)
    if not isinstance(given, Mapping | AgentSpec):
        raise InputError(f"An agent is a name, or a table of settings, not {given!r:.60}.")
    table = {key.replace("-", "_"): value for key, value in dict(given).items()}
    if isinstance(table.get("price"), str | tuple | list):
        table["price"] = _price(table["price"])
    if isinstance(table.get("extra_body"), str):
        try:
            table["extra_body"] = json.loads(table["extra_body"])
        except ValueError:
            raise InputError("`extra_body` must be a JSON object.") from None
    return Plan.parse({"agents": [table]}, source).agents[0]


def with_settings(
    agents: Sequence[AgentSpec], settings: Mapping[str, Any], *, override: bool, source: Any = None
) -> list[AgentSpec]:
    """Give settings that name no agent to their owners. An agent's own stay, unless `override`."""
    agents = list(agents)
    # The address comes first, since the owners of a key and of a price depend on it.
    for name in sorted(settings, key=lambda name: name != "base_url"):
        value = settings[name]
        if value is None or value == []:
            continue
        free = [a for a in agents if override or getattr(a, name) == _default(name)]
        owners = _owners(name, free)
        values = value if name in SWEPT and isinstance(value, list | tuple) else [value]
        agents = [
            agent_from(dict(agent) | {name: one}, source) if agent in owners else agent
            for agent, one in product(agents, values)
        ]
        agents = list({agent.model_dump_json(): agent for agent in agents}.values())
    return agents


def check_keys(agents: Sequence[AgentSpec]) -> None:
    """One variable names the key for `openai-chat`, so it cannot be meant for two servers."""
    variable = PROVIDERS["openai-chat"].key_variables[0]
    sharing = [a for a in agents if a.kind == "openai-chat" and not a.api_key_env]
    if os.environ.get(variable, "").strip() and len({_address(a) for a in sharing}) > 1:
        raise InputError(
            f"{variable} would be sent to more than one server; unset it, and name each "
            "server's own variable with `api_key_env`."
        )


def _owners(name: str, agents: list[AgentSpec]) -> list[AgentSpec]:
    if name not in ("base_url", "api_key_env", "price"):
        return agents
    models = [agent for agent in agents if as_model(agent)]
    if name == "price":
        owners = [agent for agent in models if not _has_list_price(agent)] or models
        is_one_model = len({as_model(agent).name for agent in owners}) < 2  # type: ignore[union-attr]
        is_one_server = all(agent.base_url and not _has_list_price(agent) for agent in owners)
        is_clear = is_one_model or (is_one_server and len({*map(_address, owners)}) == 1)
    else:
        owners = [agent for agent in models if agent.base_url or _is_self_hosted(agent)] or models
        named = {_address(agent) for agent in owners if agent.base_url or name == "api_key_env"}
        is_clear = len(named) < 2
    if not is_clear:
        raise InputError(
            f"`{name}` could be meant for {' or '.join(agent.name for agent in owners)}; "
            f"give each agent its own, as in --agent '{owners[0].name} {name}=...'."
        )
    return owners


def _default(name: str) -> Any:
    return AgentSpec.model_fields[name].default


def _address(agent: AgentSpec) -> str:
    return (agent.base_url or "").strip().rstrip("/") or (as_model(agent) or agent).kind


def _is_self_hosted(agent: AgentSpec) -> bool:
    return agent.kind in PROVIDERS and not PROVIDERS[agent.kind].needs_key


def _has_list_price(agent: AgentSpec) -> bool:
    model = as_model(agent.model_copy(update={"price": None}))
    return model is not None and Client(model).cost_of(Tokens()) is not None


def _price(given: str | Sequence[Any]) -> dict[str, float]:
    try:
        words = given.split(",") if isinstance(given, str) else map(str, given)
        rates = [float(word.strip().lstrip("$")) for word in words]
    except ValueError:
        rates = []
    if not 2 <= len(rates) <= 4 or not all(0 <= rate < 1e6 for rate in rates):
        raise InputError(f"--price must be INPUT,OUTPUT in dollars, such as 3,15, not {given!r}.")
    return dict(zip(("input", "output", "cached", "cache_write"), rates, strict=False))
