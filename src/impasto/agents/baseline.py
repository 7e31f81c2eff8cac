"""`baseline`: classical drawing algorithms, with a model's view, tools and budget."""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from impasto.core.action import Call
from impasto.core.agent import Agent, AgentFactory, scripted_agent
from impasto.core.caps import Caps
from impasto.core.easel import Easel
from impasto.core.medium import find_medium
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.core.views import is_of_target
from impasto.errors import InputError


class Baseline(AgentFactory):
    local = True

    def identity(self, task: Task) -> Identity:
        version = _painter(task.medium).VERSION
        return Identity(name=self.spec.label or "baseline", settings={"version": version})

    def agent(self, task: Task, caps: Caps) -> Agent:
        return scripted_agent(_calls, caps)


def _painter(medium: str) -> ModuleType:
    if (module := find_medium(medium).baseline) is None:
        raise InputError(
            f"The baseline, which is the default agent, cannot draw in the medium {medium!r}; "
            "name another with --agent."
        )
    return import_module(module)


def _calls(easel: Easel) -> Iterator[Call]:
    """It reads no words, so it stops at once if it is shown no target or asked a question."""
    sees_target = any(map(is_of_target, easel.opening_views()))
    if sees_target and all(tool.name != "answer" for tool in easel.tools):
        yield from _painter(easel.task.medium).calls(easel)
    yield Call("stop")


AGENT = Baseline
