"""The documents that a model drew by eye. With `-s`, the tests print the dB of docs/svg.md."""

import re
from importlib.resources import files
from pathlib import Path

import pytest

from impasto.imaging.picture import Picture
from impasto.media.svg import MEDIUM
from tests.media.code.engine.reference import psnr
from tests.media.svg.browser import drawn_by

pytestmark = pytest.mark.slow

DOCUMENTS = {
    Path(file.name).stem: file.read_text("utf-8")
    for file in sorted((files("impasto.media.svg") / "model_drawn").iterdir(), key=str)
}
PAINTINGS = [name for name in DOCUMENTS if not name.startswith("a-")]


def size_of(document):
    return tuple(map(int, re.search(r'viewBox="0 0 (\d+) (\d+)"', document).groups()))


@pytest.mark.parametrize("name", PAINTINGS)
def test_a_painting_by_eye_keeps_the_rules(shared, name):
    target = Picture.from_file(shared / f"paintings/{name}.jpg", size_of(DOCUMENTS[name]))
    assert MEDIUM.check(DOCUMENTS[name], target.size, target).violations == []


@pytest.mark.parametrize("name", sorted(DOCUMENTS.keys() - PAINTINGS))
def test_a_drawing_of_a_prompt_keeps_the_rules(name):
    assert MEDIUM.check(DOCUMENTS[name], size_of(DOCUMENTS[name]), None).violations == []


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_is_drawn_as_in_chromium_except_for_its_text(page, name):
    document = re.sub(r"<text\b.*?</text>", "", DOCUMENTS[name], flags=re.DOTALL)
    render = MEDIUM.check(document, size_of(document), None).render
    decibels = psnr(render.pixels, drawn_by(page, document, size_of(document)))
    print(f"{name}: {decibels:.1f} dB")
    assert (render.violations, render.warnings) == ((), ())
    assert decibels > 30
