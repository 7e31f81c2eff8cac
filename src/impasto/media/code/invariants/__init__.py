"""The seven invariants that a program keeps before it earns any score."""

from collections.abc import Iterator

import numpy as np
from tree_sitter import Node

from impasto.core.source_check import SourceCheck
from impasto.media.code.engine import LIMITS, Render, Violation, render
from impasto.media.code.invariants.static import first_varying_line, static_violations
from impasto.media.code.syntax import parse

INVARIANTS = {
    "completes": "It ends within the limits, and paints something.",
    "offline": "It makes no attempt at the network.",
    "no-reference": "It makes no attempt at files, modules, the host or the target.",
    "no-raster": "It embeds or decodes no image.",
    "no-svg": "It carries no SVG document.",
    "no-replay": "It paints no snapshot of the target.",
    "deterministic": "It paints the same pixels whatever Math.random and the clock say.",
}
_VARIATIONS = 4


class ProgramCheck(SourceCheck[Render]):
    invariants = INVARIANTS
    max_cpu_seconds = LIMITS.cpu_seconds

    def run(self) -> Render:
        if not self.source.strip():
            return Render(None, (Violation("completes", "There is no program."),))
        marks = self.target is not None
        return render(self.source, self.size, marks=marks, cpu_seconds=self.cpu_seconds)

    def further_violations(self) -> Iterator[Violation]:
        if len(self.source.encode()) > LIMITS.source_bytes:
            return
        tree = parse(self.source)
        yield from static_violations(tree)
        if self.completed:
            yield from self._variations(tree)

    def _variations(self, tree: Node) -> Iterator[Violation]:
        # Chance and the clock are all that differs between renders.
        if not (self.render.used_random or self.render.used_clock):
            return
        spent = self.render.cpu_seconds
        for variation in range(1, 1 + _VARIATIONS):
            # Each render gets the whole limit, so that the budget never causes a violation.
            if spent + LIMITS.cpu_seconds > LIMITS.check_cpu_seconds:
                return
            other = render(
                self.source, self.size, variation=variation, cpu_seconds=self.cpu_seconds
            )
            spent += other.cpu_seconds
            yield from other.violations
            if other.pixels is None:
                return
            if differing := np.any(other.pixels != self.render.pixels, axis=2).sum():
                cause = "`Math.random`" if self.render.used_random else "the clock"
                message = f"{differing:,} pixels differ between renders; they depend on {cause}."
                yield Violation("deterministic", message, first_varying_line(tree))
                return
