"""A model: shapes in the order in which they were added or cut.

Added shapes are never merged. The depth buffer and the score both see only the outer surface, and
so a call costs the same however much has been built.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from manifold3d import Manifold, ManifoldError, OpType

from impasto.core.action import Action, Call, RefusalError
from impasto.core.values import Rgb
from impasto.errors import suggest
from impasto.media.solid import actions as a
from impasto.media.solid.actions import MAX_SHAPES, MAX_TRIANGLES, Vector
from impasto.media.solid.mesh import Mesh, joined
from impasto.media.solid.shapes import Floats, centre_of, require_in_reach, solids_of, turned

MAX_TRIANGLES_CUT = 1_500_000
"""Summed over all the cutting that one call needs, which holds it to a few seconds."""
_CUTS_AT_ONCE = 8
_TOOLS = {action.tool: action for action in (*a.SHAPES, *a.EDITS)}


@dataclass(frozen=True, eq=False)
class PlacedShape:
    name: str
    solid: Manifold
    colour: Rgb
    cut: bool

    @cached_property
    def box(self) -> Floats:
        return np.array(self.solid.bounding_box())


@dataclass(frozen=True, eq=False)
class CutShape:
    """What is left of an added shape after the later cuts that reach it."""

    shape: PlacedShape
    cuts: tuple[PlacedShape, ...]
    solid: Manifold

    @cached_property
    def triangles(self) -> int:
        return int(self.solid.num_tri())

    @cached_property
    def mesh(self) -> Mesh:
        made = self.solid.to_mesh64()
        return Mesh(
            np.array(made.vert_properties, np.float32).reshape(-1, 3),
            np.array(made.tri_verts, np.int32).reshape(-1, 3),
            np.full((self.triangles, 3), self.shape.colour, np.uint8),
            np.zeros(self.triangles, np.int32),
            (self.shape.name,),
        )


@dataclass(frozen=True)
class Model:
    shapes: tuple[PlacedShape, ...] = ()
    pieces: Mapping[PlacedShape, CutShape] = field(default_factory=dict)

    @property
    def meshes(self) -> list[Mesh]:
        return [piece.mesh for piece in self.pieces.values() if piece.triangles]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(shape.name for shape in self.shapes))

    def part(self, name: str) -> list[PlacedShape]:
        if not self.shapes:
            raise RefusalError("The model has no parts yet.")
        if not (shapes := [shape for shape in self.shapes if shape.name == name]):
            raise RefusalError(
                f"There is no part called {name!r}; {suggest(name, self.names)[:300]}"
            )
        return shapes

    def after(self, action: Action) -> "Model":
        """The model as a call leaves it. This one does not change."""
        try:
            shapes = self._shapes_after(action)
            return Model(shapes, self._pieces_of(shapes))
        except ManifoldError:
            raise RefusalError("The shapes are too thin or too tangled to be cut.") from None

    def _shapes_after(self, action: Action) -> tuple[PlacedShape, ...]:
        if isinstance(action, a.AddShape):
            name = action.name or self._unused_name(action.tool.removeprefix("add_"))
            return self._with(
                [PlacedShape(name, s, action.color, action.cut) for s in solids_of(action)]
            )
        assert isinstance(action, a.PartAction)
        part = self.part(action.name)
        solids = [shape.solid for shape in part]
        match action:
            case a.MovePart(rotation=rotation, offset=offset):
                if not any((*rotation, *offset)):
                    raise RefusalError("Give an `offset` or a `rotation`.")
                solids = turned(solids, rotation, action.pivot or centre_of(solids))
                moved = {
                    shape: replace(shape, solid=solid.translate(offset))
                    for shape, solid in zip(part, solids, strict=True)
                }
                require_in_reach([shape.box for shape in moved.values()])
                return tuple(moved.get(shape, shape) for shape in self.shapes)
            case a.MirrorPart(axis=axis, at=at):
                copies = [
                    [s.mirror(_along(axis, 1)).translate(_along(axis, 2 * at)) for s in solids]
                ]
            case a.RepeatPart(angle=angle, offset=(x, y, z)):
                if not any((angle, x, y, z)):
                    raise RefusalError("Give an `offset` or an `angle`, or the copies coincide.")
                self._require_room(action.count * len(part))
                copies = [
                    [
                        solid.translate((n * x, n * y, n * z))
                        for solid in turned(solids, _along(action.axis, n * angle), action.pivot)
                    ]
                    for n in range(1, action.count + 1)
                ]
            case _:
                return tuple(shape for shape in self.shapes if shape.name != action.name)
        name = action.new_name or action.name
        pairs = (pair for copy in copies for pair in zip(part, copy, strict=True))
        return self._with(
            [PlacedShape(name, solid, action.color or s.colour, s.cut) for s, solid in pairs]
        )

    def _with(self, added: Sequence[PlacedShape]) -> tuple[PlacedShape, ...]:
        self._require_room(len(added))
        require_in_reach([shape.box for shape in added])
        return (*self.shapes, *added)

    def _require_room(self, added: int) -> None:
        if len(self.shapes) + added > MAX_SHAPES:
            raise RefusalError(f"The model would have more than {MAX_SHAPES:,} shapes.")

    def _unused_name(self, kind: str) -> str:
        used = set(self.names)
        return next(name for number in count(1) if (name := f"{kind} {number}") not in used)

    def _pieces_of(self, shapes: Sequence[PlacedShape]) -> dict[PlacedShape, CutShape]:
        """A piece that this model has already is cut only by what is new to it."""
        pieces, triangles, work = {}, 0, 0
        for shape, cuts in _cuts_reaching(shapes).items():
            piece = self.pieces.get(shape)
            if piece is None or piece.cuts != cuts[: len(piece.cuts)]:
                piece = CutShape(shape, (), shape.solid)
            while batch := cuts[len(piece.cuts) :][:_CUTS_AT_ONCE]:
                solids = [piece.solid, *(cut.solid for cut in batch)]
                if (work := work + sum(s.num_tri() for s in solids)) > MAX_TRIANGLES_CUT:
                    raise RefusalError("That is too much cutting for one call; use fewer cuts.")
                piece = CutShape(
                    shape, piece.cuts + batch, Manifold.batch_boolean(solids, OpType.Subtract)
                )
                _require_triangles(triangles + piece.triangles)
            _require_triangles(triangles := triangles + piece.triangles)
            pieces[shape] = piece
        return pieces


def build(calls: Iterable[Call | Mapping[str, Any]]) -> Mesh:
    """The mesh that some calls give. Each is a `Call`, or `{"tool": ..., "args": ...}`."""
    model = Model()
    for call in calls:
        tool, args = call if isinstance(call, Call) else (call["tool"], call["args"])
        model = model.after(_TOOLS[tool].parse(args))
    return joined(model.meshes)


def _cuts_reaching(shapes: Sequence[PlacedShape]) -> dict[PlacedShape, tuple[PlacedShape, ...]]:
    """For each added shape, the later cuts whose boxes meet its own."""
    reaching: dict[PlacedShape, tuple[PlacedShape, ...]] = {
        shape: () for shape in shapes if not shape.cut
    }
    is_cut = np.array([shape.cut for shape in shapes], bool)
    added, cuts = np.flatnonzero(~is_cut), np.flatnonzero(is_cut)
    if len(cuts) and len(added):
        boxes = np.array([shape.box for shape in shapes])
        own, other = boxes[added, None], boxes[None, cuts]
        meets = ((own[..., :3] < other[..., 3:]) & (other[..., :3] < own[..., 3:])).all(axis=2)
        meets &= added[:, None] < cuts
        for row in np.flatnonzero(meets.any(axis=1)):
            reaching[shapes[added[row]]] = tuple(shapes[index] for index in cuts[meets[row]])
    return reaching


def _require_triangles(triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise RefusalError(f"The model would have more than {MAX_TRIANGLES:,} triangles.")


def _along(axis: str, length: float) -> Vector:
    return length * (axis == "x"), length * (axis == "y"), length * (axis == "z")
