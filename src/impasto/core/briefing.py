"""What an agent is told and offered for a task."""

from collections.abc import Sequence

from impasto.core.action import Action
from impasto.core.answer_key import Answer
from impasto.core.common_actions import Stop, ViewTarget
from impasto.core.medium import find_medium
from impasto.core.task import Task
from impasto.templates import fill


def actions_for(task: Task) -> dict[str, type[Action]]:
    offered: Sequence[type[Action]] = (Answer, ViewTarget, Stop)
    if not task.is_question:
        offered = find_medium(task.medium).actions(task)
    has_target = task.target is not None and task.target_shown
    return {action.tool: action for action in offered if has_target or action is not ViewTarget}


def instructions_for(task: Task) -> str:
    medium = "" if task.is_question else find_medium(task.medium).instructions(task)
    return fill(__package__, "briefing.md", task=task, medium=medium)
