"""Replaces each `<!-- generated: NAME -->` in a page with a reference from the code."""

import inspect
import re
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass, replace
from importlib import import_module
from typing import Any

from sphinx.application import Sphinx
from typer.main import get_command

from impasto.cli import build_app
from impasto.core.action import as_tool
from impasto.core.medium import find_medium
from impasto.core.options import Options
from impasto.core.plugins import MEDIA
from impasto.core.task import Task

PUBLIC_MEMBERS = {
    "Task": "from_image, from_prompt, id, brief, medium, size, target, files, budget, settings",
    "Easel": "call, png, pixels, instructions, tools, steps, actions_left, done, catch_up, close",
    "Episode": "folder, task, result, final, steps, events",
    "Action": "tool, cost, spends",
    "Canvas": "apply, pixels, files, state, remarks, verdict",
    "FigureSuite": "tasks",
    "Picture": "from_file, from_pixels, size, pixels, png",
}
"""These classes have other members too, which may change."""


def commands() -> Iterator[str]:
    root = get_command(build_app())
    yield from _commands_in(root, root.context_class(root, info_name="impasto"))


def _commands_in(group: Any, parent: Any) -> Iterator[str]:
    for name, command in group.commands.items():
        context = command.context_class(command, info_name=name, parent=parent)
        if hasattr(command, "commands"):
            yield from _commands_in(command, context)
            continue
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
        yield f"## {context.command_path}"
        yield inspect.cleandoc(command.help)
        yield f"```text\n{usage}\n```"
        records = filter(None, (each.get_help_record(context) for each in command.params))
        yield _table(["Argument", "Meaning"], ([f"`{flag}`", text] for flag, text in records))


def tools() -> Iterator[str]:
    shared = Options.model_fields
    yield "## Options of every medium"
    yield _options(shared)
    for name in MEDIA.names():
        medium = find_medium(name)
        task = Task(id="reference", medium=name, size=(1024, 1024))
        offered = {action.tool: action for action in medium.actions(task)}
        notes = dict.fromkeys(offered, "")
        for option, field in medium.options.model_fields.items():
            if field.default is False:
                with_option = medium.actions(replace(task, options={option: True}))
                for action in with_option:
                    notes.setdefault(action.tool, f" It needs the option `{option}`.")
                    offered.setdefault(action.tool, action)
        yield f"## `{name}`"
        yield f"The default budget is {medium.default_budget} actions."
        described: set[str] = set()
        for action in offered.values():
            tool = as_tool(action)
            fields = tool.parameters.get("properties", {})
            required = tool.parameters.get("required", [])
            optional = [f"{field}=…" for field in fields if field not in required]
            yield f"`{tool.name}({', '.join([*required, *optional])})`"
            lines = [" ".join(tool.description.split()) + notes[tool.name], ""]
            arguments = [
                f"- `{field}`: {' '.join(schema['description'].split())}"
                for field, schema in fields.items()
                if "description" in schema
            ]
            lines += [line for line in arguments if line not in described]
            described.update(arguments)
            yield ": " + "\n  ".join(lines).replace("<", r"\<")
        own = {
            option: field
            for option, field in medium.options.model_fields.items()
            if option not in shared or field.default != shared[option].default
        }
        yield _options(own, inherited=shared) if own else ""


def _options(fields: dict[str, Any], inherited: dict[str, Any] | None = None) -> str:
    words = {"True": "on", "False": "off", "None": "none"}
    rows = (
        [
            f"`{name}`",
            words.get(str(field.default), str(field.default)),
            (field.description or getattr((inherited or {}).get(name), "description", ""))
            + _range(field),
        ]
        for name, field in fields.items()
    )
    return _table(["Option", "Default", "Meaning"], rows)


def _range(field: Any) -> str:
    bounds = [getattr(rule, "ge", None) or getattr(rule, "le", None) for rule in field.metadata]
    return (
        " It can be from {:,} to {:,}.".format(*bounds) if len(bounds) == 2 and all(bounds) else ""
    )


def python(*modules: str) -> Iterator[str]:
    for module in map(import_module, modules):
        yield f"## `{module.__name__}`"
        lines = [f".. currentmodule:: {module.__name__}"]
        for name in module.__all__:
            lines += _directive(name, getattr(module, name))
        yield "\n".join(["```{eval-rst}", *lines, "```"])


def _directive(name: str, found: Any) -> list[str]:
    if inspect.ismodule(found):
        return [f".. automodule:: {found.__name__}", "   :members:", "   :undoc-members:"]
    if inspect.isfunction(found):
        return [f".. autofunction:: {name}"]
    if not inspect.isclass(found):
        return [f".. py:data:: {name}", "", "   A type for the fields of an `Action`.", ""]
    # A dataclass's signature would only repeat its fields, the private ones too.
    signature = "()" if is_dataclass(found) else ""
    lines = [f".. autoclass:: {name}{signature}", f"   :members: {PUBLIC_MEMBERS.get(name, '')}"]
    inherited = ["   :inherited-members: ABC"] if inspect.isabstract(found) else []
    return [*lines, "   :undoc-members:", "   :exclude-members: model_config", *inherited]


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def fill_in(app: Sphinx, page: str, source: list[str]) -> None:
    def generated(found: re.Match[str]) -> str:
        name, *args = found[1].split()
        return "\n\n".join({"commands": commands, "tools": tools, "python": python}[name](*args))

    source[0] = re.sub(r"<!-- generated: (.+?) -->", generated, source[0])


def drop_automatic(app: Sphinx, what: str, name: str, *rest: Any) -> None:
    """Python writes its own docstrings for dataclasses and named tuples that have none."""
    lines = rest[-1]
    if lines and lines[0].startswith((f"{name.rpartition('.')[2]}(", "Alias for field")):
        lines.clear()


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", drop_automatic)
    app.connect("source-read", fill_in)
