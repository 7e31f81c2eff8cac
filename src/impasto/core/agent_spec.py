"""An agent or a judge as the user asked for it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, model_validator

from impasto.core.medium import Policy

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(BaseModel):
    """Dollars for a million tokens. The cache's rates default to the input rate."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input: Dollars
    output: Dollars
    cached: Dollars | None = None
    cache_write: Dollars | None = None


class AgentSpec(BaseModel):
    """Each kind of agent takes the settings that apply."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    """`KIND` or `KIND:ARGUMENT`."""
    label: str | None = None
    """The name in results, to tell apart two servers that offer one model name."""
    model: str | None = None
    """For `program`: the model that wrote the programs."""
    harness: str | None = None
    """For `program`: the harness that the model worked in."""
    base_url: str | None = None
    api_key_env: str | None = None
    """The environment variable that holds the key for `base_url`."""
    effort: str | None = None
    policy: Policy | None = None
    coordinates: Literal["pixels", "0-1000"] = "pixels"
    """How a model gives positions. Some are trained to use 0 to 1000 across any picture."""
    price: Price | None = None
    max_output_tokens: PositiveInt | None = None
    retries: int | None = Field(default=None, ge=0)
    request_timeout: float | None = Field(default=None, gt=0)
    extra_body: dict[str, Any] = {}
    """Added to every request, for a server's own parameters."""
    unconfined: bool = False
    """Let a coding CLI run without bubblewrap."""
    target_file: bool = False
    """Give a coding CLI that has a shell the target as a file, which its processes can read."""

    @model_validator(mode="after")
    def _only_programs_are_made_elsewhere(self) -> "AgentSpec":
        if self.kind != "program" and (self.model or self.harness):
            raise ValueError("only the program agent takes `model` and `harness`")
        return self

    @property
    def kind(self) -> str:
        return self.name.partition(":")[0]

    @property
    def argument(self) -> str:
        return self.name.partition(":")[2]
