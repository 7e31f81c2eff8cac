"""Draw the README's picture from the demo's run: `python docs/five_media.py demo`."""

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

SIDE, GAP = 420, 10
LARGE = round(2.5 * SIDE), 2 * SIDE + GAP
RIGHT, LOWER = LARGE[0] + GAP, SIDE + GAP
TILES = [
    # The caption, the episode, the tile's corner and size, and the margin to cut off.
    ("Code", "starry-night_code_model-*", (0, 0), LARGE, 0),
    ("SVG", "fox_svg_model-*", (RIGHT, 0), (SIDE, SIDE), 0),
    ("Ink", "heron_ink_model-*", (RIGHT + LOWER, 0), (SIDE, SIDE), 0),
    ("Pencil", "coffee_pencil_model-*", (RIGHT, LOWER), (SIDE, SIDE), 0),
    ("Solid", "dragon-*_solid_model-*", (RIGHT + LOWER, LOWER), (SIDE, SIDE), 0.11),
]

if __name__ == "__main__":
    sheet = Image.new("RGBA", (RIGHT + LOWER + SIDE, LARGE[1]))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(26)
    for caption, pattern, (left, top), size, margin in TILES:
        [path] = Path(sys.argv[1], "episodes").glob(f"{pattern}/final.png")
        tile = ImageOps.fit(Image.open(path), size, Image.Resampling.LANCZOS, margin)
        sheet.paste(tile, (left, top))
        foot, width = top + size[1] - 14, pen.textlength(caption, font)
        pen.rounded_rectangle((left + 14, foot - 42, left + width + 46, foot), 8, "#23272e")
        pen.text((left + 30, foot - 21), caption, "white", font, anchor="lm")
    sheet.save(Path(__file__).parent / "images" / "five-media.webp", quality=82)
