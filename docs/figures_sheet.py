"""Draw docs/images/figures.webp, every family in every tier: `python docs/figures_sheet.py`."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from impasto.plugin import Selection
from impasto.suites.figures import SUITE

CELL, CAPTION, GUTTER, ACROSS = 144, 30, 28, 3
BLOCK = 4 * CELL + GUTTER


def main():
    tasks = SUITE.tasks(Selection(size=4 * CELL, where={"kind": "replication"}))
    samples = {(task.labels["family"], task.labels["tier"]): task for task in tasks}
    families = sorted({family for family, _ in samples})
    rows = -(-len(families) // ACROSS)
    sheet = Image.new("RGB", (ACROSS * BLOCK + GUTTER, rows * (CELL + CAPTION) + GUTTER), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    for (family, tier), task in samples.items():
        row, column = divmod(families.index(family), ACROSS)
        left, top = GUTTER + column * BLOCK, row * (CELL + CAPTION) + CAPTION + GUTTER // 2
        if tier == 1:
            pen.text((left + 6, top - 20), family, "#56616f", font)
        sheet.paste(Image.fromarray(task.target.pixels).reduce(4), (left + (tier - 1) * CELL, top))
    sheet.save(Path(__file__).parent / "images" / "figures.webp", quality=88)


if __name__ == "__main__":
    main()
