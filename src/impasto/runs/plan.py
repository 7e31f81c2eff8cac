"""A plan: which agents draw which tasks, as given by flags or a file."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    field_validator,
)

from impasto.core.agent_spec import AgentSpec, Price
from impasto.errors import InputError, suggest
from impasto.files import located
from impasto.imaging import Size
from impasto.imaging.read import parse_size

AGENTS_WITH_A_PATH = ("script", "program")


def as_list(value: Any) -> list[Any]:
    items = value if isinstance(value, list | tuple) else [value]
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]


_OneOrMany = BeforeValidator(as_list)
_Cap = Annotated[float, Field(ge=0)]


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    suites: Annotated[list[str], _OneOrMany] = []
    targets: Annotated[list[str], _OneOrMany] = []
    prompts: Annotated[list[str], _OneOrMany] = []
    mask: Path | None = None
    media: Annotated[list[str], _OneOrMany] = []
    agents: Annotated[list[AgentSpec], _OneOrMany] = []
    repeats: PositiveInt = Field(default=1, le=10_000)
    limit: PositiveInt | None = None
    task_ids: Annotated[list[str], _OneOrMany] = []
    where: dict[str, str] = {}
    seed: int | None = None
    size: int | Size | None = None
    max_actions: PositiveInt | None = None
    options: dict[str, Any] = {}
    instructions: Annotated[list[Path], _OneOrMany] = []
    """Files that extend or replace the briefing. Every agent draws with each."""
    offline: bool = False

    out: Path = Path("runs")
    metrics: Annotated[list[str], _OneOrMany] = []
    """Besides the automatic ones."""
    no_metrics: Annotated[list[str], _OneOrMany] = []
    redo_outdated: bool = False
    scheduler: str | None = None
    shard: str | None = None
    max_tokens: NonNegativeInt | None = None
    max_cost: _Cap | None = None
    max_episode_cost: _Cap | None = None
    max_episode_seconds: _Cap | None = None
    concurrency: PositiveInt | dict[str, PositiveInt] | None = None
    """Episodes at once, for every kind of agent or by kind."""

    @field_validator("size", mode="before")
    @classmethod
    def _size(cls, given: Any) -> Any:
        text = "x".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        return None if given is None else parse_size(text)

    @field_validator("out")
    @classmethod
    def _home_folder(cls, given: Path) -> Path:
        return given.expanduser()

    @field_validator("where", mode="before")
    @classmethod
    def _labels_as_text(cls, given: Any) -> Any:
        return {k: str(v) for k, v in given.items()} if isinstance(given, dict) else given

    @classmethod
    def parse(cls, given: dict[str, Any], source: Path | str | None = None) -> Self:
        """Validate flags, or else the keys of the file that `source` names."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(_sentence(error.errors()[0], source)) from None


def located_agent(agent: AgentSpec, base: Path) -> AgentSpec:
    """Make an agent's file independent of the current folder, and keep its name as it was typed."""
    if agent.kind not in AGENTS_WITH_A_PATH or not agent.argument:
        return agent
    name = f"{agent.kind}:{located(agent.argument, base).absolute()}"
    return agent.model_copy(update={"name": name, "label": agent.label or agent.name})


def _sentence(problem: Any, source: Path | str | None) -> str:
    keys = [key for key in problem["loc"] if isinstance(key, str) and key.isidentifier()]
    key = keys[-1] if keys else "the plan"
    if problem["type"] == "extra_forbidden":
        tables: dict[str, type[BaseModel]] = {"agents": AgentSpec, "price": Price}
        owner = tables.get(keys[-2] if keys[1:] else "", Plan)
        key = str(problem["loc"][-1])
        return f"{source} has an unknown key {key!r}; {suggest(key, owner.model_fields)}"
    where = f"In {source}, `{key}`" if source else f"--{key.replace('_', '-')}"
    if problem["type"] == "missing":
        return f"{where} is missing."
    if problem["type"] == "value_error":
        return f"{f'In {source}: ' if source else ''}{problem['ctx']['error']}"
    return f"{where} {problem['msg'].removeprefix('Input ')}, not {problem['input']!r:.60}."
