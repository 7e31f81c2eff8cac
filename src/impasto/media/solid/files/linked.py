"""The files that a mesh names: materials, textures and buffers."""

from pathlib import Path

import numpy as np

from impasto.errors import InputError
from impasto.imaging import Pixels
from impasto.imaging.read import image_size, read_image
from impasto.media.solid.files.patch import Colours, Floats

_TEXTURE_SIDE = 512


def linked_file(mesh: Path, name: str) -> Path | None:
    """The file of that name, if it is in the mesh's folder or below once links are followed."""
    try:
        folder = mesh.parent.resolve()
        path = (folder / name.replace("\\", "/")).resolve()
        return path if path.is_relative_to(folder) and path.is_file() else None
    except (OSError, RuntimeError, ValueError):
        return None


def read_texture(source: Path | bytes | None) -> Pixels | None:
    """None if it cannot be read, since the shape is whole without it."""
    if source is None:
        return None
    try:
        width, height = image_size(source)
        return read_image(source, (min(width, _TEXTURE_SIDE), min(height, _TEXTURE_SIDE)))
    except InputError:
        return None


def texture_colours(texture: Pixels, places: Floats) -> Colours:
    """The colours at places (across, down) from 0 to 1, beyond which the texture repeats."""
    height, width, _ = texture.shape
    columns, rows = np.floor(np.nan_to_num(places) * (width, height)).astype(np.int64).T
    colours: Colours = texture[rows % height, columns % width]
    return colours
