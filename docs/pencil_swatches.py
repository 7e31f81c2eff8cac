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


def main():
    size = COLUMNS * PITCH + 2 * MARGIN - (PITCH - WIDE), 4 * ROW + MARGIN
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
