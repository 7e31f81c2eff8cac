"""Draw the contact sheets of both suites in docs/images: `python docs/figures_sheet.py`."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from impasto.plugin import Selection
from impasto.suites import figures, figures_hard
from impasto.suites.figures_hard.tiers import COMPLETIONS, COPIES, LOOPS, PACKINGS

CAPTION, GUTTER = 30, 28


def picture_of(task):
    """The target, with the lines that were given made paler than the answer."""
    pixels = task.target.pixels
    if task.start:
        unchanged = (pixels == task.start.pixels).all(axis=2, keepdims=True)
        pixels = np.where(unchanged, 255 - (255 - pixels) // 2, pixels)
    return Image.fromarray(pixels)


def save_sheet(name, tasks, cell, across):
    samples = {(task.labels["family"], task.labels["tier"]): task for task in tasks}
    kinds = {family: task.start is not None for (family, _), task in samples.items()}
    families = sorted(kinds, key=lambda family: (kinds[family], family))
    block, rows = max(tier for _, tier in samples) * cell + GUTTER, -(-len(families) // across)
    sheet = Image.new("RGB", (across * block + GUTTER, rows * (cell + CAPTION) + GUTTER), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(min(cell // 9, 22))
    for (family, tier), task in samples.items():
        column, row = divmod(families.index(family), rows)
        left, top = GUTTER + column * block, row * (cell + CAPTION) + CAPTION + GUTTER // 2
        if tier == 1:
            pen.text((left + 6, top - 4), family, "#56616f", font, anchor="ld")
        small = picture_of(task).resize((cell, cell), Image.Resampling.LANCZOS)
        sheet.paste(small, (left + (tier - 1) * cell, top))
    sheet.save(Path(__file__).parent / "images" / f"{name}.webp", quality=80)


if __name__ == "__main__":
    copies = figures.SUITE.tasks(Selection(size=576, where={"kind": "replication"}))
    save_sheet("figures", copies, cell=144, across=3)
    hard = [task for task in figures_hard.SUITE.tasks(Selection()) if task.id.endswith("-00")]
    for name, table, cell, across in [
        ("figures-hard", PACKINGS, 360, 1),
        ("figures-hard-loops", LOOPS, 400, 1),
        ("figures-hard-plain", {**COPIES, **COMPLETIONS}, 220, 4),
    ]:
        families = {family.__name__ for family in table}
        save_sheet(name, [task for task in hard if task.labels["family"] in families], cell, across)
