"""Code: one JavaScript canvas program that paints the picture."""

from collections.abc import Sequence
from dataclasses import replace

from impasto.core.action import Call
from impasto.core.medium import SourceFile
from impasto.core.source_check import SourceCheck, cpu_seconds_allowed
from impasto.core.source_medium import SourceMedium
from impasto.core.source_render import SourceRender
from impasto.core.task import Task
from impasto.editability.medium import EditableMedium, EditableSource
from impasto.imaging import Size
from impasto.imaging.picture import Picture
from impasto.media.code.engine.limits import LIMITS
from impasto.templates import fill


class Code(SourceMedium, EditableMedium):
    version = 2
    rules_version = 2
    source = SourceFile("painting.js", "javascript", LIMITS.source_bytes)
    baseline = f"{__name__}.baseline"

    def instructions(self, task: Task) -> str:
        return fill(
            __package__,
            "instructions.md",
            task=task,
            one_shot=self.is_one_shot(task),
            limits=replace(LIMITS, cpu_seconds=cpu_seconds_allowed(LIMITS.cpu_seconds)),
        )

    def check(self, source: str, size: Size, target: Picture | None) -> SourceCheck[SourceRender]:
        from impasto.media.code.invariants import ProgramCheck

        return ProgramCheck(source, size, target)

    def open_source(self, text: str, size: Size) -> EditableSource:
        from impasto.media.code.edits.source import EditableProgram

        return EditableProgram(text, size)

    def examples(self) -> Sequence[Call]:
        source = "ctx.fillStyle = 'navy';\nctx.fillRect(20, 30, 80, 60);\n"
        return [
            Call("write_program", {"source": source}),
            Call("edit_program", {"old": "navy", "new": "tomato"}),
            Call("render"),
        ]


MEDIUM = Code()
