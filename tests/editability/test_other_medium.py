"""Another medium gets the probe by giving only a renderer and edits."""

import re

import numpy as np
from PIL import Image, ImageDraw

from impasto.core.medium import SourceFile
from impasto.editability.edit import Change, Edit
from impasto.editability.elements import on_grid
from impasto.editability.medium import EditableMedium, EditableSource, ElementSource
from impasto.editability.probe import probe
from impasto.editability.record import record

DISC = re.compile(r"(\d+) (\d+) (\w+)\n")


def draw(text, size):
    image = Image.new("RGB", size, "white")
    for x, y, colour in DISC.findall(text):
        ImageDraw.Draw(image).circle((int(x), int(y)), 20, colour)
    return np.asarray(image)


class Disc(ElementSource):
    def __init__(self, line, size):
        self.line, self.footprint = line, (on_grid(draw(line[0], size)) < 255).any(axis=2)

    def removal(self):
        return Edit("remove", "Delete it", [Change(*self.line.span(), "")])

    def moves(self, shift):
        yield Edit("move", "Move it", [Change(*self.line.span(1), str(int(self.line[1]) + shift))])

    def recolourings(self):
        yield Edit("recolour", "Make it pink", [Change(*self.line.span(3), "pink")])


class DiscList(EditableSource):
    def __init__(self, text, size):
        self.text, self.picture = text, draw(text, size)

    def render(self, text, size):
        return draw(text, size)

    def sources_of(self, elements, picture):
        discs = [Disc(line, picture.shape[1::-1]) for line in DISC.finditer(self.text)]
        return [[disc for disc in discs if element.fit(disc.footprint)] for element in elements]


class Discs(EditableMedium):
    source = SourceFile("discs.txt", "text", 1000)
    actions = instructions = canvas = examples = None

    def open_source(self, text, size):
        return DiscList(text, size)


def test_a_medium_that_is_not_code_is_probed():
    result = probe(Discs(), "40 40 red\n200 60 blue\n100 140 green\n", (240, 180))
    assert result.editability == 1
    assert record(result, "salient")["edits"][0]["diff"].startswith("--- discs.txt\n")
