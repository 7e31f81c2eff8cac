"""Every family's difficulty: each parameter has one value for each tier, from tier 1 on.

A frontier model solves the copies, the plain completions and most loops at any size that fits the
page, so they are in the lower tiers only.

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
from impasto.suites.figures_hard.puzzles.dissection import dissection, honeycomb
from impasto.suites.figures_hard.puzzles.jigsaw import jigsaw
from impasto.suites.figures_hard.puzzles.loops import masyu, slitherlink, tour

TIERS = 5

Table = Mapping[Callable[..., None], Mapping[str, tuple[float, ...]]]

# fmt: off
COPIES: Table = {
    tangles: {
        "curves":     (5,     8),
        "length":     (2500,  2500),
        "radius":     (48,    36),
        "crossings":  (50,    130),
        "ripple":     (0,     2.6),
    },
    knots: {
        "cells":      (6,     8),
        "flipped":    (0.3,   0.3),
        "ripple":     (1,     3),
    },
    braids: {
        "strands":    (10,    13),
        "rows":       (9,     10),
        "ripple":     (1,     3),
    },
    strokes: {
        "count":      (190,   330),
        "length":     (66,    54),
        "bend":       (50,    110),
        "ripple":     (0,     2.6),
    },
    exceptions: {
        "side":       (9,     13),
        "corners":    (10,    12),
        "odd":        (8,     26),
        "shift":      (13,    9),
        "tilt":       (3,     5),
    },
    contours: {
        "hills":      (20,    40),
        "spread":     (105,   72),
        "length":     (12000, 18000),
        "ripple":     (0,     2),
    },
    pens: {
        "rings":      (9,     14),
        "length":     (190,   135),
        "ripple":     (1,     2.8),
    },
    handwriting: {
        "lines":      (5,     8),
        "height":     (52,    34),
        "ripple":     (0,     1.6),
    },
}

COMPLETIONS: Table = {
    maze: {
        "side":       (36,    53),
    },
    reflection: {
        "shapes":     (12,    20),
        "corners":    (10,    10),
        "radius":     (68,    51),
        "curved":     (4,     20),
        "ripple":     (0,     2.2),
    },
    series: {
        "terms":      (12,    22),
        "corners":    (10,    14),
        "radius":     (82,    66),
        "speeding":   (0,     1),
    },
    tiling: {
        "side":       (21,    32),
        "period":     (67,    191),
        "hole":       (9,     15),
    },
    solid: {
        "solids":     (2,     4),
        "corners":    (14,    20),
        "roll":       (10,    20),
    },
    ray: {
        "bounces":    (22,    42),
        "decoys":     (12,    12),
        "length":     (68,    50),
    },
    analogy: {
        "shapes":     (5,     6),
        "segments":   (10,    20),
        "dots":       (13,    21),
    },
    fractal: {
        "branches":   (2,     3),
        "steps":      (6,     5),
        "mirrored":   (1,     0),
    },
}

LOOPS: Table = {
    slitherlink: {
        "side":       (12,    18,    23),
        "undecided":  (0.7,   0.7,   0.75),
    },
    masyu: {
        "side":       (14,    19,    23),
        "undecided":  (0.55,  0.55,  0.6),
    },
    tour: {
        "radius":     (7,     9,     11),
        "undecided":  (0.5,   0.5,   0.55),
    },
}

PACKINGS: Table = {
    dissection: {
        "pieces":     (10,    11,    12,    13,    15),
        "cells":      (7,     7,     7,     7,     8),
        "dead_ends":  (2500,  7000,  18000, 45000, 110000),
    },
    jigsaw: {
        "columns":    (6,     6,     7,     7,     7),
        "rows":       (6,     6,     6,     6,     7),
        "places":     (6,     5,     6,     6,     7),
        "dead_ends":  (2500,  7000,  15000, 30000, 45000),
    },
    honeycomb: {
        "pieces":     (9,     10,    11,    12,    13),
        "cells":      (6,     6,     7,     7,     7),
        "dead_ends":  (2500,  7000,  18000, 45000, 110000),
    },
}
# fmt: on
