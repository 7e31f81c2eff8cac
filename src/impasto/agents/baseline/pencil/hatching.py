"""One pass of hatching: where strokes go, and what each is drawn with."""

from typing import Any, NamedTuple

import numpy as np

from impasto.agents.baseline.pencil.box import Box
from impasto.agents.baseline.study import (
    Floats,
    Study,
    blur,
    grain,
    heading,
    opponent,
    sample,
    squared,
)

STEPS = 12
"""A stroke is traced in this many steps each way from its middle."""
SLANT = np.array([-0.17, -0.98])
"""The grain of a right hand's hatching, which rules where the picture has none."""


class Pass(NamedTuple):
    """Sizes are in pixels of a picture with the area of a 900 px square."""

    width: float
    length: float
    marks: int
    """The most that it makes."""
    layers: float
    """How many strokes are tried on each spot."""
    strength: float
    """The share of what is lacking that it tries to lay."""
    tolerance: float
    """A stroke ends where the colour wanted has changed by this much."""
    reach: float
    """How far around a stroke looks for its direction."""
    turn: float = 0.0
    """Radians away from the grain, for cross-hatching."""


class Hatcher:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._box = Box(study.target[study.missing])
        self._rng = np.random.default_rng(0)
        self._unit = max(np.sqrt(study.missing.size) / 900, 0.3)
        self._allowed = blur(study.missing.astype(np.float32), 1.5) > 0.5

    def marks(self, plan: Pass, width: float) -> list[dict[str, Any]]:
        """Marks with a tip of `width` that bring the canvas nearer the target, the best first."""
        study = self._study
        width, length = width / study.scale, plan.length * self._unit
        wanted = blur(study.target, 0.3 * width)
        present = blur(study.canvas(), max(0.3 * width, 1.0))
        seeds = self._seeds(wanted, present, width * length / plan.layers, plan.marks)
        paths, kept = self._trace(seeds, wanted, plan, length)

        weights = kept[..., None] / kept.sum(axis=1)[:, None, None]
        goal, now = ((sample(each, paths) * weights).sum(axis=1) for each in (wanted, present))
        goal = np.clip(now + plan.strength * (goal - now), 0, 1)
        pencils, pressures, gains = self._box.choose(
            goal, now, max(plan.layers * 0.7, 1), self._rng
        )
        worth = gains * np.sqrt(kept.sum(axis=1)) * (kept.sum(axis=1) > 2) * (pressures > 0.12)
        best = np.argsort(-worth, kind="stable")[: min(plan.marks, np.count_nonzero(worth > 3e-4))]
        return [
            {
                "type": "curve",
                "points": self._knots(paths[each][kept[each]]),
                "color": self._box.names[pencils[each]],
                "pressure": round(float(pressures[each]), 2),
            }
            for each in best
        ]

    def unit(self) -> float:
        return float(self._unit * self._study.scale)

    def _seeds(self, wanted: Floats, present: Floats, area: float, marks: int) -> Floats:
        """The spot that lacks the most, of a few in each cell of a grid."""
        width, height = self._study.size
        pitch = min(np.sqrt(area), width, height)
        cells = np.mgrid[0:width:pitch, 0:height:pitch].reshape(2, -1).T
        spots = cells[:, None] + self._rng.uniform(0, pitch, (len(cells), 4, 2))
        lack = squared(opponent(sample(wanted, spots) - sample(present, spots)))
        lack *= sample(self._allowed, spots)
        neediest = np.argsort(-lack.max(axis=1), kind="stable")[: 3 * marks]
        seeds: Floats = spots[neediest, lack[neediest].argmax(axis=1)]
        return seeds

    def _trace(self, seeds: Floats, wanted: Floats, plan: Pass, length: float):
        """Paths through the seeds along the grain, and which of their points to keep."""
        reach = plan.reach * self._unit
        field = grain(self._study.target[::2, ::2], max(0.12 * reach, 0.5), reach / 2)
        field += SLANT * 0.02 / np.sqrt(reach)
        turn = plan.turn + self._rng.normal(0, 0.07, len(seeds))
        stride = length / (2 * STEPS) * self._rng.uniform(0.7, 1.3, (len(seeds), 1))
        colour = opponent(sample(wanted, seeds))
        paths = np.repeat(seeds[:, None], 2 * STEPS + 1, axis=1)
        kept = np.zeros(paths.shape[:2], bool)
        kept[:, STEPS] = sample(self._allowed, seeds)
        kept[:, STEPS] = True
        for sense in 1, -1:
            at, going = seeds, sample(self._allowed, seeds)
            way = sense * heading(sample(field, seeds / 2), turn)
            for step in range(1, STEPS + 1):
                pull = heading(sample(field, at / 2), turn)
                agreement = (pull * way).sum(axis=1, keepdims=True)
                way = way + 0.6 * pull * agreement**3
                way /= np.sqrt(squared(way))[:, None]
                at = at + stride * way
                change = squared(opponent(sample(wanted, at)) - colour)
                going = going & (change < plan.tolerance**2) & sample(self._allowed, at)
                paths[:, STEPS + sense * step], kept[:, STEPS + sense * step] = at, going
        return paths, kept

    def _knots(self, path: Floats) -> list[list[int]]:
        count = 3 + (len(path) > 16)
        chosen = [round(n * (len(path) - 1) / (count - 1)) for n in range(count)]
        knots: list[list[int]] = np.rint(path[chosen] * self._study.scale).astype(int).tolist()
        return knots
