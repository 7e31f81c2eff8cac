"""One element, with all that is known of how the program paints it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from tree_sitter import Node

from impasto.editability.edit import Change
from impasto.editability.elements import PictureElement
from impasto.editability.marks import Floats, Indices, VisibleMarks
from impasto.media.code.edits.changes import (
    bracketed,
)
from impasto.media.code.edits.declarations import DeclarationIndex
from impasto.media.code.edits.parts import ProgramPart, lead_in, steps_to_bracket
from impasto.media.code.edits.program import TracedProgram, field
from impasto.media.code.syntax import text_of


@dataclass(frozen=True, eq=False)
class ProgramElement:
    program: TracedProgram
    declarations: DeclarationIndex
    region: PictureElement
    owners: VisibleMarks
    part: ProgramPart

    @cached_property
    def own_source(self) -> list[Node]:
        return [*lead_in(self.program, self.part), *self.part.nodes]

    @cached_property
    def owned(self) -> Indices:
        """The part's marks that show in the element."""
        return self.owners.marks[self.part.marks[self.owners.marks]]

    @cached_property
    def colours(self) -> Floats:
        """Their colours, or for gradients the pixels'."""
        painted = self.program.trace.colours[self.owned, :3]
        pixels = self.owners.pixels[self.part.marks[self.owners.marks]]
        return np.where(np.isnan(painted), pixels, painted)

    def with_state(self, setting: str) -> list[Change]:
        """Paint the part with a change to its context, such as `translate(9, 0)`."""
        context = self._context()
        opening = [f"{context}.save()", f"{context}.{setting}"]
        return bracketed(steps_to_bracket(self.program, self.part), opening, f"{context}.restore()")

    def _context(self) -> str:
        """The page's, unless the part itself names the context of a layer."""
        if self.program.trace.canvases[self.owned[0]] == 0:
            return "ctx"
        stack = self.program.stack_of(self.owned[0])
        calls = [node for node in self.program.enclosing(stack[-1]) if field(node, "function")]
        return text_of(field(field(calls[-1], "function"), "object")) if calls else "ctx"
