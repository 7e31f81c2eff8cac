"""Reading a TOML plan file."""

from pathlib import Path
from typing import Any

from impasto.core.agent_spec import AgentSpec
from impasto.errors import InputError, suggest
from impasto.files import located, read_toml
from impasto.runs.plan import Plan, located_agent

_PLURALS = {"suite": "suites", "target": "targets", "prompt": "prompts", "medium": "media"}
_PLURALS |= {"agent": "agents", "metric": "metrics", "mediums": "media"}
_AGENT_SETTINGS = AgentSpec.model_fields.keys() - {"name", "label"}


def is_plan_file(path: Path) -> bool:
    """A TOML file is a plan unless it lists tasks, which makes it a suite."""
    if path.suffix.lower() != ".toml" or not path.is_file():
        return False
    return read_toml(path).keys().isdisjoint({"task", "tasks"})


def read_plan(path: Path) -> Plan:
    """Paths are relative to the file. Agent settings at the top level apply to every agent."""
    given: dict[str, Any] = {}
    for typed, value in read_toml(path).items():
        key = _PLURALS.get(typed, typed.replace("-", "_"))
        if key not in Plan.model_fields and key not in _AGENT_SETTINGS:
            hint = suggest(key, [*Plan.model_fields, *_AGENT_SETTINGS])
            raise InputError(f"{path} has an unknown key {typed!r}; {hint}")
        if key in given:
            raise InputError(f"{path} gives {key!r} twice, once as {typed!r}.")
        given[key] = value
    common = {key: given.pop(key) for key in _AGENT_SETTINGS if key in given}
    agents = given.get("agents", [])
    given["agents"] = [
        common | _as_table(agent) for agent in (agents if isinstance(agents, list) else [agents])
    ]
    plan, base = Plan.parse(given, path), path.parent
    moved: dict[str, Any] = {
        "agents": [located_agent(agent, base) for agent in plan.agents],
        "suites": [_beside(suite, base) for suite in plan.suites],
        "targets": [_beside(target, base, always=":" not in target) for target in plan.targets],
        "mask": plan.mask and located(plan.mask, base),
    }
    if "out" in given:
        moved["out"] = located(plan.out, base)
    return plan.model_copy(update=moved)


def _as_table(agent: Any) -> dict[str, Any]:
    if isinstance(agent, dict):
        return {key.replace("-", "_"): value for key, value in agent.items()}
    return {"name": agent}


def _beside(name: str, base: Path, *, always: bool = False) -> str:
    """A suite or a target may be a name rather than a file."""
    path = located(name, base)
    return str(path) if always or path.exists() else name
