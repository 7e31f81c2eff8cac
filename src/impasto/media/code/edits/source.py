"""A program opened for the probe: its renderer, and the parts that paint each element."""

from collections.abc import Iterable, Sequence

import numpy as np

from impasto.editability.edit import Edit
from impasto.editability.elements import PictureElement
from impasto.editability.medium import EditableSource, ElementSource, InvalidSourceError
from impasto.imaging import Pixels, Size
from impasto.media.code.edits.declarations import DeclarationIndex
from impasto.media.code.edits.element import ProgramElement
from impasto.media.code.edits.generators import uses_shared_generator
from impasto.media.code.edits.moving import moves, translation
from impasto.media.code.edits.parts import find_parts
from impasto.media.code.edits.program import TracedProgram, call_offsets
from impasto.media.code.edits.recolouring import recolourings, tinting
from impasto.media.code.edits.removing import removal
from impasto.media.code.edits.rows import RowReporter, TableRow
from impasto.media.code.engine import Render, clean_source, render
from impasto.media.code.syntax import parse


class EditableProgram(EditableSource):
    def __init__(self, text: str, size: Size) -> None:
        self.text = clean_source(text)
        original = render(self.text, size)
        self.picture = _pixels_of(original)
        if original.used_random or original.used_clock:
            self.renders += 1
            again = render(self.text, size, variation=1).pixels
            if again is None or not np.array_equal(again, self.picture):
                cause = "`Math.random`" if original.used_random else "the clock"
                raise InvalidSourceError(
                    f"The program is not deterministic: its pixels depend on {cause}."
                )

    def render(self, text: str, size: Size) -> Pixels:
        return _pixels_of(render(text, size))

    def sources_of(
        self, elements: Sequence[PictureElement], picture: Pixels
    ) -> list[list[ElementSource]]:
        program, rows = self._traced(picture)
        declarations = DeclarationIndex()
        return [
            [
                _PartEdits(ProgramElement(program, declarations, element, part))
                for part in find_parts(program, rows, element)
            ]
            for element in elements
        ]

    def _traced(self, picture: Pixels) -> tuple[TracedProgram, list[TableRow]]:
        """Tracing is slow, so one render also reports the rows, unless that changes the picture."""
        tree, size = parse(self.text), (picture.shape[1], picture.shape[0])
        reporter = RowReporter(self.text, tree)
        if reporter.tables:
            self.renders += 1
            reported = render(reporter.source, size, labels=True)
            if reported.pixels is not None and np.array_equal(reported.pixels, picture):
                return reporter.read(reported)
        self.renders += 1
        traced = render(self.text, size, labels=True)
        _pixels_of(traced)
        return TracedProgram(self.text, tree, traced, call_offsets(self.text, traced)), []


class _PartEdits(ElementSource):
    def __init__(self, painted: ProgramElement) -> None:
        self._painted, part = painted, painted.part
        self.footprint = painted.footprint
        self.is_guess = part.is_guess
        height, width, _ = painted.program.pixels.shape
        left, top, right, bottom = painted.box
        self.extent = left / width, top / height, right / width, bottom / height
        self.places, self.wholeness = part.places, part.wholeness

    def removal(self) -> Edit:
        return removal(self._painted)

    def moves(self, shift: int) -> Iterable[Edit]:
        return moves(self._painted, shift)

    def translation(self, shift: int) -> Edit | None:
        return None if self._painted.part.row else translation(self._painted, shift)

    def recolourings(self) -> Iterable[Edit]:
        return recolourings(self._painted)

    def tinting(self) -> Edit | None:
        return None if self._painted.part.row else tinting(self._painted)

    def uses_shared_generator(self) -> bool:
        return uses_shared_generator(self._painted)


def _pixels_of(rendered: Render) -> Pixels:
    if rendered.violations:
        first = rendered.violations[0]
        where = f" at line {first.line}" if first.line else ""
        message = f"The program breaks `{first.invariant}`{where}: {first.message.rstrip('.')}."
        raise InvalidSourceError(message, rendered.pixels)
    assert rendered.pixels is not None
    return rendered.pixels
