"""Code: one JavaScript canvas program that paints the picture."""

from collections.abc import Callable, Sequence
from typing import cast

from impasto.core.action import Action, Call
from impasto.core.common_actions import Stop, ViewTarget
from impasto.core.medium import Canvas, Medium, Options
from impasto.core.task import Task
from impasto.media.code.actions import EditProgram, RenderProgram, WriteProgram
from impasto.media.code.one_shot import read_reply
from impasto.templates import fill


class CodeOptions(Options):
    one_shot: bool = False
    """Take the program from a single reply, with no tools and no preview."""


class Code(Medium):
    version = 1
    default_budget = 20
    options = CodeOptions

    def actions(self, task: Task) -> Sequence[type[Action]]:
        if _is_one_shot(task):
            return [WriteProgram, ViewTarget, Stop]
        return [WriteProgram, EditProgram, RenderProgram, ViewTarget, Stop]

    def instructions(self, task: Task) -> str:
        from impasto.media.code.engine import LIMITS

        return fill(
            __package__, "instructions.md", task=task, one_shot=_is_one_shot(task), limits=LIMITS
        )

    def canvas(self, task: Task) -> Canvas:
        from impasto.media.code.canvas import CodeCanvas

        return CodeCanvas(task)

    def examples(self) -> Sequence[Call]:
        source = "ctx.fillStyle = 'navy';\nctx.fillRect(20, 30, 80, 60);\n"
        return [
            Call("write_program", {"source": source}),
            Call("edit_program", {"old": "navy", "new": "tomato"}),
            Call("render"),
        ]

    def text_reader(self, task: Task) -> Callable[[str], Sequence[Call]] | None:
        return read_reply if _is_one_shot(task) else None


def _is_one_shot(task: Task) -> bool:
    return cast(CodeOptions, task.settings).one_shot


MEDIUM = Code()
