"""Tasks whose target is a mesh. Their pictures are renders of it."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from impasto.core.answer_key import AnswerKey, Part
from impasto.core.canvas import Drawing
from impasto.core.task import Task
from impasto.core.task_file import TaskFile
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.imaging import Pixels, Size
from impasto.imaging.picture import Picture
from impasto.imaging.read import canvas_size
from impasto.media.solid.glb import from_glb, to_glb
from impasto.media.solid.mesh import Mesh, joined

TARGET_FILE, START_FILE, FINAL_FILE = "target.glb", "start.glb", "final.glb"
DEFAULT_SIDE = 768
"""The most that every provider passes on unreduced."""
COPY_BRIEF = "Build a copy of the target object, as exactly as you can."


def task_from_parts(parts: Sequence[Part], size: int | Size | None = None, **fields: Any) -> Task:
    """The parts are calls of this medium. Those that are `given` start on the canvas."""
    key = AnswerKey(parts=list(parts))
    given = [call for part in parts if part.given for call in part.strokes]
    target = TaskFile(key.digest, partial(_built, given, key.strokes_to_draw()))
    fields = {"brief": COPY_BRIEF} | fields | target_fields(target, size)
    if given:
        start = TaskFile(digest_of(given), partial(_built, given), shown=True)
        fields["files"][START_FILE] = start
        fields["start"] = _picture(start, fields["size"])
    fields = {"medium": "solid", "built_in_wording": (fields["brief"],)} | fields
    return Task(key=key, **fields)


def target_fields(target: TaskFile, size: int | Size | None) -> dict[str, Any]:
    side = canvas_size(size or DEFAULT_SIDE)
    return {"size": side, "target": _picture(target, side), "files": {TARGET_FILE: target}}


def target_of(task: Task) -> Mesh | None:
    return _mesh(file) if (file := task.files.get(TARGET_FILE)) else None


def start_of(task: Task) -> Mesh | None:
    return _mesh(file) if (file := task.files.get(START_FILE)) else None


def mesh_of(drawing: Drawing) -> Mesh:
    """Of a canvas, or of what an episode kept. It includes the task's start."""
    if (meshes := getattr(drawing, "meshes", None)) is not None:
        return joined(meshes)
    if not isinstance(data := drawing.files().get(FINAL_FILE), bytes):
        raise InputError(f"{FINAL_FILE} is missing.")
    return from_glb(data, FINAL_FILE)


def portrait_of(meshes: Sequence[Mesh], size: Size) -> Pixels:
    from impasto.media.solid.render import portrait

    return portrait(meshes, size)


def _picture(file: TaskFile, size: Size) -> Picture:
    return Picture(digest_of(["render", file.digest]), size, partial(_rendered, file, size))


def _rendered(file: TaskFile, size: Size) -> Pixels:
    return portrait_of([_mesh(file)], size)


@lru_cache(maxsize=16)
def _mesh(file: TaskFile) -> Mesh:
    return from_glb(file.content, "A mesh of the task")


def _built(*models: Sequence[dict[str, Any]]) -> bytes:
    """Each is built apart, since an agent's cuts leave the given parts whole."""
    from impasto.media.solid.model import build

    return to_glb(joined([build(calls) for calls in models]))
