"""Draw docs/images/pencil-swatches.webp: `python docs/pencil_swatches.py`."""

import math
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import impasto

COLUMNS, PITCH, ROW, MARGIN = 6, 164, 150, 28
WIDE, TALL = 140, 96
RED, BLUE, YELLOW, GREEN, PLUM = "#c8283c", "#1f5fd0", "#ffd81e", "#1f7a4d", "#5b2a86"


def hatch(x, y, color, pressure, *, wide=WIDE, lean=1, width=5, gap=4):
    """Slanting lines that shade a cell."""
    marks = []
    for offset in range(-TALL + 2 * gap, wide - gap, gap):
        low, high = max(0, -offset), min(TALL, wide - offset)
        ends = [[x + offset + t, y + (TALL - t if lean > 0 else t)] for t in (low, high)]
        marks.append({"points": ends, "color": color, "pressure": pressure, "width": width})
    return marks


def cells(easel):
    """Each cell's caption, and a function that draws it at a corner."""

    def draw(marks):
        easel.call("draw", {"marks": marks})

    def pressed(pressure):
        return f"pressure {pressure}", lambda x, y: draw(hatch(x, y, RED, pressure))

    def layered(count):
        def layers(x, y):
            for layer in range(count):
                draw(hatch(x, y, BLUE, 0.5, lean=(-1) ** layer))

        return f"{count} layer{'s' * (count > 1)} at 0.5", layers

    def mixed(caption, under, over):
        def mix(x, y):
            draw(
                hatch(x, y, under, 0.85, wide=105) + hatch(x + 35, y, over, 0.6, wide=105, lean=-1)
            )

        return caption, mix

    def reworked(tool, caption, **more):
        def rework(x, y):
            draw(hatch(x, y, RED, 0.9, gap=12, width=4) + hatch(x, y, BLUE, 0.8, gap=12, lean=-1))
            easel.call(tool, {"x1": x + 60, "y1": y - 9, "x2": x + 150, "y2": y + 70} | more)

        return caption, rework

    def starred(caption, *layers):
        def star(x, y):
            corners = [(n * math.pi / 5, 0.45 if n % 2 else 1) for n in range(10)]
            points = [
                [x + WIDE / 2 + 66 * r * math.sin(a), y + 53 - 53 * r * math.cos(a)]
                for a, r in corners
            ]
            areas = [{"points": points} | layer for layer in layers]
            easel.call("hatch", {"areas": areas, "color": GREEN})

        return caption, star

    def blackened(caption, soft):
        def blacken(x, y):
            cell = [[x, y], [x + WIDE, y], [x + WIDE, y + TALL], [x, y + TALL]]
            easel.call("hatch", {"areas": [cell] * 4, "color": YELLOW, "pressure": 1})
            corner = {"points": cell[1:], "color": "black", "pressure": 1, "soft": soft}
            easel.call("hatch", corner)

        return caption, blacken

    def along(tool, **more):
        def rework(x, y):
            draw(hatch(x, y, RED, 0.9, gap=12, width=4) + hatch(x, y, BLUE, 0.8, gap=12, lean=-1))
            wave = [[x + 14 + 4 * n, y + TALL / 2 + 22 * math.sin(n / 4.5)] for n in range(29)]
            easel.call(tool, {"paths": [wave]} | more)

        return tool, rework

    def tips(x, y):
        for row, width in enumerate((1, 2, 4, 8, 16)):
            top = y + 4 + row * (13 + row * 2)
            draw([{"points": [[x, top], [x + WIDE, top]], "width": width, "pressure": 0.85}])

    def curves(x, y):
        for row, color in enumerate((GREEN, BLUE, PLUM)):
            wave = [[x + 20 * n, y + 18 + 30 * row + 14 * math.sin(1.4 * n)] for n in range(8)]
            draw([{"type": "curve", "points": wave, "color": color, "pressure": 0.9}])

    def zigzag(x, y):
        points = [[x + 3 * n + 22 * (n % 2), y + TALL * (1 - n % 2)] for n in range(40)]
        draw([{"points": points, "color": GREEN, "width": 6}])

    def shapes(x, y):
        triangle = [[x + 60, y + TALL], [x + 100, y + 10], [x + WIDE, y + TALL]]
        draw(
            [
                {"type": "rectangle", "points": [[x, y], [x + 80, y + 60]], "color": BLUE},
                {"type": "ellipse", "cx": x + 55, "cy": y + 60, "rx": 44, "ry": 32, "color": RED},
                {"type": "polygon", "points": triangle, "color": GREEN},
            ]
        )

    def dots(x, y):
        for row in range(4):
            points = [[x + 10 + 24 * n, y + 8 + 26 * row] for n in range(6)]
            draw([{"type": "dot", "points": points, "width": 4 + 4 * row, "color": PLUM}])

    yield from map(pressed, (0.1, 0.25, 0.4, 0.6, 0.8, 1))
    yield from map(layered, (1, 2, 3, 5, 8, 16))
    yield mixed("blue over yellow", YELLOW, BLUE)
    yield mixed("red over yellow", YELLOW, RED)
    yield mixed("blue over red", RED, BLUE)
    yield mixed("white over plum", PLUM, "white")
    yield reworked("smudge", "smudge", strength=0.9)
    yield reworked("erase", "erase")
    yield from [("tips of 1 to 16 px", tips), ("curves", curves), ("one zigzag stroke", zigzag)]
    yield from [("outlines", shapes), ("dots", dots)]
    yield mixed("black over yellow", YELLOW, "black")
    yield starred("hatch", {"angle": -45, "spacing": 7, "width": 3, "pressure": 0.9})
    yield starred("hatch at two angles", {"angle": -45}, {"angle": 30})
    yield blackened("black on full paper", soft=False)
    yield blackened("the same, soft", soft=True)
    yield along("smudge_path", width=36, strength=1)
    yield along("erase_path", width=9)


def main():
    size = COLUMNS * PITCH + 2 * MARGIN - (PITCH - WIDE), 5 * ROW + MARGIN
    easel = impasto.Easel(impasto.Task.from_prompt("swatches", "pencil", size=size))
    captions = []
    for index, (caption, draw) in enumerate(cells(easel)):
        x, y = MARGIN + index % COLUMNS * PITCH, MARGIN + index // COLUMNS * ROW
        draw(x, y)
        captions.append(((x, y + TALL + 12), caption))
    sheet = Image.fromarray(easel.pixels())
    for place, caption in captions:
        ImageDraw.Draw(sheet).text(place, caption, "#555", ImageFont.load_default(14))
    sheet.save(Path(__file__).parent / "images" / "pencil-swatches.webp", quality=90)


if __name__ == "__main__":
    main()
