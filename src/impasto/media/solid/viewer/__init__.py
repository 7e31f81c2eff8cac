"""The panel in which a reader turns the target and the result together."""

from pathlib import Path

from impasto.core.canvas import Drawing
from impasto.core.panel import MediumPanel
from impasto.core.task import Task
from impasto.media.solid.camera import Camera
from impasto.media.solid.glb import to_glb
from impasto.media.solid.score.matching import NEAR
from impasto.media.solid.score.misses import differences
from impasto.media.solid.score.surface import RADIUS, SPACING
from impasto.media.solid.tasks import FINAL_FILE, mesh_of, target_of
from impasto.media.solid.viewer.packing import MAX_TRIANGLES, packed_mesh, packed_misses

_HERE = Path(__file__).parent
_ASSETS = "viewer.css", "scene.js", "shaders.js", "webgl.js", "software.js", "viewer.js"


def panel(task: Task, drawing: Drawing) -> MediumPanel:
    target, model = target_of(task), mesh_of(drawing)
    solids, tolerance = {"result": packed_mesh(model)}, None
    if target is not None:
        missing, extra = differences(target, model)
        tolerance = round(missing.tolerance, 1)
        solids["target"] = packed_mesh(target) | packed_misses(missing)
        solids["result"] |= packed_misses(extra)
    file, camera = to_glb(model), Camera()
    return MediumPanel(
        template=_HERE / "panel.html",
        values={
            "has_target": target is not None,
            "is_empty": not len(model.faces),
            "is_simplified": any(m and len(m.faces) > MAX_TRIANGLES for m in (target, model)),
            "file": FINAL_FILE,
            "kilobytes": -(-len(file) // 1000),
            "near": NEAR,
            "tolerance": tolerance,
        },
        assets=[_HERE / name for name in _ASSETS],
        data={
            "solids": solids,
            "camera": {"azimuth": camera.azimuth, "elevation": camera.elevation, "zoom": 1},
            "spacing": SPACING,
            "scoredRadius": RADIUS,
        },
        downloads={FINAL_FILE: file},
    )
