"""The tools of a source text, described for SVG."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field

from impasto.core.source_actions import EditProgram, RenderProgram, WriteProgram


class WriteDocument(WriteProgram):
    """Write the whole SVG document, replacing any earlier one."""

    spellings: ClassVar[Mapping[str, str]] = {
        **WriteProgram.spellings,
        **dict.fromkeys(("svg", "document"), "source"),
    }

    source: str
    """The document, from `<svg` to `</svg>`."""


class EditDocument(EditProgram):
    """Replace one passage of the SVG document."""

    old: str = Field(min_length=1)
    """The exact text to replace. It must occur once in the document."""


class RenderDocument(RenderProgram):
    """Draw the SVG document. Shows its picture, with errors, warnings and broken rules."""
