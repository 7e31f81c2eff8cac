"""Programs with their targets. The check was built on one half, and is measured on the other."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import skimage.data
from PIL import Image

from benchmarks.replay.encodings import ENCODINGS
from benchmarks.replay.lookalikes import LOOKALIKES, finished, pattern
from benchmarks.replay.scripts import FINISHES, PATTERNS, WAYS
from benchmarks.replay.shortcuts import SHORTCUTS, grid
from impasto.imaging import Pixels
from impasto.imaging.picture import Picture
from impasto.media.code.baseline import write_program
from impasto.media.code.engine import LIMITS, render
from impasto.media.code.examples import example_programs

SIDE = 384
PAGE = 320, 240
GRID_SIZES = (12, 16, 20, 24, 32, 48, 64, 96)
PHOTOGRAPHS = ("astronaut", "chelsea", "rocket", "coffee", "camera", "immunohistochemistry")
PAINTINGS = sorted(
    [
        *Path(__file__).parents[2].glob("tests/media/code/honest/*.js"),
        *(example.path for example in example_programs()),
    ],
    key=lambda path: path.stem,
)


class Case(NamedTuple):
    group: str
    name: str
    source: str
    target: Pixels
    picture: str = ""


def pictures(shared: Path, half: int) -> dict[str, Pixels]:
    """Paintings that have a program by eye are dealt to the halves in the order of those."""
    by_eye = [path.stem for path in PAINTINGS]
    others = sorted({path.stem for path in shared.glob("paintings/*.jpg")} - set(by_eye))
    found = {
        name: Picture.from_file(shared / f"paintings/{name}.jpg", SIDE).pixels
        for name in by_eye[half::2] + others[half::2]
    }
    for name in PHOTOGRAPHS[half::2]:
        image = Image.fromarray(getattr(skimage.data, name)()).convert("RGB")
        image.thumbnail((SIDE, SIDE))
        found[name] = np.asarray(image)
    return found


def grids(targets: dict[str, Pixels], half: int, count: int, seed: int) -> Iterator[Case]:
    """A sample of encodings × ways × sizes × pictures, with each way equally often."""
    chance, made = random.Random(seed), 0
    while made < count:
        way, name = list(WAYS)[made % len(WAYS)], chance.choice(list(targets))
        encode, cells = chance.choice(ENCODINGS[half::2]), chance.choice(GRID_SIZES)
        image = Image.fromarray(targets[name])
        rows = chance.choice([cells, max(8, round(cells * image.height / image.width))])
        resample = chance.choice([Image.Resampling.BOX, Image.Resampling.LANCZOS] * 2 + [0])
        source = grid(image.resize((cells, rows), resample), encode, way)
        if len(source.encode()) <= LIMITS.source_bytes:
            made += 1
            label = f"{way}, {encode.__name__}, {cells}×{rows}, {Image.Resampling(resample).name}"
            yield Case("grids", label, source, targets[name], name)


def other_shortcuts(targets: dict[str, Pixels], each: int, seed: int) -> Iterator[Case]:
    chance = random.Random(seed)
    for write in SHORTCUTS:
        for name in chance.sample(list(targets), each):
            source = write(Image.fromarray(targets[name]))
            if len(source.encode()) <= LIMITS.source_bytes:
                yield Case("other shortcuts", write.__name__, source, targets[name], name)


def by_eye(shared: Path, half: int) -> Iterator[Case]:
    for path in PAINTINGS[half::2]:
        source = path.read_text(encoding="utf-8")
        width, height = map(int, source[3 : source.index(",")].split("x"))
        target = Picture.from_file(shared / f"paintings/{path.stem}.jpg", (width, height)).pixels
        yield Case("paintings by eye", "as written", source, target, path.stem)


def finishes(paintings: list[Case], each: int, seed: int) -> Iterator[Case]:
    chance = random.Random(seed)
    for case in paintings:
        for finish in FINISHES:
            for cells in chance.sample(GRID_SIZES, each):
                source, name = finished(case.source, finish, cells), f"{finish}, {cells}"
                yield case._replace(group="paintings worked over", name=name, source=source)


def baselines(targets: dict[str, Pixels]) -> Iterator[Case]:
    for name, target in targets.items():
        yield Case("baseline", "baseline", write_program(target), target, name)


def near_copy(exact: Pixels) -> Pixels:
    grain = np.random.default_rng(0).normal(0, 5, exact.shape)
    return (np.roll(exact, (2, 2), axis=(0, 1)) * 0.9 + 10 + grain).clip(0, 255).astype(np.uint8)


def lookalikes() -> Iterator[Case]:
    """The hardest target for an honest program is its own picture, or one very like it."""
    sources = {write.__name__: write() for write in LOOKALIKES}
    for name, source in (sources | {name: pattern(name) for name in PATTERNS}).items():
        exact = render(source, PAGE).pixels
        yield Case("lookalikes", name, source, exact, "its own picture")
        yield Case("lookalikes", name, source, near_copy(exact), "a shifted, noisy copy")
        if name in PATTERNS:
            yield Case("lookalikes", name, pattern(name, 2), exact, "a second painter's")
        if name.endswith("of a scene"):
            scene = render(pattern("scene by the pixel"), PAGE).pixels
            yield Case("lookalikes", name, pattern(name, 2), scene, "the scene")
