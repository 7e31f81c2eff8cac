"""Names that tell apart every agent whose episodes must not be pooled."""

from collections.abc import Iterable, Sequence

from impasto.core.spec import PROMPTS
from impasto.report.entries import Entry
from impasto.report.statistics import grouped


def agent_names(entries: Iterable[Entry]) -> dict[str, str]:
    """By `agent_id`: the agent's name, and whatever tells it from others of that name."""
    examples = {entry.row.agent_id: entry for entry in entries}
    names = {}
    for name, namesakes in grouped((e.row.agent, e) for e in examples.values()).items():
        traits = {entry.row.agent_id: _traits(entry, namesakes) for entry in namesakes}
        every = dict.fromkeys(trait for own in traits.values() for trait in own)
        telling = [t for t in every if len({own.get(t) for own in traits.values()}) > 1]
        if "harness" in telling:
            # Each harness has its own version and settings, which add nothing to its name.
            by_harness = grouped((own["harness"], own) for own in traits.values()).values()
            within = [t for t in telling if any(len({o.get(t) for o in g}) > 1 for g in by_harness)]
            telling = ["harness", *within]
        for agent_id, own in traits.items():
            words = ", ".join(f"{trait} {own.get(trait, 'unset')}" for trait in telling)
            names[agent_id] = f"{name} ({words})" if words else name
    return names


def by_agent(entries: Sequence[Entry], names: dict[str, str]) -> dict[str, list[Entry]]:
    """One table's episodes by name.

    A folder of programs is one agent, and so is an agent whose briefing differs from task to task.
    But if either has changed for one task, the earlier episodes get a line of their own.
    """
    named = []
    attempts = grouped(((names[e.row.agent_id], e.row.task), e) for e in entries)
    for (name, _), own in attempts.items():
        own.sort(key=lambda e: e.row.created.timestamp() if e.row.created else 0, reverse=True)
        versions = grouped(((e.row.settings.get("program"), e.row.prompt_hash), e) for e in own)
        for age, ((program, _), alike) in enumerate(versions.items()):
            earlier = f" (earlier {'program' if program else 'briefing'} {age})" if age else ""
            named += [(name + earlier, entry) for entry in alike]
    return dict(sorted(grouped(named).items()))


def _traits(entry: Entry, namesakes: Sequence[Entry]) -> dict[str, str]:
    row = entry.row
    version = " then ".join(filter(None, (row.harness_version, row.resumed_under)))
    traits = {"model": str(row.model), "harness": row.harness, "harness version": version}
    traits |= {
        name: value for name, value in row.settings.items() if name not in (PROMPTS, "program")
    }
    if server := row.hashes.get("server"):
        traits["server"] = server[:6]
    if file := row.instructions_file:
        same_name = [other.row for other in namesakes if other.row.instructions_file == file]
        is_unique = len({other.settings.get("instructions") for other in same_name}) == 1
        traits["instructions"] = file if is_unique else f"{file} {traits['instructions'][:6]}"
    return traits
