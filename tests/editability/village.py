"""One textured scene, with a choice of brushwork, of grain on top and of random streams."""

import re
from pathlib import Path

from jinja2 import Template

SIZE = (480, 360)
THINGS = [
    ("sun", 395, 65, [("M-30 0a30 30 0 1 0 60 0a30 30 0 1 0 -60 0", 60, 60, [245, 195, 40])]),
    ("balloon", 130, 75, [("M0 36C-60 -45 60 -45 0 36", 44, 72, [130, 50, 150])]),
    (
        "house",
        100,
        235,
        [
            ("M-40 -12H40V42H-40Z", 80, 84, [235, 220, 185]),
            ("M-50 -12L0 -50 50 -12Z", 100, 100, [175, 55, 40]),
        ],
    ),
    (
        "tree",
        270,
        180,
        [
            ("M-6 20H6V70H-6Z", 12, 140, [95, 60, 35]),
            ("M-36 0a36 32 0 1 0 72 0a36 32 0 1 0 -72 0", 72, 64, [30, 100, 50]),
        ],
    ),
    ("pond", 385, 305, [("M-48 0a48 20 0 1 0 96 0a48 20 0 1 0 -96 0", 96, 40, [35, 80, 170])]),
]
_TEMPLATE = Template(
    Path(__file__).with_name("village.js.jinja").read_text(encoding="utf-8"),
    trim_blocks=True,
    lstrip_blocks=True,
)


def village(stream, texture="hatching", overlay="none", seed=1, things=THINGS):
    """`stream` is "own" (a generator for each element), "shared", "layout" or "cursor".

    In "layout" the shared generator also places the elements. In "cursor" each element is placed
    relative to the one before it. `texture` is "hatching", "dabs", "glaze" or "bristles".
    `overlay` is "none", "snow", "specks", "noise" or "blots".
    """
    return _TEMPLATE.render(
        stream=stream, texture=texture, overlay=overlay, seed=seed, things=things
    )


def faint_village(stream, overlay):
    """Grey shapes on a grey ground."""
    things = [
        (name, x, y, [(outline, width, height, [grey] * 3) for outline, width, height, _ in shapes])
        for (name, x, y, shapes), grey in zip(THINGS, (240, 70, 90, 60, 80), strict=True)
    ]
    source = village(stream, "hatching", overlay, 21, things)
    return re.sub(r"\[150, \d+, \d+\]", "[150, 150, 150]", source)
