"""The six invariants that a document keeps before it earns any score."""

from dataclasses import replace

from impasto.core import interruption
from impasto.core.source_check import SourceCheck
from impasto.core.source_render import SourceRender, Violation
from impasto.imaging.svg.limits import DRAWING_LIMITS, SvgError
from impasto.imaging.svg.pool import in_worker
from impasto.media.svg.rendering import render_document

INVARIANTS = {
    "completes": "It is well-formed, is drawn within the limits, and shows something.",
    "offline": "It loads nothing from the network.",
    "no-reference": "It names no file.",
    "no-raster": "It embeds no image.",
    "no-script": "It holds no script and no HTML.",
    "no-replay": "It draws no snapshot of the target.",
}


class DocumentCheck(SourceCheck[SourceRender]):
    invariants = INVARIANTS
    max_cpu_seconds = DRAWING_LIMITS.cpu_seconds

    def run(self) -> SourceRender:
        if not self.source.strip():
            return SourceRender(None, (Violation("completes", "There is no document."),))
        limits = replace(DRAWING_LIMITS, cpu_seconds=self.cpu_seconds)
        job = self.source, self.size, self.target is not None
        try:
            return in_worker(render_document, *job, limits=limits, poll=interruption.check)
        except SvgError as error:
            return SourceRender(None, (Violation("completes", str(error), error.line),))
