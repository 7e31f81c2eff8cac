"""One pass of hatching: where strokes go, and what each is drawn with."""

import math
from typing import Any

import numpy as np
from scipy import ndimage

from impasto.core.target_analysis import (
    SLANT,
    Floats,
    Mask,
    TargetAnalysis,
    blur,
    grain,
    heading,
    lightness,
    opponent,
    sample,
    squared,
)
from impasto.media.pencil.baseline.passes import Pass
from impasto.media.pencil.baseline.pencils import PencilBox, eraser_gains, soft_pencils

STEPS = 12
"""A stroke is traced in this many steps each way from its middle."""
MOST_KNOTS = 4
LEAST_WORTH = 1e-4
USUAL_CONTRAST = 0.05
_KNOTS = (0, 4), (0, 2, 4), (0, 1, 3, 4)

Mark = dict[str, Any]


class Hatcher:
    def __init__(self, analysis: TargetAnalysis, max_width: float) -> None:
        self._analysis, self._max_width = analysis, max_width
        self._box = PencilBox(analysis.target[analysis.missing])
        self._rng = np.random.default_rng(0)
        self._unit = max(analysis.unit, 0.35)
        # Layering softens contrast, so it aims at a little more than the target has.
        self._aim = (1.35 * analysis.target - 0.35 * blur(analysis.target, 8 * self._unit)).clip(
            0, 1
        )
        self._interest = _interest(analysis.target, self._unit)
        self._contrast = _contrast(analysis.target, self._unit)

    def hatch(self, plan: Pass) -> tuple[float, list[Mark], Floats]:
        """A tip, marks that bring the canvas nearer the target (best first), and their lengths."""
        analysis = self._analysis
        if plan.tool == "soft":
            # Grain would drown a faint picture's detail, and firmer strokes leave less of it.
            plan = plan._replace(firmest=min(plan.firmest + 0.35 * (1 - self._contrast), 1))
        elif plan.tool == "eraser":
            plan = plan._replace(firmest=plan.firmest * self._contrast)
        tip = round(min(max(plan.width * self._unit * analysis.scale, 1), self._max_width), 1)
        width, length = tip / analysis.scale, plan.length * self._unit
        wanted = blur(self._aim, 0.45 * width - 0.3)
        present = blur(analysis.canvas(), max(0.45 * width - 0.3, 0.8))
        allowed = analysis.missing
        if not analysis.from_blank:
            allowed = ndimage.minimum_filter(allowed, int(width) + 1)
        seeds = self._seeds(wanted, present, allowed, width * length / plan.layers, plan)
        paths, kept = self._trace(seeds, wanted, allowed, plan, length)

        steps = kept.sum(axis=1)
        weights = (kept / steps[:, None]).astype(np.float32)
        goal, now = (
            np.einsum("spc,sp->sc", sample(each, paths), weights) for each in (wanted, present)
        )
        goal = np.clip(now + plan.strength * (goal - now), 0, 1)
        pressures = np.full(len(seeds), plan.firmest)
        if plan.tool == "hard":
            colours, pressures, gains = self._box.choose(goal, now, plan, self._rng)
        elif plan.tool == "soft":
            colours, gains = soft_pencils(goal, now, plan)
        else:
            colours, gains = goal, eraser_gains(goal, now, plan)
        worth = gains * np.sqrt(steps) * sample(self._interest, seeds)
        worth *= (steps > 2) & (pressures > 0.12)
        least = LEAST_WORTH * self._contrast**2
        best = np.argsort(-worth, kind="stable")[: min(plan.marks, (worth > least).sum())]
        knots = _knots(paths[best] * analysis.scale, kept[best])
        marks = [
            {
                "type": "curve" if len(points) > 2 else "line",
                "points": points,
                "color": colour,
                "pressure": round(float(pressures[each]), 2),
            }
            for each, points, colour in zip(best, knots, _hex_codes(colours[best]), strict=True)
        ]
        # A curve is a little longer than the lines between its points.
        lengths = [1.15 * sum(map(math.dist, points, points[1:])) for points in knots]
        return tip, marks, np.array(lengths)

    def _seeds(
        self, wanted: Floats, present: Floats, allowed: Mask, area: float, plan: Pass
    ) -> Floats:
        """The spot that lacks the most, of a few in each cell of a grid."""
        width, height = self._analysis.size
        pitch = min(math.sqrt(area), width, height)
        rows, columns = np.indices((math.ceil(height / pitch), math.ceil(width / pitch)))
        cells = np.stack([columns, rows], axis=2).reshape(-1, 1, 2)
        spots = (cells + self._rng.uniform(0, 1, (len(cells), 4, 2))) * pitch
        lack = sample(present, spots) - sample(wanted, spots)
        need = squared(opponent(lack)) * sample(self._interest, spots) * sample(allowed, spots)
        # A pencil can hardly lighten, and an eraser cannot darken.
        need *= np.where(lightness(lack) > 0, *((0, 1) if plan.tool == "eraser" else (1, 0.3)))
        greatest = need.max(axis=1)
        neediest = np.argsort(-greatest, kind="stable")[: min(2 * plan.marks, (greatest > 0).sum())]
        seeds: Floats = spots[neediest, need[neediest].argmax(axis=1)]
        return seeds

    def _trace(
        self, seeds: Floats, wanted: Floats, allowed: Mask, plan: Pass, length: float
    ) -> tuple[Floats, Mask]:
        """Paths through the seeds along the grain, and which of their points to keep."""
        reach = plan.reach * self._unit
        field = grain(wanted[::2, ::2], max(0.08 * reach, 0.4), reach / 2)
        field += SLANT * 0.012 * plan.reach**0.1
        turn = plan.turn + self._rng.normal(0, 0.05, len(seeds))
        stride = length / (2 * STEPS) * self._rng.uniform(0.7, 1.3, (len(seeds), 1))
        colour = opponent(sample(wanted, seeds))
        paths = np.repeat(seeds[:, None], 2 * STEPS + 1, axis=1)
        kept = np.ones(paths.shape[:2], bool)
        for sense in 1, -1:
            at, going = seeds, kept[:, STEPS]
            way = sense * heading(sample(field, seeds / 2), turn)
            for step in range(1, STEPS + 1):
                pull = heading(sample(field, at / 2), turn)
                way = way + 0.4 * pull * (pull * way).sum(axis=1, keepdims=True) ** 3
                way /= np.sqrt(squared(way))[:, None]
                at = at + stride * way
                change = squared(opponent(sample(wanted, at)) - colour)
                going = going & (change < plan.tolerance**2) & sample(allowed, at)
                paths[:, STEPS + sense * step], kept[:, STEPS + sense * step] = at, going
        return paths, kept


def _hex_codes(colours: Floats) -> list[str]:
    digits = np.clip(colours * 255 + 0.5, 0, 255).astype(np.uint8).tobytes().hex()
    return [f"#{digits[at : at + 6]}" for at in range(0, len(digits), 6)]


def _contrast(picture: Floats, unit: float) -> float:
    """The strength of its detail, as a share of a usual picture's, from 0.25 to 1."""
    light = lightness(picture[::2, ::2])
    detail = blur(light, 0.5 * unit) - blur(light, 4 * unit)
    return min(max(float(detail.std()) / USUAL_CONTRAST, 0.25), 1.0)


def _interest(picture: Floats, unit: float) -> Floats:
    """How much a mistake matters: more in the light, and towards the middle."""
    rows, columns = (np.linspace(-1, 1, side, dtype=np.float32) for side in picture.shape[:2])
    central = 1 + 1.5 * np.exp(-2.5 * ((rows[:, None] + 0.15) ** 2 + columns**2))
    interest: Floats = central * (0.5 + blur(lightness(picture), 6 * unit).clip(0, 0.5))
    return interest


def _knots(paths: Floats, kept: Mask) -> list[list[list[float]]]:
    """For each path, as few points as will carry a curve along it."""
    first, steps = kept.argmax(axis=1)[:, None], kept.sum(axis=1)[:, None] - 1
    at = np.rint(first + steps * np.array([0, 1 / 3, 1 / 2, 2 / 3, 1])).astype(int)
    points = np.take_along_axis(paths, at[..., None], axis=1)
    start, middle, end = points[:, 0], points[:, 2], points[:, 4]
    long, bent = squared(end - start) > 50**2, squared(middle - (start + end) / 2) > 0.5
    short = squared(end - start) < 12**2
    fine, whole = points.round(1).tolist(), np.rint(points).astype(int).tolist()
    return [
        [(fine if short[n] else whole)[n][k] for k in _KNOTS[1 + long[n] if bent[n] else 0]]
        for n in range(len(points))
    ]
