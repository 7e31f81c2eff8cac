"""Every family's difficulty: each parameter has one value for each of tiers 1 to 5.

A family's docstring explains its parameters. In a copy, `ripple` makes every curve waver by about
that much. Lengths are in pixels on a page of 1024.
"""

from collections.abc import Callable, Mapping

from impasto.suites.figures_hard.families.analogy import analogy
from impasto.suites.figures_hard.families.contours import contours
from impasto.suites.figures_hard.families.exceptions import exceptions
from impasto.suites.figures_hard.families.fractal import fractal
from impasto.suites.figures_hard.families.handwriting import handwriting
from impasto.suites.figures_hard.families.interlace import braids, knots
from impasto.suites.figures_hard.families.maze import maze
from impasto.suites.figures_hard.families.pens import pens
from impasto.suites.figures_hard.families.ray import ray
from impasto.suites.figures_hard.families.reflection import reflection
from impasto.suites.figures_hard.families.series import series
from impasto.suites.figures_hard.families.solid import solid
from impasto.suites.figures_hard.families.strokes import strokes
from impasto.suites.figures_hard.families.tangles import tangles
from impasto.suites.figures_hard.families.tiling import tiling

TIERS = 5

Table = Mapping[Callable[..., None], Mapping[str, tuple[float, ...]]]

# fmt: off
COPIES: Table = {
    tangles: {
        "curves":     (5,    6,    7,    8,    9),
        "length":     (2500, 2500, 2500, 2500, 2500),
        "radius":     (48,   44,   40,   36,   32),
        "crossings":  (50,   75,   100,  130,  160),
        "ripple":     (0,    1.6,  2.2,  2.6,  3),
    },
    knots: {
        "cells":      (6,    7,    7,    8,    8),
        "flipped":    (0.3,  0.3,  0.3,  0.3,  0.3),
        "ripple":     (1,    2,    2.6,  3,    3.4),
    },
    braids: {
        "strands":    (10,   12,   12,   13,   14),
        "rows":       (9,    10,   10,   10,   11),
        "ripple":     (1,    2,    2.6,  3,    3.4),
    },
    strokes: {
        "count":      (190,  250,  300,  330,  360),
        "length":     (66,   60,   56,   54,   52),
        "bend":       (50,   80,   100,  110,  110),
        "ripple":     (0,    1.6,  2.2,  2.6,  3),
    },
    exceptions: {
        "side":       (9,    11,   12,   13,   14),
        "corners":    (10,   10,   12,   12,   12),
        "odd":        (8,    12,   18,   26,   36),
        "shift":      (13,   12,   10,   9,    9),
        "tilt":       (3,    4,    5,    5,    5),
    },
    contours: {
        "hills":      (20,   30,   36,   40,   44),
        "spread":     (105,  85,   78,   72,   68),
        "length":     (12000, 14000, 16000, 18000, 21000),
        "ripple":     (0,    1.4,  1.8,  2,    2.2),
    },
    pens: {
        "rings":      (9,    11,   13,   14,   15),
        "length":     (190,  160,  145,  135,  130),
        "ripple":     (1,    1.8,  2.4,  2.8,  3.2),
    },
    handwriting: {
        "lines":      (5,    6,    7,    8,    9),
        "height":     (52,   44,   38,   34,   30),
        "ripple":     (0,    1,    1.4,  1.6,  1.8),
    },
}

COMPLETIONS: Table = {
    maze: {
        "side":       (36,   43,   48,   53,   60),
    },
    reflection: {
        "shapes":     (12,   15,   18,   20,   22),
        "corners":    (10,   10,   10,   10,   10),
        "radius":     (68,   60,   54,   51,   48),
        "curved":     (4,    10,   18,   20,   22),
        "ripple":     (0,    1.4,  1.8,  2.2,  2.6),
    },
    series: {
        "terms":      (12,   16,   19,   22,   24),
        "corners":    (10,   12,   12,   14,   14),
        "radius":     (82,   74,   70,   66,   60),
        "speeding":   (0,    1,    1,    1,    1),
    },
    tiling: {
        "side":       (21,   25,   28,   32,   34),
        "period":     (67,   113,  149,  191,  211),
        "hole":       (9,    11,   13,   15,   17),
    },
    solid: {
        "solids":     (2,    4,    4,    4,    4),
        "corners":    (14,   14,   18,   20,   22),
        "roll":       (10,   15,   20,   20,   20),
    },
    ray: {
        "bounces":    (22,   30,   36,   42,   48),
        "decoys":     (12,   12,   12,   12,   12),
        "length":     (68,   58,   54,   50,   48),
    },
    analogy: {
        "shapes":     (5,    6,    6,    6,    6),
        "segments":   (10,   12,   16,   20,   24),
        "dots":       (13,   16,   19,   21,   23),
    },
    fractal: {
        "branches":   (2,    3,    2,    3,    3),
        "steps":      (6,    4,    7,    5,    5),
        "mirrored":   (1,    1,    1,    0,    1),
    },
}
# fmt: on
