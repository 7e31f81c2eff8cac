"""Draw the contact sheets of `solids` in docs/images: `python docs/solids_sheet.py`."""

from dataclasses import replace
from itertools import product
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from impasto.media.solid.tasks import portrait_of, start_of, target_of
from impasto.plugin import Selection
from impasto.suites.solids import SUITE
from impasto.suites.solids.tiers import INTRICATE, OBJECTS


def picture_of(task):
    """The target, with the parts that were given in grey."""
    target = target_of(task)
    if start := start_of(task):
        colours = target.colours.copy()
        colours[: len(start.faces)] = 200
        target = replace(target, colours=colours)
    return Image.fromarray(portrait_of([target], task.size))


def sheet_of(families, tiers, cell, across=3):
    """The first task of each family in each tier, with `across` families in a row."""
    size = across * len(tiers) * cell, -(-len(families) // across) * cell
    sheet, font = Image.new("RGB", size, "#f4f1eb"), ImageFont.load_default(cell // 17)
    for number, (family, tier) in enumerate(product(families, tiers)):
        where = {"family": family.__name__, "tier": str(tier)}
        task = next(SUITE.tasks(Selection(medium="solid", size=cell, where=where)))
        row, column = divmod(number, across * len(tiers))
        sheet.paste(picture_of(task), (column * cell, row * cell))
        foot, caption = ((column + 0.5) * cell, (row + 0.97) * cell), task.title
        ImageDraw.Draw(sheet).text(foot, caption, "#56616f", font, anchor="ms")
    return sheet


if __name__ == "__main__":
    images = Path(__file__).parent / "images"
    sheet_of(OBJECTS, (1, 2), 340).save(images / "solids.webp", quality=80)
    sheet_of(INTRICATE, (2, 5), 400).save(images / "solids-intricate.webp", quality=78)
