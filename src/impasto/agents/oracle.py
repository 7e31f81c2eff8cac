"""`oracle` draws from the answer key: the ceiling. `oracle:noisy` does so with an unsteady hand."""

from collections.abc import Iterator
from itertools import chain

from impasto.core.action import Call
from impasto.core.agent import Agent, AgentFactory, scripted_agent
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.medium import find_medium
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.core.true_strokes import NoisyHand
from impasto.errors import InputError

VERSION = 1


class Oracle(AgentFactory):
    local = True

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        if spec.argument not in ("", "noisy"):
            raise InputError(f"There is no agent called {spec.name!r}; use oracle or oracle:noisy.")

    def identity(self, task: Task) -> Identity:
        oracle_calls(task, noisy=bool(self.spec.argument))  # It refuses what it cannot draw.
        return Identity(name=self.spec.label or self.spec.name, settings={"version": VERSION})

    def agent(self, task: Task, caps: Caps) -> Agent:
        return scripted_agent(
            lambda easel: oracle_calls(task, noisy=bool(self.spec.argument)), caps
        )


def oracle_calls(task: Task, *, noisy: bool = False) -> Iterator[Call]:
    if (answer := task.key.answer) is None:
        return chain(find_medium(task.medium).oracle(task, noisy=noisy), [Call("stop")])
    if noisy:
        answer = answer | {"locations": NoisyHand(task).follow(answer.get("locations", []))}
    return iter([Call("answer", answer)])


AGENT = Oracle
