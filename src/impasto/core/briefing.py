"""The views and the actions that an agent is offered for a task."""

from collections.abc import Sequence

from impasto.core.action import Action
from impasto.core.answer_key import Answer
from impasto.core.common_actions import Stop, ViewTarget
from impasto.core.medium import find_medium
from impasto.core.task import Task
from impasto.core.views import View, is_of_target
from impasto.core.zoom import Zoom, ZoomCanvas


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
