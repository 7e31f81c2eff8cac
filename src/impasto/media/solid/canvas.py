"""The solid canvas: a model, rendered only when somebody looks."""

from collections.abc import Sequence
from functools import partial

from impasto.core.action import Action, RefusalError
from impasto.core.canvas import Canvas, Outcome
from impasto.core.task import Task
from impasto.imaging import Pixels
from impasto.media.solid.actions import AddShape, CopyPart, Look, PartAction, RemovePart
from impasto.media.solid.camera import Camera, view_name
from impasto.media.solid.glb import to_glb
from impasto.media.solid.mesh import Mesh, joined
from impasto.media.solid.model import Model, PlacedShape
from impasto.media.solid.shapes import bounds_of, require_in_reach
from impasto.media.solid.tasks import FINAL_FILE, portrait_of, start_of

_MAX_PARTS_LISTED = 200


class SolidCanvas(Canvas):
    def __init__(self, task: Task) -> None:
        self._size = task.size
        self._given = [start] if (start := start_of(task)) else []
        self._model = Model()
        self._pixels: Pixels | None = None

    @property
    def meshes(self) -> list[Mesh]:
        return [*self._given, *self._model.meshes]

    def apply(self, action: Action) -> Outcome:
        if isinstance(action, Look):
            return _look(action)
        before, after = self._model, self._model.after(action)
        if isinstance(action, AddShape) and action.cut and not _has_lost_volume(before, after):
            raise RefusalError("The cut does not touch anything that you have added.")
        self._become(after)
        return Outcome(_report(action, after), changed=True, undo=partial(self._become, before))

    def pixels(self) -> Pixels:
        if self._pixels is None:
            self._pixels = portrait_of(self.meshes, self._size)
        return self._pixels

    def state(self) -> str:
        names = self._model.names[-_MAX_PARTS_LISTED:]
        lines = [f"{name}: {_extent(self._model.part(name))}" for name in names]
        return "\n".join(["Your parts:", *lines]) if lines else "You have added no parts yet."

    def files(self) -> dict[str, bytes]:
        return {FINAL_FILE: to_glb(joined(self.meshes))}

    def _become(self, model: Model) -> None:
        self._model, self._pixels = model, None


def _look(look: Look) -> Outcome:
    require_in_reach(look.center)
    camera = Camera(look.azimuth % 360, look.elevation, look.zoom, look.center, look.axes)
    subjects = ("target", "canvas") if look.picture == "both" else (look.picture,)
    words = " and then ".join("the target" if s == "target" else "your model" for s in subjects)
    return Outcome(f"This is {words}.", show=tuple(view_name(s, camera) for s in subjects))


def _has_lost_volume(before: Model, after: Model) -> bool:
    changed = ((before.pieces[s], new) for s, new in after.pieces.items())
    return any(
        new is not old and old.solid.volume() - new.solid.volume() > 1e-9 for old, new in changed
    )


def _report(action: Action, model: Model) -> str:
    if isinstance(action, RemovePart):
        return f"Removed `{action.name}`."
    is_in_place = isinstance(action, PartAction) and not isinstance(action, CopyPart)
    name = action.name if isinstance(action, PartAction) and is_in_place else model.shapes[-1].name
    return f"The part `{name}` now spans {_extent(model.part(name))}."


def _extent(part: Sequence[PlacedShape]) -> str:
    shapes = [shape for shape in part if not shape.cut] or part
    low, high = bounds_of([shape.solid for shape in shapes]).round(1) + 0.0
    spans = ", ".join(f"{axis} {a:g} to {b:g}" for axis, a, b in zip("xyz", low, high, strict=True))
    return f"{spans} (a cut)" if shapes[0].cut else spans
