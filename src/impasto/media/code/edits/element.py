"""One element, with all that is known of how the program paints it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from impasto.editability.edit import Change
from impasto.editability.elements import Mask, PictureElement, on_grid
from impasto.media.code.edits.changes import bracketed
from impasto.media.code.edits.declarations import DeclarationIndex
from impasto.media.code.edits.parts import ProgramPart, lead_in, steps_to_bracket
from impasto.media.code.edits.program import TracedProgram, field, is_body, sample_of
from impasto.media.code.syntax import text_of

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class ProgramElement:
    program: TracedProgram
    declarations: DeclarationIndex
    element: PictureElement
    part: ProgramPart

    @cached_property
    def own_source(self) -> list[Node]:
        return [*lead_in(self.program, self.part), *self.part.nodes]

    @cached_property
    def functions(self) -> list[Node]:
        """The functions that were running when the element was painted."""
        offsets = {offset for mark in self._marks for offset in self.program.stack_of(mark)}
        around = filter(None, map(self.program.enclosing, sorted(offsets)))
        return [nodes[0].parent for nodes in around if nodes[0].parent and is_body(nodes[0])]

    @cached_property
    def colours(self) -> Floats:
        """The colours of the part's marks that show in the element. For gradients, the pixels'."""
        painted = self.program.trace.colours[self._marks, :3]
        pixels = on_grid(self.program.pixels)[self._cells]
        return np.where(np.isnan(painted) | self.part.is_guess, pixels, painted).astype(float)

    @cached_property
    def scale(self) -> tuple[float, float]:
        """Pixels for each unit of the coordinates that are in force where the part begins."""
        if self.part.row:
            return self.part.row.scale
        is_outermost = self.part.depth == 0 and not self.program.trace.canvases[self._marks[0]]
        return self.program.page_scale if is_outermost else self.program.scale_of(self._marks)

    @cached_property
    def footprint(self) -> Mask:
        return self.element.core if self.part.is_guess else self.program.footprint(self.part.marks)

    @cached_property
    def box(self) -> list[float]:
        """Round all of its marks, in pixels."""
        if self.part.is_guess:
            height, width, _ = self.program.pixels.shape
            return list(np.multiply(self.element.box, (width, height) * 2))
        boxes = np.nan_to_num(self.program.trace.boxes[self.part.marks].astype(float))
        return [*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)]

    def between(self, opening: list[str], closing: str) -> list[Change]:
        """Paint the part between uses of its context, such as `save()` and `restore()`."""
        context, steps = self._context(), steps_to_bracket(self.program, self.part)
        return bracketed(steps, [f"{context}.{each}" for each in opening], f"{context}.{closing}")

    @cached_property
    def _cells(self) -> tuple[NDArray[np.intp], ...]:
        return sample_of(self.footprint & self.element.core)

    @cached_property
    def _marks(self) -> NDArray[np.int32]:
        return self.program.labels[self._cells]

    def _context(self) -> str:
        """The page's, unless the part paints only on a layer. Then it is the name that it uses."""
        if not self.program.trace.canvases[self.part.marks].all():
            return "ctx"
        stack = self.program.stack_of(self._marks[0])
        calls = [node for node in self.program.enclosing(stack[-1]) if field(node, "function")]
        return text_of(field(field(calls[-1], "function"), "object")) if calls else "ctx"
