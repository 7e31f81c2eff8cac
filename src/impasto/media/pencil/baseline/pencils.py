"""A box of pencils, and choosing the one that a spot needs."""

import numpy as np

from impasto.core.target_analysis import Floats, main_colours, opponent, squared
from impasto.media.pencil.baseline.passes import Pass
from impasto.media.pencil.kernel import SLIP

STAPLES = [
    "ffffff", "fff3b0", "ffd81e", "f2a31b", "e8641e", "c8283c", "e58aa0", "7a2048", "5b2a86",
    "8f86d0", "1a2260", "1f4fc0", "4aa3e0", "0f6f7a", "14502f", "4f9a3a", "a8c03a", "b5782d",
    "7a3a1a", "3a2014", "0c0a10",
]  # fmt: skip
MATCHED_PENCILS = 28
MOST_BEYOND = 0.2

PRESSURES = np.array([0.0, 0.2, 0.4, 0.6, 0.8, 1.0])
COVERAGE = np.array([0.0, 0.03, 0.11, 0.22, 0.37, 0.53])
"""How far one stroke at each pressure takes the paper towards the pencil's colour."""
SOFT_COVERAGE = np.array([0.0, 0.1, 0.3, 0.57, 0.74, 0.8])
"""The same for a soft lead."""


def depth(colours: Floats) -> Floats:
    """The scale on which layers of pigment add up."""
    return 1 - np.sqrt(colours)


class PencilBox:
    """An artist's usual colours, and richer versions of the picture's own."""

    def __init__(self, colours: Floats) -> None:
        own = depth(main_colours(colours, MATCHED_PENCILS))
        grey = own.mean(axis=1, keepdims=True)
        richer = np.clip(1.35 * grey + 0.07 + 1.9 * (own - grey), 0, 0.95)
        staples = np.array([list(bytes.fromhex(code)) for code in STAPLES]) / 255
        self._depths = np.vstack([richer, depth(staples)]).astype(np.float32)

    def choose(
        self, wanted: Floats, present: Floats, plan: Pass, rng: np.random.Generator
    ) -> tuple[Floats, Floats, Floats]:
        """For each spot: a pencil's colour, a pressure, and how much nearer they would bring it."""
        layers = max(0.8 * plan.layers, 1)
        goal, now = depth(wanted)[:, None], depth(present)[:, None]
        fullness = np.clip(now.max(axis=2) / (goal.max(axis=2) + 0.08), 0, 1)[..., None] ** 2
        slope = 2 - goal - now
        lack = opponent((goal - now) * slope)
        effect = opponent((self._depths - 0.6 * fullness * now) * slope)
        amount = (lack * effect).sum(axis=2) / (squared(effect) + 1e-9)
        amount = np.clip(amount, 0, np.interp(plan.firmest, PRESSURES, COVERAGE) * layers)
        gain = squared(lack) - squared(lack - amount[..., None] * effect)
        # A pencil far from the colour wanted leaves a harsh grain. Chance varies the mixture.
        harshness = amount * squared(opponent((self._depths - goal) * slope))
        merit = (gain - 0.05 * harshness) * rng.uniform(0.9, 1, gain.shape)
        best = merit.argmax(axis=1)
        spots = np.arange(len(best))
        pressure = np.interp(amount[spots, best] / layers, COVERAGE, PRESSURES)
        return (1 - self._depths[best]) ** 2, pressure, merit[spots, best]


def soft_pencils(wanted: Floats, present: Floats, plan: Pass) -> tuple[Floats, Floats]:
    """For each spot: the colour of a soft pencil, and how much nearer it would bring the spot."""
    goal, now = depth(wanted), depth(present)
    # A pale pencil slips on paper that is already full.
    fullness = np.minimum(now.max(axis=1) / (goal.max(axis=1) + 1e-3), 1)
    grip = 1 - SLIP * wanted.max(axis=1) * fullness
    coverage = np.interp(plan.firmest, PRESSURES, SOFT_COVERAGE) * grip[:, None]
    coverage = 1 - (1 - coverage) ** max(plan.layers - 0.5, 1)
    # It covers only in part, so it is chosen beyond the goal, but not so far as to look harsh.
    beyond = (goal - now) * (1 / coverage - 1)
    room = np.where(beyond < 0, np.minimum(goal + 0.02, MOST_BEYOND), MOST_BEYOND)
    beyond /= np.maximum((np.abs(beyond) / room).max(axis=1, keepdims=True), 1)
    pencil = np.clip(goal + beyond, 0, 1)
    after = (1 - now - coverage * (pencil - now)) ** 2
    return (1 - pencil) ** 2, _gain(wanted, present, after)


def eraser_gains(wanted: Floats, present: Floats, plan: Pass) -> Floats:
    return _gain(wanted, present, (1 - depth(present) * (1 - plan.firmest)) ** 2)


def _gain(wanted: Floats, before: Floats, after: Floats) -> Floats:
    return squared(opponent(wanted - before)) - squared(opponent(wanted - after))
