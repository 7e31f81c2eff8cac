"""A model as a run knows it: its identity, its likely cost, and its agent."""

from functools import cache
from importlib.resources import files

from impasto.agents.model.loop import Loop
from impasto.agents.model.policies import MAX_PICTURES, Conversation, Stateless
from impasto.agents.model.situation import MAX_HISTORY_CHARACTERS, Presenter
from impasto.core.agent import Agent, AgentFactory
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.events import Tokens
from impasto.core.medium import Policy, find_medium
from impasto.core.redaction import without_secrets
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.models.client import Client
from impasto.models.messages import CHARACTERS_IN_A_TOKEN
from impasto.models.reduction import PictureLimit

_TOKENS_OF_INSTRUCTIONS = 2_000
_TOKENS_OF_A_REPLY = 700
_TOKENS_OF_A_PROGRAM = 12_000


class ModelAgentFactory(AgentFactory):
    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._client = Client(spec)
        self._pictures = PictureLimit(spec.name, self._client.endpoint)

    def identity(self, task: Task) -> Identity:
        self._pictures.reduction_for(task)
        self._uses_thousandths(task)
        shaping = {"effort", "coordinates", "max_output_tokens", "extra_body"}
        chosen = without_secrets(self.spec.model_dump(include=shaping, exclude_defaults=True))
        return Identity(
            name=self.spec.label or self.spec.name,
            model=self._client.endpoint.name,
            settings={"policy": self._policy(task), **chosen, "prompts": _digest_of_prompts()},
        )

    def estimate(self, task: Task) -> float | None:
        """As if the whole budget were used, at one action a turn."""
        seen = _TOKENS_OF_INSTRUCTIONS + 2 * self._client.tokens_of_a_picture
        if find_medium(task.medium).is_one_shot(task):
            return self._client.cost_of(Tokens(input=seen, output=_TOKENS_OF_A_PROGRAM))
        turns = 1 if task.is_question else task.budget
        if self._policy(task) == "stateless":
            history = min(20 * turns, MAX_HISTORY_CHARACTERS // CHARACTERS_IN_A_TOKEN)
            typical = Tokens(input=seen + history, cached=seen // 2, output=_TOKENS_OF_A_REPLY)
        else:
            new = _TOKENS_OF_A_REPLY + self._client.tokens_of_a_picture // 2
            earlier = seen + new * min(turns // 2, MAX_PICTURES)
            typical = Tokens(input=earlier + new, cached=earlier, output=_TOKENS_OF_A_REPLY)
        cost = self._client.cost_of(typical)
        return None if cost is None else cost * turns

    async def preflight(self) -> None:
        await self._client.preflight()

    async def close(self) -> None:
        await self._client.close()

    def agent(self, task: Task, caps: Caps) -> Agent:
        reduction = self._pictures.reduction_for(task)
        presenter = Presenter(task, reduction, self._uses_thousandths(task))
        policy = Stateless if self._policy(task) == "stateless" else Conversation
        return lambda easel: Loop(self._client, policy, presenter, easel, caps).run()

    def _uses_thousandths(self, task: Task) -> bool:
        if self.spec.coordinates != "pixels" and find_medium(task.medium).source:
            raise InputError(f"--coordinates does not work in the medium {task.medium}.")
        return self.spec.coordinates != "pixels" and find_medium(task.medium).pixel_coordinates

    def _policy(self, task: Task) -> Policy:
        return self.spec.policy or find_medium(task.medium).default_policy


@cache
def _digest_of_prompts() -> str:
    prompts = [file for file in files(__package__).iterdir() if file.name.endswith(".md")]
    prompts.append(files("impasto.models") / "reduction.md")
    return digest_of({file.name: file.read_text("utf-8") for file in prompts})[:12]
