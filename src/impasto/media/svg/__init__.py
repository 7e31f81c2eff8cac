"""SVG: one vector document, rendered by resvg."""

from collections.abc import Sequence

from impasto.core.action import Call
from impasto.core.medium import SourceFile
from impasto.core.source_check import SourceCheck, cpu_seconds_allowed
from impasto.core.source_medium import SourceMedium
from impasto.core.source_render import SourceRender
from impasto.core.task import Task
from impasto.editability.medium import EditableMedium, EditableSource
from impasto.imaging import Size
from impasto.imaging.picture import Picture
from impasto.imaging.svg.limits import DRAWING_LIMITS
from impasto.media.svg.actions import EditDocument, RenderDocument, WriteDocument
from impasto.media.svg.cleaning import document_in
from impasto.templates import fill


class Svg(SourceMedium, EditableMedium):
    version = 1
    source = SourceFile("drawing.svg", "xml", DRAWING_LIMITS.source_bytes)
    baseline = f"{__name__}.baseline"
    noun = "document"
    tools = (WriteDocument, EditDocument, RenderDocument)

    def instructions(self, task: Task) -> str:
        return fill(
            __package__,
            "instructions.md",
            task=task,
            one_shot=self.is_one_shot(task),
            limits=DRAWING_LIMITS,
            cpu_seconds=cpu_seconds_allowed(DRAWING_LIMITS.cpu_seconds),
        )

    def clean(self, text: str) -> str:
        return document_in(text)

    def check(self, source: str, size: Size, target: Picture | None) -> SourceCheck[SourceRender]:
        from impasto.media.svg.invariants import DocumentCheck

        return DocumentCheck(source, size, target)

    def open_source(self, text: str, size: Size) -> EditableSource:
        from impasto.media.svg.edits.source import EditableDocument

        return EditableDocument(text, size)

    def examples(self) -> Sequence[Call]:
        source = '<svg viewBox="0 0 128 128"><circle cx="60" cy="50" r="30" fill="navy"/></svg>'
        return [
            Call("write_program", {"source": source}),
            Call("edit_program", {"old": "navy", "new": "tomato"}),
            Call("render"),
        ]


MEDIUM = Svg()
