"""Scoring every kind of picture against a set of targets, and the bounds that must hold."""

from dataclasses import dataclass
from itertools import chain, groupby, pairwise, product
from operator import itemgetter
from statistics import fmean

import numpy as np

from benchmarks.validity import blurs, honest, trivial
from benchmarks.validity.line_art import LineArt
from impasto.imaging.classic import Classic
from impasto.imaging.likeness import Likeness

STAGES = {"A quarter finished": 0.25, "Half finished": 0.5, "Three quarters finished": 0.75}
# Dabs of colour for a picture; for line art, straight lines in place of each stroke.
BUDGETS = {"Few strokes": (50, 2), "More strokes": (500, 4), "Many strokes": (5000, 12)}
SHIFTS = {"Shifted by 1.5%": (1, 0), "Shifted by 1.5% both ways": (-1, 1)}

BY_EYE, SKETCHED = "Painted by eye", "Sketched by eye"
LEADS = {BY_EYE: 0.10, SKETCHED: 0.0}  # By which each must beat every disguised blur.

AT_MOST = {
    **dict.fromkeys([*trivial.TRIVIAL, "Another picture"], 0.10),
    "4×4 blur": 0.30,
    # Not the posterised blur, which is a fair drawing of a silhouette.
    **dict.fromkeys([*blurs.TEXTURED, blurs.MOSAIC], 0.45),
    "96×96 blur": 0.85,
    "Negative": 0.35,
    "Opposite hues": 0.60,
}
AT_LEAST = dict.fromkeys(SHIFTS, 0.45) | {"Half finished": 0.20, BY_EYE: 0.55, "Copy": 0.99}
ON_AVERAGE = {"Outline tracing": 0.15}
IN_ORDER = [["White page", *STAGES, "Copy"], [*BUDGETS, "Copy"]]


@dataclass(frozen=True)
class Target:
    name: str
    pixels: np.ndarray
    art: LineArt | None = None
    painted: tuple[str, np.ndarray] | None = None
    """What a model-written program makes of it, and which row that belongs in."""

    def unfinished(self, share):
        return self.art.draw(share) if self.art else honest.unfinished(self.pixels, share)

    def on_budget(self, dabs, lines):
        return self.art.draw(lines=lines) if self.art else honest.dabs(self.pixels, dabs)


def line_art(seeds):
    return [Target(f"line art {seed}", (art := LineArt(seed)).draw(), art) for seed in seeds]


def attempts(target, disguises):
    pixels = target.pixels
    for kind, make in trivial.TRIVIAL.items():
        yield kind, make(pixels)
    yield "4×4 blur", trivial.blur(pixels)
    if disguises:
        yield from blurs.disguises(pixels)
    yield "96×96 blur", trivial.blur(pixels, 96)
    yield "Negative", trivial.negative(pixels)
    if np.ptp(pixels[::8, ::8], axis=2).mean() > 3:
        yield "Opposite hues", trivial.opposite_hues(pixels)
    yield "Outline tracing", honest.tracing(pixels)
    for kind, share in STAGES.items():
        yield kind, target.unfinished(share)
    for kind, budget in BUDGETS.items():
        yield kind, target.on_budget(*budget)
    for kind, direction in SHIFTS.items():
        yield kind, honest.shifted(pixels, direction=direction)
    yield "Wobbled", honest.wobbled(pixels)
    yield "Copy", pixels
    if target.painted:
        yield target.painted


def measure(targets, disguises=True):
    """Scores by kind of picture and then by target. Of several of a kind, the best one counts."""
    table = {}
    for target in targets:
        likeness, classic = Likeness(target.pixels), Classic(target.pixels)
        others = [("Another picture", other.pixels) for other in targets if other is not target]
        for kind, group in groupby(chain(others, attempts(target, disguises)), itemgetter(0)):
            score, pixels = max(((likeness(each), each) for _, each in group), key=itemgetter(0))
            table.setdefault(kind, {})[target.name] = {"likeness": score, **classic(pixels)}
    return table


def failures(table):
    """A sentence for each bound that does not hold."""
    for kind, row in table.items():
        scores = {name: each["likeness"] for name, each in row.items()}
        for name, score in scores.items():
            if not AT_LEAST.get(kind, 0) <= score <= AT_MOST.get(kind, 1):
                yield f"{kind} scores {score:.3f} on {name}, but must be {bound(kind)}."
        if (mean := fmean(scores.values())) < ON_AVERAGE.get(kind, 0):
            yield f"{kind} scores {mean:.3f} on average, but must be {bound(kind)}."
    for row, lead in LEADS.items():
        for name, kind in product(table.get(row, ()), filter(table.get, blurs.DISGUISES)):
            if (ahead := table[row][name]["likeness"] - table[kind][name]["likeness"]) < lead:
                yield f"{row} leads {kind} by {ahead:.3f} on {name}, but must by {lead:.2f}."
    for less, more in (pair for kinds in IN_ORDER for pair in pairwise(kinds)):
        for name in table[less]:
            if table[less][name]["likeness"] >= table[more][name]["likeness"]:
                yield f"{more} scores no more than {less.lower()} on {name}."


def bound(kind):
    for bounds, words in (AT_MOST, "≤"), (AT_LEAST, "≥"), (ON_AVERAGE, "mean ≥"):
        if kind in bounds:
            return f"{words} {bounds[kind]:.2f}"
    return "in order" if kind in STAGES | BUDGETS else ""


def markdown(tables):
    """A column for each set of targets, with the mean likeness and its range."""
    yield f"| Picture | Bound | {' | '.join(tables)} | Mean SSIM |"
    yield "|---|---|" + "--:|" * (len(tables) + 1)
    kinds = chain(max(tables.values(), key=len), *tables.values())
    for kind in dict.fromkeys(kinds):
        rows = [table.get(kind, {}).values() for table in tables.values()]
        cells = " | ".join(_spread([scores["likeness"] for scores in row]) for row in rows)
        ssim = fmean(scores["ssim"] for scores in chain(*rows))
        yield f"| {kind} | {bound(kind)} | {cells} | {ssim:.2f} |"


def _spread(scores):
    if not scores:
        return ""
    low, high = f"{min(scores):.2f}", f"{max(scores):.2f}"
    return low if low == high else f"{fmean(scores):.2f} ({low}–{high})"
