"""Where a model and its target differ, by the score's own measure."""

from dataclasses import dataclass

from impasto.media.solid.mesh import Mesh
from impasto.media.solid.score.closeness import Closeness
from impasto.media.solid.score.matching import SurfaceIndex
from impasto.media.solid.score.rays import Floats
from impasto.media.solid.score.surface import outer_surface


@dataclass(frozen=True)
class Misses:
    """Samples of an outer surface, about 1.5 units apart."""

    points: Floats
    normals: Floats
    values: Floats
    """0 where the other surface is within 1 unit, rising evenly to 1 at `tolerance`."""
    tolerance: float


def differences(target: Mesh, model: Mesh) -> tuple[Misses, Misses]:
    """What is missing, on the target's surface, and what is extra, on the model's."""
    prepared, built = Closeness(target), outer_surface(model.vertices, model.faces)
    wanted, index, tolerance = prepared.surface, prepared.index, prepared.tolerance
    return (
        Misses(
            wanted.points,
            wanted.normals,
            1 - SurfaceIndex(built).covers(index, tolerance),
            tolerance,
        ),
        Misses(built.points, built.normals, 1 - index.confirms(built, tolerance), tolerance),
    )
