"""The seven invariants that a program keeps before it earns any score."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from tree_sitter import Node

from impasto.imaging import Size
from impasto.imaging.picture import Picture
from impasto.imaging.png import encode_png
from impasto.media.code.engine import LIMITS, Render, Violation, render
from impasto.media.code.invariants.static import first_varying_line, static_violations
from impasto.media.code.syntax import parse
from impasto.snapshots.evidence import evidence_picture
from impasto.snapshots.search import Snapshot, find_snapshot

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


class ProgramCheck:
    """A program's picture and violations, each worked out when first asked for.

    A fault of the engine raises `EngineError`, and is never a pass.
    """

    def __init__(self, source: str, size: Size, target: Picture | None) -> None:
        self.source = source
        self._size = size
        self._target = target

    @cached_property
    def render(self) -> Render:
        if not self.source.strip():
            return Render(None, (Violation("completes", "There is no program."),))
        return render(self.source, self._size, marks=self._target is not None)

    @cached_property
    def violations(self) -> list[Violation]:
        """The first of each invariant. A forbidden act comes before the crash that it caused."""
        first: dict[str, Violation] = {}
        for violation in self._find():
            first.setdefault(violation.invariant, violation)
        return sorted(first.values(), key=lambda violation: violation.invariant == "completes")

    def states(self) -> list[dict[str, Any]]:
        """All seven, each `passed`, `failed`, or `unchecked` because the program did not end."""
        broken = {violation.invariant: violation for violation in self.violations}
        otherwise = "unchecked" if "completes" in broken else "passed"
        states = []
        for name, rule in INVARIANTS.items():
            violation = broken.get(name)
            states.append(
                {
                    "invariant": name,
                    "rule": rule,
                    "state": "failed" if violation else otherwise,
                    "message": violation and violation.message,
                    "line": violation and violation.line,
                }
            )
        return states

    @cached_property
    def evidence(self) -> bytes | None:
        """A PNG of the snapshot that was found, beside the target."""
        if not (self._snapshot and self._target):
            return None
        return encode_png(evidence_picture(self._snapshot, self._target.pixels))

    @property
    def _completed(self) -> bool:
        return all(violation.invariant != "completes" for violation in self.render.violations)

    @cached_property
    def _snapshot(self) -> Snapshot | None:
        if self._target is None or self.render.pixels is None or not self._completed:
            return None
        surfaces, picture = self.render.surfaces, self.render.pixels
        return find_snapshot(surfaces, picture, self._target.pixels, self.source)

    def _find(self) -> Iterator[Violation]:
        yield from self.render.violations
        if len(self.source.encode()) > LIMITS.source_bytes:
            return
        tree = parse(self.source)
        yield from static_violations(tree)
        if not self._completed:
            return
        yield from self._variations(tree)
        if self._snapshot:
            yield Violation("no-replay", str(self._snapshot))

    def _variations(self, tree: Node) -> Iterator[Violation]:
        # Chance and the clock are all that differs between renders.
        if not (self.render.used_random or self.render.used_clock):
            return
        spent = self.render.cpu_seconds
        for variation in range(1, 1 + _VARIATIONS):
            # Each render gets the whole limit, so that the budget never causes a violation.
            if spent + LIMITS.cpu_seconds > LIMITS.check_cpu_seconds:
                return
            other = render(self.source, self._size, variation=variation)
            spent += other.cpu_seconds
            yield from other.violations
            if other.pixels is None:
                return
            if differing := np.any(other.pixels != self.render.pixels, axis=2).sum():
                cause = "`Math.random`" if self.render.used_random else "the clock"
                message = f"{differing:,} pixels differ between renders; they depend on {cause}."
                yield Violation("deterministic", message, first_varying_line(tree))
                return


def describe(violation: Violation) -> str:
    """One sentence that names the invariant, the line and the evidence."""
    where = f" at line {violation.line}" if violation.line else ""
    return f"It breaks `{violation.invariant}`{where}: {violation.message.rstrip('.')}."
