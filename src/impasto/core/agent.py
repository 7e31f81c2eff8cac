"""An agent is `async (easel) -> None`. A factory is an agent as a run knows it."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable

from impasto.core.action import Call
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.easel import Easel
from impasto.core.spec import Identity
from impasto.core.task import Task

Agent = Callable[[Easel], Awaitable[None]]


class AgentError(Exception):
    """A failure of the provider or the harness, in one sentence. The episode is an `error`."""

    def __init__(self, message: str, *, permanent: bool = False) -> None:
        super().__init__(message)
        self.permanent = permanent
        """Whether it will come again until the user changes something."""


class AgentFactory(ABC):
    """Built from an `AgentSpec`, cheaply, in every process that runs its episodes."""

    local: bool = False
    """Free, deterministic and CPU-bound: it runs in a worker process and resumes by rerunning."""
    starts_again: bool = False
    """Whether it resumes by rerunning although it is not `local`, and may not repeat itself."""
    concurrency: int = 64
    """How many episodes of this kind of agent run at once, unless the user says otherwise."""

    def __init__(self, spec: AgentSpec) -> None:
        self.spec = spec

    def identity(self, task: Task) -> Identity:
        """Raises `InputError` if the agent cannot take the task. Decodes no picture."""
        return Identity(name=self.spec.label or self.spec.name)

    def estimate(self, task: Task) -> float | None:
        """A rough cost in dollars for one episode, or None if the price is unknown."""
        return 0.0

    async def preflight(self) -> None:  # noqa: B027
        """Raise `InputError` once, before any episode, for a missing key, model or program."""

    async def close(self) -> None:  # noqa: B027
        """Release connections, after the last episode."""

    @abstractmethod
    def agent(self, task: Task, caps: Caps) -> Agent:
        """The agent for one episode, which may be handed an easel with work already on it.

        Returning finishes the episode. `easel.end("forfeit", why)` gives it up. `PausedError`
        pauses it, and any other exception makes it an `error`.
        """


def scripted_agent(calls: Callable[[Easel], Iterable[Call]], caps: Caps) -> Agent:
    """An agent that makes a series of calls. A generator can look at the easel between them."""

    async def perform(easel: Easel) -> None:
        for call in calls(easel):
            caps.check()
            easel.call(*call)
            if easel.done:
                return

    return perform
