"""The tools of a medium whose canvas is rendered from a source text."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field

from impasto.core.action import Action


class WriteProgram(Action):
    """Write the whole program, replacing any earlier one."""

    tool = "write_program"
    spellings: ClassVar[Mapping[str, str]] = dict.fromkeys(("code", "program", "content"), "source")

    source: str
    """JavaScript that paints with the globals `canvas` and `ctx`."""


class EditProgram(Action):
    """Replace one passage of the program."""

    tool = "edit_program"
    spellings: ClassVar[Mapping[str, str]] = {
        f"{field}_{suffix}": field
        for field in ("old", "new")
        for suffix in ("string", "str", "text")
    }

    old: str = Field(min_length=1)
    """The exact text to replace. It must occur once in the program."""
    new: str
    """What to put in its place."""


class RenderProgram(Action):
    """Run the program. Shows its picture, with errors, console output and broken rules."""

    tool = "render"
