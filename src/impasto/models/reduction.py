"""A provider shrinks large pictures without telling the model, so Impasto does it, and says so."""

import logging
from dataclasses import dataclass

from impasto.core.medium import find_medium
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.imaging import Size
from impasto.imaging.png import encode_png
from impasto.imaging.read import DEFAULT_SIDE, image_size, read_image
from impasto.models.pictures import size_seen
from impasto.models.providers import Endpoint
from impasto.templates import fill

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reduction:
    canvas: Size
    shown: Size
    """Less than the canvas's size only for some older models."""

    def applied_to(self, png: bytes) -> bytes:
        """A zoom has a size of its own, which every provider leaves as it is."""
        if self.shown == self.canvas or image_size(png) != self.canvas:
            return png
        return encode_png(read_image(png, self.shown))

    @property
    def explanation(self) -> str:
        """What the model is told, if anything."""
        if self.shown == self.canvas:
            return ""
        by = self.canvas[0] / self.shown[0]
        return fill(__package__, "reduction.md", shown=self.shown, by=by)


@dataclass
class PictureLimit:
    """The largest pictures that reach one agent's model unchanged."""

    agent: str
    endpoint: Endpoint
    longest_side: int | None = None
    """A harness's own limit, which is above the default size."""
    _has_warned: bool = False

    def reduction_for(self, task: Task) -> Reduction:
        """A canvas above the default size is the user's choice, so it is refused instead."""
        canvas = task.size
        width, height = shown = size_seen(self.endpoint.kind, self.endpoint.model, canvas)
        side = min(max(shown), self.longest_side or max(shown))
        if side == max(canvas) or not find_medium(task.medium).pixel_coordinates:
            return Reduction(canvas, canvas)
        problem = f"{self.agent} would see a {canvas[0]}x{canvas[1]} canvas shrunk"
        if max(canvas) > DEFAULT_SIDE:
            raise InputError(f"{problem}, which shifts its coordinates; use --size {side}.")
        if not self._has_warned:
            self._has_warned = True
            logger.warning(
                f"{problem}, so it is shown {width}x{height} and told the scale. "
                f"--size {side} avoids this."
            )
        return Reduction(canvas, shown)
