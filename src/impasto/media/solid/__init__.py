"""Solid: an object in three dimensions, built from shapes and seen only in renders."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, cast

from impasto.core.action import Action, Call
from impasto.core.canvas import Canvas, Drawing
from impasto.core.common_actions import Stop, UpdateNotes, ViewCanvas, ViewTarget
from impasto.core.medium import Medium
from impasto.core.options import Options
from impasto.core.task import Task
from impasto.core.views import View, is_of_target
from impasto.errors import InputError
from impasto.imaging import Pixels, Size
from impasto.media.solid import actions as a
from impasto.media.solid.camera import Camera, view_name
from impasto.media.solid.score import SolidScorer
from impasto.media.solid.tasks import DEFAULT_SIDE, FINAL_FILE, TARGET_FILE, target_of
from impasto.templates import fill

_OTHER_CAMERAS = Camera(azimuth=205, elevation=30), Camera(azimuth=300, elevation=-25)


class SolidOptions(Options):
    grid: Literal[False] = False
    """The renders have their own axes."""
    up: a.Axis | None = None
    """The axis that points up in a mesh file: y in a GLB and z in the others, by default."""


class Solid(Medium):
    version = 1
    default_budget = 150
    default_side = DEFAULT_SIDE
    bytes_per_pixel = 160
    pixel_coordinates = False
    training_suite = "solids"
    panel = "impasto.media.solid.viewer"
    options = SolidOptions
    scorer = SolidScorer
    baseline = f"{__name__}.baseline"
    target_suffixes = (".glb", ".stl", ".obj", ".ply")
    refused_suffixes = (".gltf", ".fbx", ".3mf", ".dae", ".off", ".usdz", ".blend", ".step", ".stp")

    @property
    def work_file(self) -> str:
        return FINAL_FILE

    def actions(self, task: Task) -> Sequence[type[Action]]:
        look = a.Look if task.target and task.target_shown else a.LookAtModel
        return [*a.SHAPES, *a.EDITS, a.UndoChange, look, ViewTarget, ViewCanvas, UpdateNotes, Stop]

    def instructions(self, task: Task) -> str:
        return fill(__package__, "instructions.md", task=task, limits=a)

    def canvas(self, task: Task) -> Canvas:
        from impasto.media.solid.canvas import SolidCanvas

        return SolidCanvas(task)

    def target_from(
        self, path: Path | bytes, size: int | Size | None, options: Options
    ) -> dict[str, Any]:
        from impasto.media.solid.users_meshes import mesh_target

        return mesh_target(path, size, cast(SolidOptions, options).up)

    def read_drawing(self, path: Path | bytes, target: Path | bytes, options: Options) -> Drawing:
        from impasto.media.solid.users_meshes import mesh_drawing

        return mesh_drawing(path, target, cast(SolidOptions, options).up)

    def check_task(self, task: Task) -> None:
        if task.target and TARGET_FILE not in task.files:
            raise InputError(
                f"The target of {task.id!r} is a picture, but a solid needs a mesh or a --prompt."
            )

    def views(self, task: Task) -> tuple[View, ...]:
        return tuple(
            view
            for subject in super().views(task)
            for view in (subject, *(view_name(subject, camera) for camera in _OTHER_CAMERAS))
        )

    def render_view(self, view: View, task: Task, canvas: Canvas) -> Pixels:
        from impasto.media.solid.canvas import SolidCanvas
        from impasto.media.solid.render import render

        assert isinstance(canvas, SolidCanvas)
        if not is_of_target(view):
            return render(canvas.meshes, Camera.of(view), task.size, "Your model")
        if target := target_of(task):
            return render([target], Camera.of(view), task.size, "Target")
        # The mesh is withheld until the episode ends.
        return super().render_view("target", task, canvas)

    def examples(self) -> Sequence[Call]:
        leg = {"start": [-25, -15, -40], "end": [-22, -12, 0], "radius": 3, "name": "legs"}
        vase = {"profile": [[0, 0], [8, 0], [12, 12], [4, 28], [0, 28]], "center": [0, 0, 4]}
        return [
            Call("add_box", {"center": [0, 0, 2], "size": [70, 44, 4], "color": "peru"}),
            Call("add_cylinder", leg),
            Call("mirror_part", {"name": "legs", "axis": "x"}),
            Call("repeat_part", {"name": "legs", "count": 1, "angle": 180}),
            Call("add_revolution", vase | {"color": "teal", "name": "vase"}),
            Call("move_part", {"name": "vase", "offset": [-14, 0, 0]}),
            Call("add_sphere", {"center": [30, -20, 2], "radius": 9, "cut": True}),
            Call("undo"),
            Call("add_torus", {"center": [18, 0, 6], "radius": 8, "tube_radius": 2}),
            Call("add_cone", {"start": [18, 0, 4], "end": [18, 0, 24], "radius": 5}),
            Call("add_tube", {"points": [[-14, 0, 30], [-10, 0, 42], [0, 0, 48]], "radius": 1}),
            Call("add_extrusion", {"outline": [[0, 0], [9, 0], [0, 9]], "start": 4, "end": 8}),
            Call("remove_part", {"name": "cone 1"}),
            Call("look", {"azimuth": 90, "elevation": 0, "zoom": 2}),
        ]

    def oracle(self, task: Task, *, noisy: bool = False) -> Iterable[Call]:
        if noisy or not task.key.parts:
            raise InputError(
                f"{'oracle:noisy' if noisy else 'The oracle'} cannot build {task.id!r}."
            )
        return [Call(call["tool"], call["args"]) for call in task.key.strokes_to_draw()]


MEDIUM = Solid()
