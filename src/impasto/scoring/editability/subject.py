"""One element, with all that is known of how the program paints it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from tree_sitter import Node

from impasto.media.code.syntax import text_of
from impasto.scoring.editability.edit import Change, bracketed
from impasto.scoring.editability.marks import Floats, Indices, Owners
from impasto.scoring.editability.parts import Part, lead_in, steps_to_bracket
from impasto.scoring.editability.program import Program, field
from impasto.scoring.editability.reach import Reach
from impasto.scoring.editability.regions import Region


@dataclass(frozen=True, eq=False)
class Subject:
    program: Program
    reach: Reach
    region: Region
    owners: Owners
    part: Part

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
        painted = self.program.marks.trace.colours[self.owned, :3]
        pixels = self.owners.pixels[self.part.marks[self.owners.marks]]
        return np.where(np.isnan(painted), pixels, painted)

    def with_state(self, setting: str) -> list[Change]:
        """Paint the part with a change to its context, such as `translate(9, 0)`."""
        context = self._context()
        opening = [f"{context}.save()", f"{context}.{setting}"]
        return bracketed(steps_to_bracket(self.program, self.part), opening, f"{context}.restore()")

    def _context(self) -> str:
        """The page's, unless the part itself names the context of a layer."""
        if self.program.marks.trace.canvases[self.owned[0]] == 0:
            return "ctx"
        stack = self.program.stack_of(self.owned[0])
        calls = [node for node in self.program.enclosing(stack[-1]) if field(node, "function")]
        return text_of(field(field(calls[-1], "function"), "object")) if calls else "ctx"
