"""Targets from a folder, or from the photographs that come with scikit-image."""

from pathlib import Path

from skimage import data

from benchmarks.validity.table import Target
from impasto.errors import InputError
from impasto.imaging.read import canvas_size, image_size, read_image

SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".gif", ".bmp"}
BUNDLED = (
    "astronaut.png brick.png camera.png chelsea.png coffee.png coins.png grass.png horse.png "
    "ihc.png motorcycle_left.png page.png rocket.jpg"
)


def in_folder(folder):
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    targets = [_target(path) for path in paths if not path.name.startswith(".")]
    if not targets:
        raise InputError(f"{folder} holds no pictures.")
    return targets


def bundled():
    return [_target(Path(data.__file__).with_name(name)) for name in BUNDLED.split()]


def _target(path):
    """At the size that a task would give it."""
    return Target(path.name, read_image(path, canvas_size(None, image_size(path))))
