"""Finding what a table does for a picture, by rendering the program with the table altered."""

import json
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from impasto.imaging import Size
from impasto.imaging.picture import white_page
from impasto.media.code.engine import OPERATIONS, Trace, render
from impasto.media.code.invariants import measures
from impasto.media.code.invariants.measures import Field, study
from impasto.media.code.invariants.tables import MIN_ENTRIES, Table

_DETAILED = 12
"""Fewer calls than this, with no image among them, cannot have painted a snapshot."""


class Variant(NamedTuple):
    """What an altered program painted, as far as it got."""

    picture: Field
    completed: bool
    trace: Trace | None


class Scene:
    """A program and its target. `prelude` is run before the program and each of its variants."""

    def __init__(
        self, source: str, size: Size, target: Field, cpu_seconds: float, prelude: str = ""
    ) -> None:
        self.target = target
        self._source, self._size, self._prelude = source, size, prelude
        self._cpu_seconds = cpu_seconds

    def variant(self, source: str, *, trace: bool = False) -> Variant:
        painted = render(
            self._prelude + source, self._size, trace=trace, cpu_seconds=self._cpu_seconds
        )
        pixels = white_page(self._size) if painted.pixels is None else painted.pixels
        return Variant(study(pixels), not painted.violations, painted.trace)

    @cached_property
    def picture(self) -> Field:
        return self.variant(self._source).picture

    @cached_property
    def trace(self) -> Trace | None:
        return self.variant(self._source, trace=True).trace

    @property
    def is_exact(self) -> bool:
        """A target that a program matches exactly was itself made of such shapes."""
        return bool(np.abs(self.picture - self.target).mean() < 1)

    @cached_property
    def underpainting(self) -> "Scene | None":
        """The scene just before a large mark first covers detailed work, if one ever does."""
        if not (trace := self.trace):
            return None
        sides = trace.boxes[:, 2:] - trace.boxes[:, :2]
        is_large = sides.prod(axis=1) > np.prod(self._size) / 4
        is_image = trace.operations >= OPERATIONS.index("drawImage")
        on_page = trace.canvases == 0
        work = np.cumsum(on_page * np.where(is_image, _DETAILED, 1))
        covering = np.flatnonzero((on_page & is_large)[1:] & (work[:-1] >= _DETAILED)) + 1
        if not len(covering):
            return None
        stop = Path(__file__).with_name("stop_painting.js").read_text()
        prelude = f"({stop})({json.dumps(OPERATIONS)}, {covering[0]});\n"
        return Scene(self._source, self._size, self.target, self._cpu_seconds, prelude)


class Trial:
    """Questions about one table. Each costs a render or two, when it is first asked."""

    def __init__(self, scene: Scene, table: Table) -> None:
        self.scene, self.table = scene, table
        self.flattened = scene.variant(table.flattened())
        self._effect = scene.picture - self.flattened.picture
        self.following = measures.following(self._effect, scene.target)

    @property
    def is_hidden(self) -> bool:
        return bool((np.abs(self._effect).max(axis=2) > 1).mean() < 0.05)

    @cached_property
    def places_marks(self) -> bool:
        """Coordinates bear a nudge but not a large offset. Tones bear both, and codes neither."""
        if self.table.kind != "number":
            return False
        # A nudge opens cracks between shapes that touched, which is no loss of the picture.
        nudged = self._nudged.picture
        after_nudge = max(self._kept_by(nudged), self._kept_by(measures.without_cracks(nudged)))
        if after_nudge < 0.7:
            return False
        if self._kept_by(self.scene.variant(self.table.raised()).picture) > 0.75 * after_nudge:
            return False
        if self._paired is None:
            return not self.table.crowds_round_zero
        before, after = (np.nan_to_num(trace.boxes, posinf=0, neginf=0) for trace in self._paired)
        shifts = (after - before)[(after != before).any(axis=1)]
        if len(shifts):
            # A mark that only grows or shrinks about its centre has not moved.
            return bool((np.abs(shifts[:, :2] + shifts[:, 2:]).max(axis=1) > 0.01).mean() > 0.2)
        # No mark moved, so the numbers can only be coordinates of a clip or of a loop over pixels.
        moves_edges = measures.along_edges(nudged - self.scene.picture, self.scene.target) > 0.12
        return moves_edges and not self.table.crowds_round_zero and not self._recolours

    @property
    def may_hold_tones(self) -> bool:
        """Whether its records may give each mark a colour as well as a place."""
        return self._paired is None or self._recolours or len(self._paired[0]) < MIN_ENTRIES

    @property
    def only_colours(self) -> bool:
        """Whether the same marks fall in the same places without it."""
        before, after = (
            self.scene.trace,
            self.scene.variant(self.table.flattened(), trace=True).trace,
        )
        return bool(before and after and np.array_equal(before.boxes, after.boxes, equal_nan=True))

    @property
    def needs_its_order(self) -> bool:
        """False for a mixed palette, a table for noise, or a list of like marks."""
        lost = self.scene.picture - self._shuffled
        return measures.share(lost, self._effect, self.scene.target) > 0.35

    @property
    def fills_shapes(self) -> bool:
        """Whether the target's outlines are still there, in other colours, after a shuffle."""
        before, after = (
            measures.along_edges(effect, self.scene.target)
            for effect in (self._effect, self._shuffled - self.flattened.picture)
        )
        return bool(after > np.clip(0.45 * before, 0.13, 0.25))

    @cached_property
    def _shuffled(self) -> Field:
        return self.scene.variant(self.table.shuffled()).picture

    @cached_property
    def _nudged(self) -> Variant:
        return self.scene.variant(self.table.nudged(), trace=True)

    @cached_property
    def _paired(self) -> tuple[Trace, Trace] | None:
        """The marks before and after a nudge, unless it changed their number."""
        before, after = self.scene.trace, self._nudged.trace
        return (before, after) if before and after and len(before) == len(after) else None

    @property
    def _recolours(self) -> bool:
        assert self._paired
        before, after = (trace.colours for trace in self._paired)
        return bool((np.abs(after - before) > 0).any(axis=1).sum() >= MIN_ENTRIES / 2)

    def _kept_by(self, picture: Field) -> float:
        return measures.sameness(picture - self.flattened.picture, self._effect)
