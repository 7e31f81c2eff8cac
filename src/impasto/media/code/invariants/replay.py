"""`no-replay`: the rules that tell a painting's tables of data from a snapshot's.

Painting by eye can be more faithful than a small snapshot, so likeness alone cannot tell them
apart. In a painting, coordinates say where things are and colours fill them. In a snapshot, the
layout comes from data that is not coordinates, or from far more of them than an eye would place.
"""

from collections.abc import Iterator

from tree_sitter import Node

from impasto.imaging import Pixels
from impasto.media.code.engine import LIMITS, Render, Violation
from impasto.media.code.invariants import measures
from impasto.media.code.invariants.measures import study
from impasto.media.code.invariants.tables import Table, tables_in
from impasto.media.code.invariants.trial import Scene, Trial

_FOLLOWS = 0.6
_MANY_COLOURS = 200
_MANY_DOTS = 1_000
_MANY_COORDINATES = 3_000
_TOO_MANY_COORDINATES = 12_000


def find_replay(source: str, tree: Node, painted: Render, target: Pixels) -> Violation | None:
    """`painted` is the render of a program that completed."""
    assert painted.pixels is not None
    tables = tables_in(source, tree)
    if not tables:
        return None
    # An altered program may never end. The margin is far beyond what a busy machine would cause.
    patience = min(5 + 5 * painted.cpu_seconds, 2 * LIMITS.cpu_seconds)
    scene = Scene(source, (target.shape[1], target.shape[0]), study(target), patience)
    scene.picture = study(painted.pixels)
    coordinates = 0
    for table in tables:
        trial = _following_trial(scene, table)
        if trial is None:
            continue
        coordinates += len(table) if trial.places_marks else 0
        if evidence := _traced(trial, coordinates) if trial.places_marks else _sampled(trial):
            return _violation(trial, evidence)
        for column in _tone_columns(trial):
            if evidence := _sampled(column):
                return _violation(column, evidence)
    return None


def _following_trial(scene: Scene, table: Table) -> Trial | None:
    """None if the table's effect does not follow the target, even before it is painted over."""
    trial = Trial(scene, table)
    if trial.following < _FOLLOWS and trial.is_hidden and scene.underpainting:
        trial = Trial(scene.underpainting, table)
    return trial if trial.following >= _FOLLOWS else None


def _tone_columns(trial: Trial) -> Iterator[Trial]:
    """The fields that colour each of a list of marks, and follow the target."""
    is_placed = trial.places_marks
    if is_placed and (trial.scene.is_exact or not trial.may_hold_tones):
        return
    for table in trial.table.possible_tones():
        if is_placed or not trial.needs_its_order:
            column = Trial(trial.scene, table)
            if column.following >= _FOLLOWS and (not is_placed or column.only_colours):
                yield column


def _violation(trial: Trial, evidence: str) -> Violation:
    table = f"A table of {len(trial.table):,} {trial.table.kind}s"
    message = f"{table} follows the target (correlation {trial.following:.2f}) {evidence}."
    return Violation("no-replay", message, trial.table.line)


def _sampled(trial: Trial) -> str | None:
    """The evidence against a table that is not coordinates."""
    scene, table = trial.scene, trial.table
    # Other names are the program's variables, or its commands.
    are_tones = table.kind != "name" or (
        trial.flattened.completed and (table.is_unbroken or trial.only_colours)
    )
    if not are_tones or not trial.needs_its_order:
        return None
    if not trial.fills_shapes:
        return "and itself decides where things are, as sampled or encoded pixels do"
    are_many = table.kind == "colour" and len(table) >= _MANY_COLOURS and not table.is_unbroken
    if are_many and not scene.is_exact and measures.colour_error(scene.picture, scene.target) < 0.4:
        return "with colours measured from it, for far more than a few dozen regions"
    return None


def _traced(trial: Trial, coordinates: int) -> str | None:
    """The evidence against a table of coordinates, given how many such there are so far."""
    scene = trial.scene
    if coordinates >= _TOO_MANY_COORDINATES:
        return "with far more points than are placed by eye"
    if scene.is_exact:
        return None
    if trial.table.records >= _MANY_DOTS and trial.following > 0.8 and not trial.needs_its_order:
        return "with separate marks whose density stands for its tone"
    is_fine = measures.fine_agreement(scene.picture, scene.target) > 0.6
    if coordinates >= _MANY_COORDINATES and is_fine:
        return "down to its faint detail, as automatic tracing does"
    return None
