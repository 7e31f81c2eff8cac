"""Pictures of meshes, made on the processor and the same on every run."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from impasto.imaging import Pixels, Size
from impasto.imaging.picture import white_page
from impasto.media.solid.camera import Camera
from impasto.media.solid.mesh import Mesh, joined
from impasto.media.solid.render.axes import axes_for
from impasto.media.solid.render.raster import FAR, NOTHING, project, rasterise
from impasto.media.solid.render.shading import shade

_PORTRAIT = Camera(zoom=1.2)
_BACKDROP = (244, 241, 235)
_SHADOW = (70, 62, 66)
_SHADOW_SIDE = 128
_TIE = 0.002
"""In units. It is well above the rounding of a vertex."""


def render(meshes: Sequence[Mesh], camera: Camera, size: Size, title: str) -> Pixels:
    """What an agent sees."""
    if not camera.axes:
        return _painted(white_page(size), joined(meshes), meshes, camera)
    axes = axes_for(camera, size, title)
    return axes.labelled(_painted(axes.background.copy(), joined(meshes), meshes, camera))


def portrait(meshes: Sequence[Mesh], size: Size) -> Pixels:
    """What is stored, judged and published: the first oblique view, with a shadow and no axes."""
    whole = joined(meshes)
    backdrop = Image.new("RGB", size, _BACKDROP)
    backdrop.paste(_SHADOW, mask=_shadow(whole, size))
    return _painted(np.array(backdrop), whole, meshes, _PORTRAIT)


def _painted(picture: Pixels, whole: Mesh, pieces: Sequence[Mesh], camera: Camera) -> Pixels:
    if not len(whole.faces):
        return picture
    sampled = 2 * picture.shape[1], 2 * picture.shape[0]
    points = project(whole.vertices, camera.projection(sampled))
    depths, nearest = _nearest(points, whole, sampled, _TIE * camera.scale(sampled))
    # Each piece keeps its normals, so a call computes only those of what it changed.
    normals = np.concatenate([piece.normals for piece in pieces])
    shade(picture, depths, nearest, points, whole.faces, normals, whole.colours, camera.basis)
    return picture


def _nearest(
    points: NDArray[np.float64], mesh: Mesh, size: Size, tie: float
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    depths = np.full(size[::-1], FAR, np.float32)
    nearest = np.full(size[::-1], NOTHING, np.int32)
    rasterise(points, mesh.faces, tie, depths, nearest)
    return depths, nearest


def _shadow(mesh: Mesh, size: Size) -> Image.Image:
    """Cast straight down to the level of the lowest point, and darker where that is near."""
    small = max(_SHADOW_SIDE * size[0] // max(size), 1), max(_SHADOW_SIDE * size[1] // max(size), 1)
    matrix, floor = _PORTRAIT.projection(small), float(mesh.vertices[:, 2].min(initial=FAR))
    matrix[:, 3] += matrix[:, 2] * floor
    matrix[:, 2], matrix[2] = 0, (0, 0, 1, -floor)
    heights, _ = _nearest(project(mesh.vertices, matrix), mesh, small, 0)
    near, far = 90 / (1 + heights * heights / 30), np.where(heights < FAR, 46, 0)
    blurred = (
        np.asarray(
            Image.fromarray(darkness.astype(np.uint8)).filter(ImageFilter.GaussianBlur(radius))
        )
        for darkness, radius in ((near, 1.2), (far, 3.5))
    )
    return Image.fromarray(np.add(*blurred)).resize(size, Image.Resampling.BILINEAR)
