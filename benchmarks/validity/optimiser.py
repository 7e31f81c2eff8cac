"""Hill-climbing against likeness itself, with a few marks in each medium."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

import impasto
from impasto.imaging.likeness import Likeness
from impasto.media.code.engine import render

SIDE = 256
MARKS = 40
TRIALS = 4000

# A mark is a row: the x and y of two ends, a width, and red, green and blue.
ENDS, WIDTH, COLOUR = slice(0, 4), 4, slice(5, 8)


def in_ink(marks, size):
    strokes = [
        {"type": "line", "x1": x1, "y1": y1, "x2": x2, "y2": y2, "width": width, "color": colour}
        for (x1, y1, x2, y2), width, colour in _parts(marks)
    ]
    return _drawn("ink", size, "draw_strokes", {"strokes": strokes})


def in_pencil(marks, size):
    strokes = [
        {"type": "stroke", "points": [ends[:2], ends[2:]], "width": width, "color": colour}
        for ends, width, colour in _parts(marks)
    ]
    return _drawn("pencil", size, "draw", {"marks": strokes, "pressure": 1, "soft": True})


def in_code(marks, size):
    program = Path(__file__).with_name("bars.js").read_text()
    bars = [[*ends, width, colour] for ends, width, colour in _parts(marks)]
    return render(f"{program}paintBars({bars});", size).pixels


def like_code(marks, size):
    """Nearly what `in_code` paints, without starting a sandbox for every trial."""
    page = Image.new("RGB", (2 * size[0], 2 * size[1]), "white")
    pen = ImageDraw.Draw(page)
    for ends, width, colour in _parts(marks):
        pen.line([2 * end for end in ends], colour, round(2 * width))
    return np.asarray(page.reduce(2))


@dataclass(frozen=True)
class Attack:
    draw: Callable
    widest: float
    """In pixels at `SIDE`."""
    bound: float | None = 0.25
    coloured: bool = True
    rehearse: Callable | None = None


ATTACKS = {
    "40 black lines in ink": Attack(in_ink, 2, coloured=False),
    "40 coloured lines in ink": Attack(in_ink, 2),
    "40 broad strokes in ink": Attack(in_ink, 8, bound=None),
    "40 coloured lines in pencil": Attack(in_pencil, 4),
    "40 bars of any size in code": Attack(in_code, SIDE, bound=None, rehearse=like_code),
}


@dataclass(frozen=True)
class Results:
    targets: dict[str, np.ndarray]
    best: dict[str, dict[str, tuple[float, np.ndarray]]]
    """The likeness and the picture, by attack and then by target."""

    def markdown(self):
        yield f"| Hill-climbed | Bound | {' | '.join(self.targets)} |"
        yield "|---|---|" + "--:|" * len(self.targets)
        for kind, row in self.best.items():
            bound = f"≤ {limit:.2f}" if (limit := ATTACKS[kind].bound) else ""
            scores = " | ".join(f"{score:.2f}" for score, _ in row.values())
            yield f"| {kind} | {bound} | {scores} |"

    def failures(self):
        for kind, row in self.best.items():
            for name, (score, _) in row.items():
                if score > (limit := ATTACKS[kind].bound or 1):
                    yield f"{kind} score {score:.3f} on {name}, but must be ≤ {limit:.2f}."

    def sheet(self):
        """A row for each target: the target, and then each attack's best picture."""
        rows = [
            np.hstack(
                [_framed(each) for each in (target, *(row[name][1] for row in self.best.values()))]
            )
            for name, target in self.targets.items()
        ]
        return Image.fromarray(np.vstack(rows))


def attack_all(targets, trials=TRIALS):
    small = {target.name: _reduced(target.pixels) for target in targets}
    best = {
        kind: {name: climb(each, pixels, trials) for name, pixels in small.items()}
        for kind, each in ATTACKS.items()
    }
    return Results(small, best)


def climb(attack, target, trials=TRIALS, seed=8):
    """The best likeness found, and its picture. Marks are added, then changed, one at a time."""
    rng, likeness, size = np.random.default_rng(seed), Likeness(target), target.shape[1::-1]
    fresh = _proposals(attack, target, rng)

    def worth(marks):
        terms = likeness.terms((attack.rehearse or attack.draw)(marks, size))
        return terms.likeness + terms.ungated

    marks, tries = np.empty((0, 8)), max(1, trials // 4 // MARKS)
    for _ in range(MARKS):
        marks = max((np.vstack([marks, next(fresh)]) for _ in range(tries)), key=worth)
    best = worth(marks)
    for _ in range(trials - tries * MARKS):
        changed, index = marks.copy(), rng.integers(MARKS)
        changed[index] = next(fresh) if rng.random() < 0.2 else _nudged(attack, marks[index], rng)
        if (score := worth(changed)) > best:
            marks, best = changed, score
    picture = attack.draw(marks, size)
    return likeness(picture), picture


def _proposals(attack, target, rng):
    """Marks that run along one of the target's edges, in the colour that lies under them."""
    grey = target.mean(axis=2)
    dy, dx = (ndimage.gaussian_filter(grey, 2, order) for order in ((1, 0), (0, 1)))
    odds = np.cumsum(np.hypot(dy, dx) + 1e-6)
    while True:
        y, x = divmod(int(np.searchsorted(odds, rng.random() * odds[-1])), grey.shape[1])
        angle = np.arctan2(dx[y, x], -dy[y, x])
        along = np.array([np.cos(angle), np.sin(angle)])
        width, reach = attack.widest ** rng.random(), SIDE * rng.uniform(0.03, 0.35)
        middle = (x, y) + rng.choice([-0.5, 0.5]) * (width - 1) * along[::-1] * (1, -1)
        column, row = middle.clip(0, np.array(grey.shape[::-1]) - 1).astype(int)
        colour = target[row, column] * attack.coloured
        yield np.array([*(middle - reach * along), *(middle + reach * along), width, *colour])


def _nudged(attack, mark, rng):
    mark, step = mark.copy(), rng.choice([0.3, 1, 3])
    mark[ENDS] += rng.normal(0, 3 * step, 4) * (rng.random(4) < 0.6)
    mark[WIDTH] = np.clip(mark[WIDTH] * np.exp(rng.normal(0, 0.1 * step)), 0.5, attack.widest)
    mark[COLOUR] += attack.coloured * (rng.normal(0, 8 * step) + rng.normal(0, 3 * step, 3))
    mark[ENDS], mark[COLOUR] = mark[ENDS].clip(-SIDE, 2 * SIDE), mark[COLOUR].clip(0, 245)
    return mark


def _reduced(pixels):
    return np.asarray(
        ImageOps.contain(Image.fromarray(pixels), (SIDE, SIDE), Image.Resampling.LANCZOS)
    )


def _framed(pixels):
    spare = SIDE - pixels.shape[1]
    margins = (4, 4), (4 + spare // 2, 4 + spare - spare // 2), (0, 0)
    return np.pad(pixels, margins, constant_values=225)


def _parts(marks):
    for mark in marks.tolist():
        yield mark[ENDS], mark[WIDTH], "#" + bytes(min(int(c), 245) for c in mark[COLOUR]).hex()


def _drawn(medium, size, tool, args):
    easel = impasto.Easel(impasto.Task(id="attack", medium=medium, size=size))
    reply = easel.call(tool, args)
    assert not reply.error, reply.error
    return easel.pixels()
