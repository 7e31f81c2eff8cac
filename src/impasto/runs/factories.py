"""From an agent's name to its factory."""

import asyncio
import inspect

from impasto.core.agent import Agent, AgentFactory
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.easel import Easel
from impasto.core.plugins import AGENTS
from impasto.core.spec import IMPORTS, Identity
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.models.providers import PROVIDERS
from impasto.runs.agent_sources import agent_sources


def find_factory(spec: AgentSpec) -> AgentFactory:
    if spec.kind in PROVIDERS:
        from impasto.agents.model import ModelAgentFactory

        return ModelAgentFactory(spec)
    found = _find(spec)
    if isinstance(found, type) and issubclass(found, AgentFactory):
        return found(spec)
    agent = found() if isinstance(found, type) else found
    if not callable(agent):
        raise InputError(f"{spec.name} is not an agent, which is `async def agent(easel)`.")
    return _Function(spec, agent)


def as_model(spec: AgentSpec) -> AgentSpec | None:
    """The model that an agent calls through Impasto, with its settings, if there is one."""
    provider = spec.kind if spec.kind in PROVIDERS else getattr(_find(spec), "provider", None)
    if spec.kind == "python" or provider not in PROVIDERS:
        return None
    return spec.model_copy(update={"name": f"{provider}:{spec.argument}"})


def _find(spec: AgentSpec) -> object:
    return AGENTS.find(spec.name if spec.kind == "python" else spec.kind, also=tuple(PROVIDERS))


class _Function(AgentFactory):
    """A user's own agent. Its source, and that of the modules it imports, is its identity."""

    starts_again = True

    def __init__(self, spec: AgentSpec, function: Agent) -> None:
        super().__init__(spec)
        self._function = function
        source, imported = agent_sources(function)
        self._settings = {"source": digest_of(source)[:16], IMPORTS: digest_of(imported)[:16]}

    def identity(self, task: Task) -> Identity:
        name = self.spec.label or self.spec.name
        return Identity(name=name, harness="python", settings=self._settings)

    def agent(self, task: Task, caps: Caps) -> Agent:
        async def until_paused(easel: Easel) -> None:
            if not inspect.isawaitable(started := self._function(easel)):
                return
            work = asyncio.ensure_future(started)
            try:
                while not (await asyncio.wait([work], timeout=0.1))[0]:
                    caps.check()
                work.result()
            finally:
                work.cancel()

        return until_paused
