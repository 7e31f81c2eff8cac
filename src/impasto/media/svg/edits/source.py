"""A document opened for the probe: its renderer, and the parts that draw each element."""

from collections.abc import Sequence

from impasto.core import interruption
from impasto.editability.elements import PictureElement, stride_of
from impasto.editability.medium import EditableSource, ElementSource, InvalidSourceError
from impasto.imaging import Pixels, Size
from impasto.imaging.svg.document import Document
from impasto.imaging.svg.limits import DRAWING_LIMITS, SvgError
from impasto.imaging.svg.parse import parse
from impasto.imaging.svg.pool import in_worker
from impasto.media.svg.cleaning import document_in
from impasto.media.svg.edits.element import DocumentEdits
from impasto.media.svg.edits.labels import label_layers
from impasto.media.svg.edits.parts import find_parts
from impasto.media.svg.invariants import DocumentCheck


class EditableDocument(EditableSource):
    def __init__(self, text: str, size: Size) -> None:
        self.text = document_in(text)
        self.picture = self.render(self.text, size)

    def render(self, text: str, size: Size) -> Pixels:
        rendered = DocumentCheck(text, size, None).render
        if rendered.violations:
            message = str(rendered.violations[0]).replace("It", "The document", 1)
            raise InvalidSourceError(message, rendered.pixels)
        assert rendered.pixels is not None
        return rendered.pixels

    def sources_of(
        self, elements: Sequence[PictureElement], picture: Pixels
    ) -> list[list[ElementSource]]:
        size, stride = (picture.shape[1], picture.shape[0]), stride_of(picture)
        try:
            layers = in_worker(
                label_layers, self.text, size, limits=DRAWING_LIMITS, poll=interruption.check
            )
        except SvgError as error:
            raise InvalidSourceError(str(error)) from None
        self.renders += len(layers)
        layers = [layer[::stride, ::stride] for layer in layers]
        # The worker has read this text within the limits, so it is safe to read here.
        root, text = parse(self.text, DRAWING_LIMITS).root, self.text.encode()
        document = Document(root, size, DRAWING_LIMITS, pictures=False)
        written = {node.start: node for node in root.walk()}
        return [
            [
                DocumentEdits(text, written, document, part, picture)
                for part in find_parts(document.root, layers, element)
            ]
            for element in elements
        ]
