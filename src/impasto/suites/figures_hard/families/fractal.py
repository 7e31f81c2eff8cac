"""The next step in the growth of a fractal tree."""

from dataclasses import dataclass
from random import Random

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import CENTRE, Path, on_page, snapped, turn

SHORTEST, APART = 17, 8
"""The least length of a new branch, and the least distance between the tips of two."""


@dataclass(frozen=True)
class BranchRule:
    """A branch of a parent that runs from 0 to 1. It starts at 1."""

    reach: complex
    mirrored: bool


def fractal(drawing: LineDrawing, branches: int, steps: int, mirrored: int) -> None:
    """Each branch grows `branches` more, `steps` times. Some may grow `mirrored`."""
    random, (dark, bright, _) = drawing.random, drawing.colours
    rules = _rules(random, branches, steps, mirrored)
    points = np.concatenate(_grow(0, -1j, rules, steps), axis=None)
    low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
    scale = 930 / max((high - low).real, (high - low).imag)
    root, trunk = snapped(CENTRE - scale * (low + high) / 2), snapped(-1j * scale)
    rules = [BranchRule(snapped(rule.reach * trunk) / trunk, rule.mirrored) for rule in rules]
    levels = _grow(root, trunk, rules, steps)
    starts, tips = levels[-1].T
    require(abs(tips - starts).min() >= SHORTEST and on_page(np.concatenate(levels), 20))
    require(np.sort(abs(tips[:, None] - tips), axis=1)[:, 1].min() >= APART)
    for step, level in enumerate(levels[:-1]):
        drawing.add("step", dark, *level, width=max(3, 6 - step), given=True)
    for line in levels[-1]:
        drawing.add("branch", bright, line, width=3)
    drawing.facts = {
        "branches": branches,
        "steps": steps,
        "mirrored": mirrored,
        "on_grid": "the ends of the trunk and of the branches of step 1",
    }


def _rules(random: Random, branches: int, steps: int, mirrored: int) -> list[BranchRule]:
    least = (SHORTEST / 260) ** (1 / steps) if steps > 3 else 0.5
    fan = random.uniform(50, 95) if branches == 2 else random.uniform(110, 170)
    flips = random.sample(range(branches), mirrored * random.randint(1, branches - 1))
    lean = random.uniform(-18, 18)
    return [
        BranchRule(
            (max(least, 0.9 - 0.14 * branches) + random.uniform(0, 0.1))
            * turn(lean + fan * (index / (branches - 1) - 0.5) + random.uniform(-8, 8)),
            index in flips,
        )
        for index in range(branches)
    ]


def _grow(root: complex, trunk: complex, rules: list[BranchRule], steps: int) -> list[Path]:
    """For the trunk and each step, the start and the tip of every branch."""
    tips, ways, flips = np.array([root + trunk]), np.array([trunk]), np.array([False])
    levels = [np.array([[root, root + trunk]], complex)]
    for _ in range(steps):
        starts = np.tile(tips, len(rules))
        ways = np.concatenate([ways * np.where(flips, r.reach.conjugate(), r.reach) for r in rules])
        flips = np.concatenate([flips ^ rule.mirrored for rule in rules])
        tips = starts + ways
        levels.append(np.stack([starts, tips], axis=1))
    return levels
