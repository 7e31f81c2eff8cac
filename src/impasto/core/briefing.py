"""What an agent is told, shown and offered for a task."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from impasto.core.action import Action, as_tool
from impasto.core.answer_key import Answer
from impasto.core.common_actions import Stop, ViewTarget
from impasto.core.medium import find_medium
from impasto.core.task import Task
from impasto.core.views import View, is_of_target
from impasto.core.zoom import Zoom, ZoomCanvas
from impasto.files import digest_of

_PLACEHOLDER = re.compile(r"\{\{\s*(brief|briefing)\s*\}\}")


def views_for(task: Task) -> tuple[View, ...]:
    views = find_medium(task.medium).views(task)
    return tuple(view for view in views if task.target_shown or not is_of_target(view))


def actions_for(task: Task) -> dict[str, type[Action]]:
    offered: Sequence[type[Action]] = (Answer, ViewTarget, Stop)
    if not task.is_question:
        offered = find_medium(task.medium).actions(task)
    if not any(map(is_of_target, views_for(task))):
        offered = [
            ZoomCanvas if each is Zoom else each for each in offered if each is not ViewTarget
        ]
    return {action.tool: action for action in offered}


def briefing_for(task: Task, instructions: str = "") -> str:
    """A user's `instructions` follow the medium's briefing, unless they have a placeholder.

    Then they replace it: `{{ brief }}` stands for the task's own sentences, and `{{ briefing }}`
    for all that the agent would have been told.
    """
    parts = {"brief": task.brief, "briefing": find_medium(task.medium).briefing(task)}
    if _PLACEHOLDER.search(instructions):
        return _PLACEHOLDER.sub(lambda found: parts[found[1]], instructions)
    return "\n\n".join(filter(None, (parts["briefing"], instructions)))


def wording_digest(task: Task, briefing: str) -> str:
    """Of the words alone, so that pydantic's layout of a schema does not count."""
    return digest_of([briefing, *map(_wording, actions_for(task).values())])


@cache
def _wording(action: type[Action]) -> str:
    tool = as_tool(action)
    return digest_of([tool.name, tool.description.split(), sorted(_words_in(tool.parameters))])


def _words_in(schema: dict[str, Any]) -> Iterator[str]:
    fields = schema.get("properties", {})
    yield from [*fields, *map(str, schema.get("enum", ())), schema.get("description", "")]
    for inner in filter(None, [*fields.values(), *schema.get("anyOf", ()), schema.get("items")]):
        yield from _words_in(inner)
