"""One colour for each face of a user's mesh."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from impasto.imaging import Pixels
from impasto.imaging.read import FORMATS
from impasto.media.solid.actions import CLAY
from impasto.media.solid.mesh import Mesh

KEPT_COLOURS = 128
_TEXTURE_SIDE = 512


def face_colours(pieces: Mapping[str, Any], *, linear: bool) -> dict[str, Pixels]:
    """Of each of trimesh's meshes. In a GLB, the vertices' colours are `linear` light."""
    textures: dict[int, Pixels | None] = {}
    colours = {}
    for name, piece in pieces.items():
        visual, faces = piece.visual, piece.faces
        material = vars(visual).get("material")
        painted = getattr(visual, "vertex_attributes", {}).get("color")
        tints = []
        if visual.kind == "face":
            tints.append(_shares(visual.face_colors))
        elif visual.kind == "vertex" or painted is not None:
            tints.append(
                _shares(visual.vertex_colors if painted is None else painted)[faces].mean(1)
            )
        if linear:
            tints = list(map(to_srgb, tints))
        if linear and getattr(material, "baseColorFactor", None) is not None:
            tints.append(_shares(visual.material.baseColorFactor))

        image = getattr(material, "baseColorTexture" if linear else "image", None)
        if id(image) not in textures:
            textures[id(image)] = _texture(image)
        if (texture := textures[id(image)]) is not None and visual.uv is not None:
            across, up = np.nan_to_num(visual.uv[faces].mean(axis=1)).T % 1 * (_TEXTURE_SIDE - 1)
            tints.append(texture[-1 - np.rint(up).astype(int), np.rint(across).astype(int)] / 255)
        elif "kd" in getattr(material, "kwargs", {}):
            tints.append(np.resize(visual.material.kwargs["kd"], 3))

        shares = np.prod([np.broadcast_to(tint, faces.shape) for tint in tints], axis=0)
        levels = np.rint(255 * np.nan_to_num(shares).clip(0, 1)) if tints else np.array(CLAY)
        colours[name] = np.broadcast_to(levels.astype(np.uint8), faces.shape)
    return colours


def to_srgb(light: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)


def with_few_colours(mesh: Mesh) -> Mesh:
    """And sorted, since a stored mesh has a node for each run of one part and colour."""
    colours, packing = mesh.colours, np.array([2**16, 2**8, 1])
    if len(np.unique(colours @ packing)) > KEPT_COLOURS:
        reduced = Image.fromarray(colours[None]).quantize(KEPT_COLOURS, dither=Image.Dither.NONE)
        colours = np.asarray(reduced.convert("RGB"))[0]
    order = np.lexsort([colours @ packing, mesh.parts])
    return replace(mesh, faces=mesh.faces[order], colours=colours[order], parts=mesh.parts[order])


def _shares(channels: NDArray[Any]) -> NDArray[np.float64]:
    full = np.iinfo(channels.dtype).max if channels.dtype.kind == "u" else 1
    return np.asarray(channels, np.float64)[..., :3] / full


def _texture(image: Image.Image | None) -> Pixels | None:
    """None if it cannot be read, since the shape is whole without it."""
    if image is not None and image.format in FORMATS:
        with suppress(OSError, SyntaxError, ValueError):
            size = _TEXTURE_SIDE, _TEXTURE_SIDE
            return np.asarray(image.convert("RGB").resize(size, Image.Resampling.BOX))
    return None
