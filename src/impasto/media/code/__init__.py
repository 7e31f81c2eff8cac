"""Code: one JavaScript canvas program that paints the picture."""

from collections.abc import Sequence
from typing import cast

from impasto.core.action import Action, Call
from impasto.core.canvas import Canvas
from impasto.core.common_actions import Stop, ViewTarget
from impasto.core.medium import SourceFile
from impasto.core.options import Options
from impasto.core.source_actions import EditProgram, RenderProgram, WriteProgram
from impasto.core.task import Task
from impasto.editability.medium import EditableMedium, EditableSource
from impasto.imaging import Size
from impasto.media.code.engine.limits import LIMITS
from impasto.templates import fill


class CodeOptions(Options):
    one_shot: bool = False
    """Take the program from a single reply, with no tools and no preview."""


class Code(EditableMedium):
    version = 1
    rules_version = 2
    default_budget = 20
    options = CodeOptions
    source = SourceFile("painting.js", "javascript", LIMITS.source_bytes)
    baseline = f"{__name__}.baseline"

    def actions(self, task: Task) -> Sequence[type[Action]]:
        if self.is_one_shot(task):
            return [WriteProgram, ViewTarget, Stop]
        return [WriteProgram, EditProgram, RenderProgram, ViewTarget, Stop]

    def instructions(self, task: Task) -> str:
        return fill(
            __package__,
            "instructions.md",
            task=task,
            one_shot=self.is_one_shot(task),
            limits=LIMITS,
        )

    def canvas(self, task: Task) -> Canvas:
        from impasto.media.code.canvas import CodeCanvas

        return CodeCanvas(task)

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

    def is_one_shot(self, task: Task) -> bool:
        return cast(CodeOptions, task.settings).one_shot


MEDIUM = Code()
