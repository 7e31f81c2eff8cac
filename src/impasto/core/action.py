"""An action: a pydantic model that is offered to agents as a tool."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from impasto.errors import suggest

# Pydantic leaves a bound on a custom type under its Python name.
_BOUNDS = {"ge": "minimum", "gt": "minimum", "le": "maximum", "lt": "maximum"}


class RefusalError(Exception):
    """A call that cannot be carried out. The message tells the agent how to mend it."""


class Call(NamedTuple):
    tool: str
    args: Any = None


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]


class Arguments(BaseModel):
    """Lenient about spelling, strict about meaning: an unknown argument is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    spellings: ClassVar[Mapping[str, str]] = {}
    """Other names that are accepted for a field."""

    @model_validator(mode="before")
    @classmethod
    def _respelled(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        # `focus` is the original ink harness's remark on a call. The journal keeps it.
        named = {
            cls.spellings.get(name, name): value
            for name, value in given.items()
            if value is not None and name != "focus"
        }
        return cls.respell(named)

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Override to accept spellings that are more than another name."""
        return given

    @classmethod
    def parse(cls, given: Any) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problems = [cls._describe(problem) for problem in error.errors()[:4]]
            raise RefusalError(" ".join(problems)) from None

    @classmethod
    def _describe(cls, problem: Mapping[str, Any]) -> str:
        steps = (f"[{at}]" if isinstance(at, int) else f".{at[:40]}" for at in problem["loc"])
        where = "".join(steps).lstrip(".")
        if problem["type"] == "missing":
            return f"`{where}` is missing."
        if problem["type"] == "extra_forbidden":
            hint = suggest(where, cls.model_fields) if len(problem["loc"]) == 1 else "remove it."
            return f"There is no argument `{where}`; {hint}"
        message = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if not where:
            return f"The arguments {message}."
        return f"`{where}` {message[0].lower()}{message[1:]}; it was {problem['input']!r:.60}."


class Action(Arguments):
    """Subclasses' docstrings, and their fields', are what the agent reads."""

    tool: ClassVar[str]
    cost: ClassVar[int] = 1
    """How much of the action budget one call uses."""

    def spends(self) -> int:
        """Override if the cost depends on the arguments. It is 0 exactly when `cost` is."""
        return self.cost


@cache
def as_tool(action: type[Action]) -> Tool:
    schema = action.model_json_schema()
    parameters = _plain(schema, schema.pop("$defs", {}))
    parameters.pop("description", None)
    return Tool(action.tool, inspect.cleandoc(action.__doc__ or ""), parameters)


def _plain(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Inline references and drop nulls and titles, leaving what every provider accepts."""
    schema = {
        _BOUNDS.get(key, key): value
        for key, value in schema.items()
        if key != "title" and value is not None
    }
    if reference := schema.pop("$ref", None):
        return _plain(definitions[reference.rpartition("/")[2]] | schema, definitions)
    if choices := schema.pop("anyOf", None):
        choices = [_plain(choice, definitions) for choice in choices if choice != {"type": "null"}]
        return (choices[0] if len(choices) == 1 else {"anyOf": choices}) | schema
    if "items" in schema:
        schema["items"] = _plain(schema["items"], definitions)
    if "properties" in schema:
        fields = schema["properties"].items()
        schema["properties"] = {name: _plain(field, definitions) for name, field in fields}
    return schema
