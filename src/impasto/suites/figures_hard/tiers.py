"""Every family's difficulty: each parameter has one value for each of tiers 1 to 5.

A family's docstring explains its parameters. Lengths are in pixels on a page of 1024.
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
        "curves":     (2,    3,    4,    6,    8),
        "length":     (2000, 2300, 2500, 2500, 2500),
        "radius":     (70,   58,   48,   40,   32),
        "crossings":  (8,    18,   36,   75,   130),
    },
    knots: {
        "cells":      (3,    4,    5,    7,    8),
        "flipped":    (0.15, 0.2,  0.25, 0.3,  0.3),
    },
    braids: {
        "strands":    (4,    6,    8,    10,   12),
        "rows":       (4,    6,    7,    9,    10),
    },
    strokes: {
        "count":      (100,  140,  190,  250,  330),
        "length":     (70,   70,   66,   60,   54),
        "bend":       (0,    0,    50,   80,   110),
    },
    exceptions: {
        "side":       (4,    6,    8,    10,   12),
        "corners":    (8,    8,    10,   10,   10),
        "odd":        (3,    5,    7,    9,    12),
        "shift":      (30,   20,   15,   13,   12),
        "tilt":       (0,    0,    3,    4,    5),
    },
    contours: {
        "hills":      (10,   14,   20,   30,   44),
        "spread":     (150,  125,  105,  85,   68),
        "length":     (4500, 8000, 12000, 16000, 21000),
    },
    pens: {
        "rings":      (3,    5,    8,    11,   15),
        "length":     (330,  260,  200,  160,  130),
    },
    handwriting: {
        "lines":      (2,    3,    5,    6,    8),
        "height":     (105,  76,   52,   44,   34),
    },
}

COMPLETIONS: Table = {
    maze: {
        "side":       (13,   20,   28,   36,   43),
    },
    reflection: {
        "shapes":     (3,    6,    10,   15,   22),
        "corners":    (6,    8,    10,   10,   10),
        "radius":     (135,  96,   74,   60,   48),
        "curved":     (0,    0,    2,    5,    10),
    },
    series: {
        "terms":      (3,    6,    9,    13,   18),
        "corners":    (5,    7,    8,    10,   12),
        "radius":     (115,  100,  90,   80,   72),
        "marked":     (1,    1,    0,    0,    0),
        "speeding":   (0,    0,    0,    1,    1),
    },
    tiling: {
        "side":       (10,   13,   17,   21,   25),
        "period":     (7,    17,   37,   67,   113),
        "hole":       (3,    5,    7,    9,    11),
    },
    solid: {
        "solids":     (1,    1,    2,    4,    4),
        "corners":    (6,    14,   14,   12,   18),
        "roll":       (0,    0,    10,   15,   20),
    },
    ray: {
        "bounces":    (4,    8,    14,   22,   32),
        "decoys":     (3,    6,    10,   12,   12),
        "length":     (130,  105,  84,   68,   58),
    },
    analogy: {
        "shapes":     (2,    3,    4,    5,    6),
        "segments":   (4,    6,    8,    10,   12),
        "dots":       (6,    8,    11,   13,   16),
    },
    fractal: {
        "branches":   (2,    3,    2,    3,    2),
        "steps":      (4,    3,    6,    4,    7),
        "mirrored":   (0,    1,    1,    1,    1),
    },
}
# fmt: on
