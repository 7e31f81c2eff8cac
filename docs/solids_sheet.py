"""Draw the contact sheet of `solids` in docs/images: `python docs/solids_sheet.py`."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from impasto.media.solid.tasks import portrait_of, start_of, target_of
from impasto.plugin import Selection
from impasto.suites.solids import SUITE
from impasto.suites.solids.suite import CYCLE
from impasto.suites.solids.tiers import TIERS

CELL, ACROSS = 240, 2


def picture_of(task):
    """The target, with the parts that were given in grey."""
    target = target_of(task)
    if start := start_of(task):
        colours = target.colours.copy()
        colours[: len(start.faces)] = 200
        target = replace(target, colours=colours)
    return Image.fromarray(portrait_of([target], task.size))


def sheet_of(tasks, across=ACROSS):
    pictures = {(task.labels["family"], task.labels["tier"]): picture_of(task) for task in tasks}
    kinds = {task.labels["family"]: task.start is not None for task in tasks}
    families, cell = sorted(kinds, key=lambda family: (kinds[family], family)), tasks[0].size[0]
    size = across * TIERS * cell, -(-len(families) // across) * cell
    sheet = Image.new("RGB", size, next(iter(pictures.values())).getpixel((0, 0)))
    for (family, tier), picture in pictures.items():
        row, column = divmod(families.index(family), across)
        left, top = (column * TIERS + tier - 1) * cell, row * cell
        sheet.paste(picture, (left, top))
        if tier == 1:
            font = ImageFont.load_default(cell // 12)
            ImageDraw.Draw(sheet).text((left + 10, top + 6), family, "#56616f", font)
    return sheet


if __name__ == "__main__":
    tasks = list(islice(SUITE.tasks(Selection(medium="solid", size=CELL)), CYCLE))
    sheet_of(tasks).save(Path(__file__).parent / "images" / "solids.webp", quality=82)
