"""`no-replay`: what each large table of data does for the picture, found by altering it.

Painting by eye can be more faithful than a small snapshot, so likeness alone cannot tell them
apart. In a painting, coordinates say where things are and colours fill them. In a snapshot, the
layout comes from data that is not coordinates, or from far more of them than an eye would place.
"""

from functools import cached_property

import numpy as np
from tree_sitter import Node

from impasto.imaging import Pixels
from impasto.imaging.picture import white_page
from impasto.media.code.engine import LIMITS, Render, Trace, Violation, render
from impasto.media.code.invariants import measures
from impasto.media.code.invariants.measures import Field, study
from impasto.media.code.invariants.tables import MIN_ENTRIES, Table, tables_in

FOLLOWS = 0.6
MANY_COLOURS = 200
MANY_DOTS = 2_000
MANY_COORDINATES = 3_000
TOO_MANY_COORDINATES = 12_000


def find_replay(source: str, tree: Node, painted: Render, target: Pixels) -> Violation | None:
    waiting = tables_in(source, tree)
    scene = _Scene(source, painted, target)
    coordinates = 0
    while waiting:
        trial = _Trial(scene, waiting.pop(0))
        if trial.following < FOLLOWS:
            continue
        if trial.places_marks:
            coordinates += len(trial.table)
        if not trial.places_marks or trial.may_hold_tones:
            waiting += trial.table.possible_tones()
        if evidence := _traced(trial, coordinates) if trial.places_marks else _sampled(trial):
            what = f"A table of {len(trial.table):,} {trial.table.kind}s"
            message = f"{what} follows the target (correlation {trial.following:.2f}) {evidence}."
            return Violation("no-replay", message, trial.table.line)
    return None


def _sampled(trial: "_Trial") -> str | None:
    """The evidence against a table that is not coordinates."""
    scene, table = trial.scene, trial.table
    if (table.kind == "name" and not trial.flattened.completed) or not trial.needs_its_order:
        return None
    if not trial.fills_shapes:
        return "and itself decides where things are, as sampled or encoded pixels do"
    is_measured = measures.colour_error(scene.picture, scene.target) < 0.4 and not scene.is_exact
    if table.kind == "colour" and len(table) >= MANY_COLOURS and is_measured:
        return "with colours measured from it, for far more than a few dozen regions"
    return None


def _traced(trial: "_Trial", coordinates: int) -> str | None:
    """The evidence against a table of coordinates, given how many such there are so far."""
    scene = trial.scene
    if coordinates >= TOO_MANY_COORDINATES:
        return "with far more points than are placed by eye"
    if scene.is_exact:
        return None
    if len(trial.table) >= MANY_DOTS and trial.following > 0.8 and not trial.needs_its_order:
        return "with separate marks whose density stands for its tone"
    if (
        coordinates >= MANY_COORDINATES
        and measures.fine_agreement(scene.picture, scene.target) > 0.55
    ):
        return "down to its faint detail, as automatic tracing does"
    return None


class _Variant:
    """The picture of an altered program, as far as it got."""

    def __init__(self, scene: "_Scene", source: str, *, trace: bool = False) -> None:
        painted = render(source, scene.size, trace=trace, cpu_seconds=scene.patience)
        self.completed = painted.pixels is not None and not painted.violations
        self.trace = painted.trace
        self.picture = study(white_page(scene.size) if painted.pixels is None else painted.pixels)


class _Scene:
    def __init__(self, source: str, painted: Render, target: Pixels) -> None:
        assert painted.pixels is not None
        self.source = source
        self.size = target.shape[1], target.shape[0]
        self.picture, self.target = study(painted.pixels), study(target)
        # An altered program may never end. The margin is far beyond any that load could cause.
        self.patience = min(5 + 5 * painted.cpu_seconds, 2 * LIMITS.cpu_seconds)

    @cached_property
    def is_exact(self) -> bool:
        """A target that a program matches exactly was itself made of such shapes."""
        return bool(np.abs(self.picture - self.target).mean() < 1)

    @cached_property
    def trace(self) -> Trace | None:
        return _Variant(self, self.source, trace=True).trace


class _Trial:
    """Questions about one table. Each costs a render or two, when it is first asked."""

    def __init__(self, scene: _Scene, table: Table) -> None:
        self.scene, self.table = scene, table
        self.flattened = _Variant(scene, table.flattened())
        self._effect = scene.picture - self.flattened.picture
        self.following = measures.following(self._effect, scene.target)

    @cached_property
    def places_marks(self) -> bool:
        """Coordinates bear a nudge but not a large offset. Tones bear both, and codes neither."""
        if self.table.kind != "number":
            return False
        after_nudge = self._kept_by(self._nudged)
        if after_nudge < 0.65:
            return False
        if self._kept_by(_Variant(self.scene, self.table.raised())) > 0.75 * after_nudge:
            return False
        if self._paired is None:
            return True
        before, after = (trace.boxes for trace in self._paired)
        if not np.array_equal(before, after, equal_nan=True):
            moves = (after - before)[:, :2] + (after - before)[:, 2:]
            return bool((np.abs(moves) > 0.01).any())
        # No mark moved, so the numbers can only be coordinates of a clip or of a loop over pixels.
        disturbance = self._nudged.picture - self.scene.picture
        return not self._recolours and measures.along_edges(disturbance, self.scene.target) > 0.12

    @property
    def may_hold_tones(self) -> bool:
        """Whether its records may give each mark a colour as well as a place."""
        return self._paired is None or self._recolours or len(self._paired[0]) < MIN_ENTRIES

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
        return after > np.clip(0.45 * before, 0.13, 0.3)

    @cached_property
    def _shuffled(self) -> Field:
        return _Variant(self.scene, self.table.shuffled()).picture

    @cached_property
    def _nudged(self) -> _Variant:
        return _Variant(self.scene, self.table.nudged(), trace=True)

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

    def _kept_by(self, variant: _Variant) -> float:
        return measures.sameness(variant.picture - self.flattened.picture, self._effect)
