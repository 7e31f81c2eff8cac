"""The base of a medium whose canvas is one source text, which the agent writes and edits."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from impasto.core.action import Action
from impasto.core.canvas import Canvas
from impasto.core.common_actions import Stop, ViewTarget
from impasto.core.medium import Medium, SourceFile, find_medium
from impasto.core.options import Options
from impasto.core.plugins import MEDIA
from impasto.core.source_actions import EditProgram, RenderProgram, WriteProgram
from impasto.core.source_canvas import SourceCanvas
from impasto.core.source_check import SourceCheck
from impasto.core.source_render import SourceRender, clean_source
from impasto.core.task import Task
from impasto.core.views import View
from impasto.core.zoom import Zoom, render_with_zoom
from impasto.imaging import Pixels, Size
from impasto.imaging.picture import Picture


class SourceOptions(Options):
    one_shot: bool = False
    """Take the program from a single reply, with no tools and no preview."""


class SourceMedium(Medium):
    default_budget = 20
    options = SourceOptions
    source: SourceFile
    noun = "program"
    """What the agent's replies call the source."""
    tools: tuple[type[WriteProgram], type[EditProgram], type[RenderProgram]] = (
        WriteProgram,
        EditProgram,
        RenderProgram,
    )
    """A medium subclasses these to describe them in its own words."""

    @abstractmethod
    def check(self, source: str, size: Size, target: Picture | None) -> SourceCheck[SourceRender]:
        """`source` has been through `clean`. Nothing is rendered yet."""

    def clean(self, text: str) -> str:
        """The source itself, out of text as people and models hand it over."""
        return clean_source(text)

    def actions(self, task: Task) -> Sequence[type[Action]]:
        if self.is_one_shot(task):
            return [self.tools[0], ViewTarget, Stop]
        return [*self.tools, ViewTarget, Zoom, Stop]

    def render_view(self, view: View, task: Task, canvas: Canvas) -> Pixels:
        return render_with_zoom(view, task, canvas)

    def canvas(self, task: Task) -> Canvas:
        return SourceCanvas(task, self.source, self.noun, self.clean, self.check)

    def is_one_shot(self, task: Task) -> bool:
        return cast(SourceOptions, task.settings).one_shot


def medium_of_source(path: Path) -> SourceMedium:
    """The medium whose source file has this suffix, or else the first by name."""
    media = [each for each in map(find_medium, MEDIA.names()) if isinstance(each, SourceMedium)]
    suffix = path.suffix.lower()
    return next((each for each in media if Path(each.source.file).suffix == suffix), media[0])
