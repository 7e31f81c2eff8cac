"""Sets of targets. Likeness's constants were chosen on those marked for development."""

import re
from pathlib import Path

from skimage import data

from benchmarks.validity.table import BY_EYE, SKETCHED, Target
from impasto.errors import InputError
from impasto.imaging.read import canvas_size, image_size, read_image
from impasto.media.code.engine import clean_source, render

SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".gif", ".bmp"}
DEVELOPMENT_PHOTOGRAPHS = (
    "astronaut.png camera.png cell.png coffee.png grass.png horse.png ihc.png page.png"
)
HELD_OUT_PHOTOGRAPHS = (
    "brick.png chelsea.png coins.png gravel.png hubble_deep_field.jpg motorcycle_left.png "
    "rocket.jpg text.png"
)
SKETCHES = Path(__file__).parents[2] / "tests/media/code/honest"


def in_folder(folder, size=None):
    return [_target(path, size) for path in _paths(folder)]


def paintings(shared, held_out, size=None):
    """Every second painting by name. Some have a model-written program that paints them by eye."""
    folders = {BY_EYE: shared / "programs", SKETCHED: SKETCHES}
    programs = {path.stem: (row, path) for row, at in folders.items() for path in at.glob("*.js")}
    paths = _paths(shared / "paintings")[int(held_out) :: 2]
    return [_target(path, size, programs.get(path.stem)) for path in paths]


def photographs(held_out, size=None):
    """Those that come with scikit-image."""
    names = HELD_OUT_PHOTOGRAPHS if held_out else DEVELOPMENT_PHOTOGRAPHS
    return [_target(Path(data.__file__).with_name(name), size) for name in names.split()]


def _paths(folder):
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    if paths := [path for path in paths if not path.name.startswith(".")]:
        return paths
    raise InputError(f"{folder} holds no pictures.")


def _target(path, size, program=None):
    """At the size that a task would give it."""
    pixels = read_image(path, canvas_size(size, image_size(path)))
    return Target(path.name, pixels, painted=program and _painted(*program))


def _painted(row, program):
    """The first line of a program gives its canvas's size."""
    source = program.read_text()
    width, height = map(int, re.search(r"(\d+)x(\d+)", source).groups())
    return row, render(clean_source(source), (width, height)).pixels
