"""A program opened for the probe: its renderer, and the parts that paint each element."""

from collections.abc import Iterable

import numpy as np
from tree_sitter import Node

from impasto.editability.edit import Edit
from impasto.editability.elements import PictureElement
from impasto.editability.marks import PaintedMarks
from impasto.editability.medium import EditableSource, ElementSource, InvalidSourceError
from impasto.imaging import Size
from impasto.media.code.edits.declarations import DeclarationIndex
from impasto.media.code.edits.element import ProgramElement
from impasto.media.code.edits.literals import leading_number
from impasto.media.code.edits.moving import moves, translation
from impasto.media.code.edits.parts import find_parts
from impasto.media.code.edits.program import TracedProgram, field
from impasto.media.code.edits.recolouring import recolourings, tinting
from impasto.media.code.edits.removing import removal
from impasto.media.code.edits.rows import find_tables, read_rows, reporting
from impasto.media.code.engine import OPERATIONS, Render, clean_source, render
from impasto.media.code.syntax import parse, text_of, walk

MOST_LAYERS = 64


class EditableProgram(EditableSource):
    def __init__(self, text: str, size: Size) -> None:
        self.text = text = clean_source(text)
        self._size = size
        original = render(text, size, trace=True)
        self._check(original)
        assert original.trace is not None
        tree = parse(text)
        self.marks = _marks_of(original)
        self.has_generator = _has_generator(tree)
        self._program = TracedProgram(text, tree, self.marks, original.trace)
        self._declarations = DeclarationIndex()
        self._rows = []
        if tables := find_tables(tree):
            self.renders += 1
            reported = render(reporting(text, tables), size, trace=True)
            self._rows = read_rows(self._program, tables, reported)

    def render(self, text: str) -> PaintedMarks:
        edited = render(text, self._size, trace=True)
        if edited.violations:
            raise InvalidSourceError(edited.violations[0].message, edited.pixels)
        return _marks_of(edited)

    def sources_of(self, element: PictureElement) -> list[ElementSource]:
        visible = self.marks.owners(element.core)
        return [
            _PartEdits(ProgramElement(self._program, self._declarations, element, visible, part))
            for part in find_parts(self._program, self._rows, element, visible.marks)
        ]

    def _check(self, original: Render) -> None:
        if original.violations:
            first = original.violations[0]
            where = f" at line {first.line}" if first.line else ""
            cause = first.message.rstrip(".")
            raise InvalidSourceError(f"The program breaks `{first.invariant}`{where}: {cause}.")
        if original.used_random or original.used_clock:
            self.renders += 1
            again = render(self.text, self._size, variation=1)
            if not np.array_equal(again.pixels, original.pixels):  # type: ignore[arg-type]
                cause = "`Math.random`" if original.used_random else "the clock"
                raise InvalidSourceError(
                    f"The program is not deterministic: its pixels depend on {cause}."
                )


class _PartEdits(ElementSource):
    def __init__(self, subject: ProgramElement) -> None:
        self._subject = subject
        part = subject.part
        self.marks, self.places, self.wholeness = part.marks, part.places, part.wholeness

    def removal(self) -> Edit:
        return removal(self._subject)

    def moves(self, shift: int) -> Iterable[Edit]:
        return moves(self._subject, shift)

    def recolourings(self) -> Iterable[Edit]:
        return recolourings(self._subject)

    def translation(self, shift: float) -> Edit | None:
        return None if self._subject.part.row else translation(self._subject, shift)

    def tinting(self) -> Edit | None:
        return None if self._subject.part.row else tinting(self._subject)


def _marks_of(rendered: Render) -> PaintedMarks:
    """A mark on an offscreen canvas is placed where that canvas is drawn on the page."""
    trace = rendered.trace
    assert trace is not None
    assert rendered.pixels is not None
    boxes = np.nan_to_num(trace.boxes).astype(float)
    canvases = trace.canvases.copy()
    copied = np.where(trace.operations == OPERATIONS.index("drawImage"), trace.sources, -1)
    for layer in np.unique(copied[copied > 0])[::-1][:MOST_LAYERS]:
        draws, held = np.flatnonzero(copied == layer), canvases == layer
        if (boxes[draws] == boxes[draws[0]]).all():
            corner, far = boxes[draws[0]].reshape(2, 2)
            scale = (far - corner) / np.maximum(trace.canvas_sizes[layer], 1)
            boxes[held] = boxes[held] * np.tile(scale, 2) + np.tile(corner, 2)
            canvases[held], boxes[draws] = canvases[draws[0]], 0
    boxes[canvases != 0] = 0
    return PaintedMarks(rendered.pixels, boxes, trace.colours.astype(float))


def _has_generator(tree: Node) -> bool:
    """Whether the program scrambles a number, as every seeded generator does."""
    for node in walk(tree):
        if node.type in ("binary_expression", "augmented_assignment_expression"):
            operator, right = text_of(field(node, "operator")), leading_number(field(node, "right"))
            if operator.startswith((">>>", "^")):
                return True
            if operator[0] in "%*&" and right and right.value >= 5_000:
                return True
    return False
