"""The probe edits the source that belongs to an element, however the program is written."""

import pytest

from impasto.editability.probe import probe
from impasto.editability.record import record
from impasto.media.code import MEDIUM as CODE

SIZE = (200, 150)
LEFT = {"left": (0.08, 0.2, 0.32, 0.53)}
GROUND = "ctx.fillStyle = '#eee'; ctx.fillRect(0, 0, 200, 150);\n"
BOX = "function box(x, y, colour) { ctx.fillStyle = colour; ctx.fillRect(x, y, 40, 40); }\n"
PROGRAMS = {
    "a named colour that is shared": (
        "const RED = '#c33'; box(20, 35, RED); box(140, 90, RED);",
        "Delete box(20, 35, RED)",
    ),
    "a detail whose colour a helper states": (
        """function house(x, y, colour) {
          box(x, y, colour); ctx.fillStyle = '#fd0'; ctx.fillRect(x + 10, y + 10, 18, 18);
        }
        house(20, 35, '#c33'); house(140, 90, '#36c'); house(90, 100, '#393');""",
        "Delete house(20, 35, '#c33')",
    ),
    "lines of a string": (
        """`
        20 35 #c33
        140 90 #36c
        90 100 #393`.trim().split('\\n').forEach((line) => {
          const [x, y, colour] = line.trim().split(' ');
          box(+x, +y, colour);
        });""",
        "Delete the line 20 35 #c33",
    ),
    "rows that are mapped first": (
        """const rows = [[140, 90, '#36c'], [20, 35, '#c33'], [90, 100, '#393']];
        const things = rows.map(([x, y, colour]) => ({ x, y, colour }));
        for (const thing of things) box(thing.x, thing.y, thing.colour);""",
        "Delete the row [20, 35, '#c33']",
    ),
    "a path that a helper fills, and hatches under a clip": (
        """function finish(colour) {
          ctx.fillStyle = colour; ctx.fill(); ctx.save(); ctx.clip();
          for (let x = 0; x < 200; x += 3) ctx.fillRect(x, 0, 2, 150);
          ctx.restore(); ctx.beginPath();
        }
        ctx.rect(20, 35, 40, 40); finish('#c33');
        ctx.rect(140, 90, 40, 40); finish('#36c');""",
        "Delete finish('#c33') and 1 more beside it",
    ),
    "a layer": (
        """const layer = new OffscreenCanvas(200, 150), pen = layer.getContext('2d');
        function spot(x, y, colour) { pen.fillStyle = colour; pen.fillRect(x, y, 40, 40); }
        spot(20, 35, '#c33'); spot(140, 90, '#36c');
        ctx.drawImage(layer, 0, 0);""",
        "Delete spot(20, 35, '#c33')",
    ),
    "rows that are read for every pixel": (
        """const spots = [[40, 55, 20, 200, 50, 50], [160, 110, 20, 50, 100, 200]];
        const image = ctx.createImageData(200, 150);
        for (let i = 0; i < 200 * 150; i++) {
          const on = spots.find(([x, y, r]) => Math.hypot(i % 200 - x, i / 200 - y) < r);
          image.data.set([...(on?.slice(3) ?? [238, 238, 238]), 255], i * 4);
        }
        ctx.putImageData(image, 0, 0);""",
        "Delete the row [40, 55, 20, 200, 50, 50]",
    ),
}


@pytest.mark.parametrize(("body", "removal"), PROGRAMS.values(), ids=PROGRAMS)
def test_the_elements_own_source_is_edited(body, removal):
    (element,) = probe(CODE, BOX + GROUND + body, SIZE, LEFT).elements
    assert element.effects["remove"].edit.description == removal
    assert element.score > 0.85


def test_a_helper_that_paints_other_things_is_never_blamed():
    dabs = [(20 + n % 8 * 5, 35 + n // 8 * 5) for n in range(64)]
    dabs += [(x + 120, y + 50) for x, y in dabs]
    source = "function dab(x, y) { ctx.fillRect(x, y, 5, 5); }\n"
    source += "".join(f"dab({x}, {y});" for x, y in dabs)
    details = record(probe(CODE, source, SIZE, LEFT), "rubric")
    assert details["editability"] == 0
    assert all(edit["note"].startswith("No small part") for edit in details["edits"])
