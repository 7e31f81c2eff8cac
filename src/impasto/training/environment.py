"""The easel as a TRL environment, whose tools are methods."""

import inspect
import json
from collections.abc import Callable
from io import BytesIO
from typing import Any, ClassVar

from PIL import Image

from impasto.core.action import Tool
from impasto.core.easel import Easel
from impasto.core.medium import find_medium
from impasto.core.source_check import cpu_limit
from impasto.errors import InputError
from impasto.training.parts import CPU_SECONDS, CallTally
from impasto.training.prepared import PreparedTask, prepared
from impasto.training.task_names import TaskName

ToolReply = str | list[dict[str, Any]]

_RENAMED = {"reset": "reset_canvas"}
"""TRL keeps these names for itself."""
_TYPES = {"number": float, "integer": int, "string": str, "boolean": bool, "object": dict}
_TOLD_OTHERWISE = {"type", "description", "default"}


def environment_factory(medium: str = "ink", **options: Any) -> type["EaselEnvironment"]:
    """For TRL's `environment_factory`, with rows from `prompts(multi_turn=True)`.

    Give both the same medium and options, since those decide which tools there are.
    """
    suite = find_medium(medium).training_suite
    tools = Easel(TaskName.of(256, medium=medium, suite=suite, options=options).task()).tools
    methods = {method.__name__: method for method in map(_method, tools)}
    return type("Impasto", (EaselEnvironment,), {"_medium": medium, **methods})


class EaselEnvironment:
    """One rollout at a time. TRL offers every public method but these two as a tool."""

    _medium: ClassVar[str]
    _task: PreparedTask
    _easel: Easel
    _fault: Exception | None

    def reset(self, task: str | None = None, **columns: Any) -> None:
        if task is None:
            raise InputError("The environment needs rows from `training.prompts`, with a `task`.")
        self._task, self._fault = prepared(task), None
        if (medium := self._task.task.medium) != self._medium:
            raise InputError(f"The task is in {medium}, but the environment is for {self._medium}.")
        with cpu_limit(CPU_SECONDS):
            self._easel = Easel(self._task.task)

    def get_reward(self) -> float:
        """What `reward` gives the drawing as it stands."""
        if self._fault:
            raise self._fault
        easel, tally = self._easel, CallTally(actions=self._easel.result.actions)
        tally.tried = any(easel.uses_budget(step.tool) for step in easel.steps)
        tally.changed = any(step.changed for step in easel.steps)
        broken_rule = easel.result.reason if easel.result.status == "forfeit" else None
        with cpu_limit(CPU_SECONDS):
            broken_rule = broken_rule or easel.verdict().disqualified
            return tally.parts(self._task, easel.drawing, broken_rule).reward

    def _call(self, tool: str, args: dict[str, Any]) -> ToolReply:
        try:
            with cpu_limit(CPU_SECONDS):
                reply = self._easel.call(tool, args)
        except Exception as error:
            # TRL would show this to the model as its own mistake, and go on training.
            self._fault = error
            raise
        images = [{"type": "image", "image": Image.open(BytesIO(png))} for png in reply.images]
        return [{"type": "text", "text": reply.text}, *images] if images else reply.text


def _method(tool: Tool) -> Callable[..., ToolReply]:
    """A function from whose signature and docstring transformers rebuilds the tool's schema."""

    def method(self: EaselEnvironment, /, **args: Any) -> ToolReply:
        return self._call(tool.name, args)

    fields, required = tool.parameters.get("properties", {}), tool.parameters.get("required", ())
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if name in required else None,
            annotation=_annotation(field),
        )
        for name, field in fields.items()
    ]
    lines = [f"    {name}: {_description(field)}" for name, field in fields.items()]
    method.__name__ = method.__qualname__ = _RENAMED.get(tool.name, tool.name)
    method.__doc__ = "\n".join([tool.description, *(["", "Args:", *lines] if lines else [])])
    method.__annotations__ = {each.name: each.annotation for each in parameters}
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    method.__signature__ = inspect.Signature([receiver, *parameters])  # type: ignore[attr-defined]
    return method


def _annotation(schema: dict[str, Any]) -> Any:
    if schema.get("type") == "array":
        return list[_annotation(schema.get("items", {}))]  # type: ignore[misc]
    return _TYPES.get(schema.get("type", ""), Any)


def _description(field: dict[str, Any]) -> str:
    """A signature cannot hold bounds, choices or nested objects, so they are told as JSON."""
    rest = {key: value for key, value in field.items() if key not in _TOLD_OTHERWISE}
    told = [field.get("description", ""), f"Its schema is {json.dumps(rest)}" if rest else ""]
    return " ".join(" ".join(told).split()) or f"A {field.get('type', 'value')}."
