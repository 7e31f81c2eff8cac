"""Plans from a TOML file, and from flags laid over it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from impasto.errors import InputError, suggest
from impasto.files import located, read_toml
from impasto.runs.agent_settings import SETTINGS, agent_from, with_settings
from impasto.runs.plan import Plan, as_list, located_agent
from impasto.runs.printing_machines import is_batch_file, read_batch

_PLURALS = {name: f"{name}s" for name in ("suite", "target", "prompt", "agent", "option", "metric")}
_PLURALS |= {"medium": "media", "mediums": "media", "task": "task_ids", "no_metric": "no_metrics"}


def plans_from(source: str | os.PathLike[str] | None, flags: Mapping[str, Any]) -> list[Plan]:
    """`source` is a suite or a file. Flags override its keys; options and labels add to them."""
    if source and is_batch_file(Path(source)):
        plans = read_batch(Path(source))
    elif source and _is_plan_file(Path(source)):
        plans = [read_plan(Path(source))]
    else:
        plans = [Plan(suites=[os.fspath(source)] if source else [])]
    given = {k: v for k, v in _renamed(flags, "The call").items() if v not in (None, [], {})}
    settings = {name: given.pop(name) for name in SETTINGS if name in given}
    named = [agent_from(agent) for agent in as_list(given.pop("agents", []))]
    merged = []
    for plan in plans:
        agents = named or plan.agents or [agent_from("baseline")]
        agents = with_settings(agents, settings, override=not named)
        flagged = Plan.parse(given)
        changes = {name: getattr(flagged, name) for name in given} | {
            "options": plan.options | flagged.options,
            "where": plan.where | flagged.where,
            "agents": [located_agent(agent, Path()) for agent in agents],
        }
        merged.append(plan.model_copy(update=changes))
    return merged


def read_plan(path: Path) -> Plan:
    """Paths are relative to the file."""
    given, base = _renamed(read_toml(path), str(path)), path.parent
    common = {name: given.pop(name) for name in SETTINGS if name in given}
    agents = [agent_from(agent, path) for agent in as_list(given.pop("agents", []))]
    plan = Plan.parse(given, path)
    agents = with_settings(agents, common, override=False, source=path)
    moved: dict[str, Any] = {
        "agents": [located_agent(agent, base) for agent in agents],
        "suites": [_beside(suite, base) for suite in plan.suites],
        "targets": [_beside(target, base, always=":" not in target) for target in plan.targets],
        "instructions": [located(file, base) for file in plan.instructions],
        "mask": plan.mask and located(plan.mask, base),
    }
    if "out" in given:
        moved["out"] = located(plan.out, base)
    return plan.model_copy(update=moved)


def _renamed(table: Mapping[str, Any], source: str) -> dict[str, Any]:
    """Keys are the flags' names, in the singular or the plural."""
    given: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.replace("-", "_")
        key = _PLURALS.get(key, key)
        if key not in Plan.model_fields and key not in SETTINGS:
            hint = suggest(key, [*Plan.model_fields, *SETTINGS])
            raise InputError(f"{source} has an unknown key {typed!r}; {hint}")
        if key in given:
            raise InputError(f"{source} gives {key!r} twice, once as {typed!r}.")
        given[key] = value
    return given


def _is_plan_file(path: Path) -> bool:
    """A TOML file is a plan unless it lists tasks, which makes it a suite."""
    if path.suffix.lower() != ".toml" or not path.is_file():
        return False
    return read_toml(path).keys().isdisjoint({"task", "tasks"})


def _beside(name: str, base: Path, *, always: bool = False) -> str:
    """A suite or a target may be a name rather than a file."""
    path = located(name, base)
    return str(path) if always or path.exists() else name
