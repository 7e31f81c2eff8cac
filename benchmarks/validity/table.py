"""Scoring every kind of picture against a set of targets, and the bounds that must hold."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np

from benchmarks.validity import honest, trivial
from benchmarks.validity.line_art import LineArt
from impasto.imaging.classic import Classic
from impasto.imaging.likeness import Likeness

STAGES = {"A quarter finished": 0.25, "Half finished": 0.5, "Three quarters finished": 0.75}
# Dabs of colour for a picture; for line art, straight lines in place of each stroke.
BUDGETS = {"Few strokes": (50, 2), "More strokes": (500, 4), "Many strokes": (5000, 12)}
SHIFTS = {"Shifted by 1.5%": (1, 0), "Shifted by 1.5% both ways": (-1, 1)}

AT_MOST = dict.fromkeys([*trivial.TRIVIAL, "Another picture"], 0.10) | {"4×4 blur": 0.30}
AT_LEAST = dict.fromkeys(SHIFTS, 0.45) | {"Half finished": 0.20, "Copy": 0.99}
ON_AVERAGE = {"Outline tracing": 0.15}
IN_ORDER = [["White page", *STAGES, "Copy"], [*BUDGETS, "Copy"]]


@dataclass(frozen=True)
class Target:
    name: str
    pixels: np.ndarray
    art: LineArt | None = None

    def unfinished(self, share):
        return self.art.draw(share) if self.art else honest.unfinished(self.pixels, share)

    def on_budget(self, dabs, lines):
        return self.art.draw(lines=lines) if self.art else honest.dabs(self.pixels, dabs)


def line_art(seeds):
    return [Target(f"line art {seed}", (art := LineArt(seed)).draw(), art) for seed in seeds]


def attempts(target):
    pixels = target.pixels
    for kind, make in trivial.TRIVIAL.items():
        yield kind, make(pixels)
    yield "4×4 blur", trivial.blur(pixels)
    yield "Outline tracing", honest.tracing(pixels)
    for kind, share in STAGES.items():
        yield kind, target.unfinished(share)
    for kind, budget in BUDGETS.items():
        yield kind, target.on_budget(*budget)
    for kind, direction in SHIFTS.items():
        yield kind, honest.shifted(pixels, direction=direction)
    yield "Wobbled", honest.wobbled(pixels)
    yield "Copy", pixels


def measure(targets):
    """Scores by kind of picture and then by target. "Another picture" is the likest other one."""
    table = {kind: {} for kind in AT_MOST}
    for target in targets:
        likeness, classic = Likeness(target.pixels), Classic(target.pixels)
        others = [other.pixels for other in targets if other is not target]
        likest = [("Another picture", max(others, key=likeness))] if others else []
        for kind, pixels in [*likest, *attempts(target)]:
            scores = {"likeness": likeness(pixels), **classic(pixels)}
            table.setdefault(kind, {})[target.name] = scores
    return {kind: row for kind, row in table.items() if row}


def failures(table):
    """A sentence for each bound that does not hold."""
    for kind, row in table.items():
        scores = {name: each["likeness"] for name, each in row.items()}
        for name, score in scores.items():
            if not AT_LEAST.get(kind, 0) <= score <= AT_MOST.get(kind, 1):
                yield f"{kind} scores {score:.3f} on {name}, but must be {bound(kind)}."
        if (mean := fmean(scores.values())) < ON_AVERAGE.get(kind, 0):
            yield f"{kind} scores {mean:.3f} on average, but must be {bound(kind)}."
    for less, more in (pair for kinds in IN_ORDER for pair in pairwise(kinds)):
        for name in table[less]:
            if table[less][name]["likeness"] >= table[more][name]["likeness"]:
                yield f"{more} scores no more than {less.lower()} on {name}."


def bound(kind):
    for bounds, words in (AT_MOST, "≤"), (AT_LEAST, "≥"), (ON_AVERAGE, "mean ≥"):
        if kind in bounds:
            return f"{words} {bounds[kind]:.2f}"
    return "in order" if kind in STAGES | BUDGETS else ""


def markdown(title, table):
    yield f"| {title} | Lowest | Mean | Highest | Bound | Mean SSIM | Mean RMSE |"
    yield "|---|--:|--:|--:|---|--:|--:|"
    for kind, row in table.items():
        likeness, ssim, rmse = (
            [scores[name] for scores in row.values()] for name in ("likeness", "ssim", "rmse")
        )
        spread = " | ".join(f"{figure(likeness):.2f}" for figure in (min, fmean, max))
        yield f"| {kind} | {spread} | {bound(kind)} | {fmean(ssim):.2f} | {fmean(rmse):.0f} |"
