"""Every family's difficulty: each parameter has one value for each tier, from tier 1 on.

A frontier model solves the copies and the plain completions at any size that fits the page, so
they are in tiers 1 and 2 only.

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

PUZZLES: Table = {
    dissection: {
        "pieces":     (6,    7,    8,    10,   11),
        "cells":      (6,    6,    6,    7,    7),
        "dead_ends":  (40,   120,  350,  1200, 3500),
    },
    slitherlink: {
        "side":       (8,    10,   12,   15,   18),
        "undecided":  (0.5,  0.6,  0.7,  0.7,  0.7),
    },
    jigsaw: {
        "columns":    (5,    5,    6,    6,    6),
        "rows":       (4,    5,    5,    6,    6),
        "places":     (4,    5,    5,    6,    6),
        "dead_ends":  (25,   90,   350,  900,  2700),
    },
    masyu: {
        "side":       (10,   12,   14,   16,   19),
        "undecided":  (0.4,  0.5,  0.55, 0.55, 0.55),
    },
    honeycomb: {
        "pieces":     (5,    6,    7,    8,    9),
        "cells":      (6,    6,    6,    6,    6),
        "dead_ends":  (30,   100,  350,  1000, 3000),
    },
    tour: {
        "radius":     (5,    6,    7,    8,    9),
        "undecided":  (0.4,  0.5,  0.5,  0.5,  0.5),
    },
}
# fmt: on
