"""The model behind a CLI: its address, key and price."""

from dataclasses import dataclass, replace

from impasto.core.agent_spec import AgentSpec
from impasto.core.events import Tokens
from impasto.models.prices import cost_of
from impasto.models.providers import DEFAULT_TIMEOUT, Endpoint
from impasto.models.retries import DEFAULT_RETRIES


@dataclass(frozen=True)
class Api:
    spec: AgentSpec
    endpoint: Endpoint

    @property
    def timeout(self) -> float:
        return self.spec.request_timeout or DEFAULT_TIMEOUT

    @property
    def retries(self) -> int:
        return DEFAULT_RETRIES if self.spec.retries is None else self.spec.retries

    @property
    def milliseconds_for_the_cli(self) -> int:
        """Longer than the harness's own time-out, which should be the one to tell."""
        return round((self.timeout + 60) * 1000)

    @property
    def is_makers_own(self) -> bool:
        return self.endpoint.url == self.endpoint.provider.url

    def key(self) -> str:
        """Empty if none is set for a server of the user's own."""
        return self.endpoint.key(required=self.is_makers_own)

    def cost_of(self, tokens: Tokens) -> float | None:
        seller = self.endpoint if self.is_makers_own else replace(self.endpoint, kind="openai-chat")
        return cost_of(tokens, seller, self.spec.price)
