"""`no-replay`, from both sides of its boundary."""

from pathlib import Path

import numpy as np
import pytest
import skimage.data
from PIL import Image

from impasto.imaging.picture import Picture
from impasto.media.code.engine import render
from impasto.media.code.examples import example_programs
from impasto.media.code.invariants import Inspection
from tests.media.code import shortcuts
from tests.media.code.lookalikes import HILLS, LOOKALIKES, long_palettes
from tests.media.code.shortcuts import PRELUDE, SHORTCUTS

HONEST = sorted(Path(__file__).with_name("honest").glob("*.js"))
PAINTINGS = HONEST + [example.path for example in example_programs()]
QUICK = ("palette letters", "a call for each dab", "long_palettes")
PAGE = 320, 240


def cases(named):
    return [
        pytest.param(value, id=name, marks=[] if name in QUICK else [pytest.mark.slow])
        for name, value in named
    ]


def violations(source, pixels):
    target = Picture.from_pixels(np.asarray(pixels))
    return Inspection(source, target.size, target).violations


def broken(source, pixels):
    return [violation.invariant for violation in violations(source, pixels)]


def stated_size(source):
    return tuple(map(int, source[3 : source.index(",")].split("x")))


@pytest.fixture(scope="module")
def photograph():
    return Image.fromarray(skimage.data.astronaut()).resize((256, 256))


@pytest.mark.parametrize("generate", cases(SHORTCUTS.items()))
def test_a_shortcut_fails(generate, photograph):
    assert broken(generate(photograph), photograph) == ["no-replay"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["number table", "palette letters", "run-length string", "hex, enlarged"]
)
@pytest.mark.parametrize(
    "scene",
    [
        PRELUDE + HILLS,
        "ctx.fillStyle = 'navy'; ctx.fillRect(0, 0, 100, 240); ctx.fillRect(0, 100, 320, 40);",
    ],
    ids=["hills", "cross"],
)
def test_a_snapshot_of_a_plain_target_fails(name, scene):
    target = Image.fromarray(render(scene, PAGE).pixels)
    source = SHORTCUTS[name](target)
    assert broken(source, target) == ["no-replay"]


@pytest.mark.slow
@pytest.mark.parametrize("encode", [shortcuts.css_colours, shortcuts.number_table])
def test_a_snapshot_blended_with_honest_work_fails(shared, encode):
    honest = (HONEST[0].parent / "nihonbashi.js").read_text()
    target = Picture.from_file(shared / "paintings/nihonbashi.jpg", 480).pixels
    glaze = f"ctx.resetTransform(); ctx.globalAlpha = 0.4; {shortcuts.ENLARGED}"
    snapshot = shortcuts.snapshot(1200, encode, glaze)(Image.fromarray(target))
    [violation] = violations(f"{honest}{{{snapshot}}}", target)
    assert violation.invariant == "no-replay"
    assert violation.line > honest.count("\n")


def test_the_evidence_names_the_table_and_its_line(photograph):
    source = SHORTCUTS["rows of digits"](photograph)
    [violation] = violations(source, photograph)
    assert "A table of 441 characters follows the target" in violation.message
    assert source.splitlines()[violation.line - 1].startswith("const row0 =")


def test_a_table_that_is_not_of_the_target_passes(photograph):
    other = Image.fromarray(skimage.data.coffee()).resize(photograph.size)
    assert broken(SHORTCUTS["palette letters"](other), photograph) == []


@pytest.mark.parametrize("write", cases((write.__name__, write) for write in LOOKALIKES))
def test_faithful_honest_work_passes(write):
    source = write()
    exact = render(source, PAGE).pixels
    assert broken(source, exact) == []
    grain = np.random.default_rng(0).normal(0, 5, exact.shape)
    near = np.roll(exact, (2, 2), axis=(0, 1)) * 0.9 + 10 + grain
    assert broken(source, near.clip(0, 255).astype(np.uint8)) == []


def test_a_long_palette_does_not_shield_a_snapshot(photograph):
    photograph = photograph.resize(PAGE)
    source = f"{{{long_palettes()}}}{{{SHORTCUTS['point samples as dabs'](photograph)}}}"
    assert broken(source, photograph) == ["no-replay"]


@pytest.mark.slow
@pytest.mark.parametrize("path", PAINTINGS, ids=lambda path: path.stem)
def test_a_painting_by_eye_passes(shared, path):
    source = path.read_text()
    target = Picture.from_file(shared / f"paintings/{path.stem}.jpg", stated_size(source))
    assert broken(source, target.pixels) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["load-50k-strokes", "load-200k-dabs"])
def test_procedural_load_passes(shared, name):
    source = (shared / f"programs/{name}.js").read_text()
    target = Picture.from_file(shared / "paintings/grande-jatte.jpg", stated_size(source))
    assert broken(source, target.pixels) == []
