"""Learning from the demonstrations that `impasto export` wrote."""

import json
from collections import defaultdict
from io import BytesIO

import numpy as np
import pyarrow.parquet as pq
from PIL import Image, ImageColor
from scipy.interpolate import make_interp_spline

from examples.small_policy.policy import WIDEST
from examples.small_policy.sight import LIFT, MOVES, PLACES, STEPS, TURNS, Page, Pen

SPACING = 0.5
"""In pixels, between the points of a demonstrated stroke as the pen follows it."""
BATCHES = {"start": 32, "move": 256, "ink": 64}


def demonstrated_choices(path, random, passes):
    """For each network, the features and the right choices, from following each demonstration."""
    log = defaultdict(list)
    for row in pq.read_table(path).to_pylist():
        opening = row["messages"][1]["content"]
        if opening[0]["text"] != "The target:":
            continue
        shown = row["images"][: sum(part["type"] == "image" for part in opening)]
        page = Page(*(Image.open(BytesIO(image["bytes"])) for image in shown))
        calls = [call["function"] for each in row["messages"] for call in each["tool_calls"] or ()]
        strokes = [_stroke(call) for call in calls if call["name"].startswith("draw_")]
        for _ in range(passes):
            _follow(Pen(page, random), strokes, random, log)
    return {name: [*map(np.array, zip(*log[name], strict=True))] for name in log}


def imitate(optimiser, choices, random, share_done):
    """One step for each network."""
    for name, (features, chosen) in choices.items():
        batch = random.integers(len(features), size=BATCHES[name])
        credit = np.ones(len(batch), "f4")
        optimiser.step(name, (features[batch], chosen[batch], credit), 0.01 * (1 - share_done))


def _stroke(call):
    """Its points, evenly spaced, and its ink."""
    args = json.loads(call["arguments"])
    corners = args.get("points") or [(args["x1"], args["y1"]), (args["x2"], args["y2"])]
    degree = min(3 if call["name"] == "draw_spline" else 1, len(corners) - 1)
    curve = make_interp_spline(range(len(corners)), np.array(corners) @ [1, 1j], k=degree)
    points = curve(np.linspace(0, len(corners) - 1, 16 * len(corners) - 15))
    lengths = np.cumsum([0, *np.abs(np.diff(points))])
    ink = [*np.array(ImageColor.getrgb(args["color"])) / 255, args["width"] / WIDEST]
    return np.interp(np.arange(0, lengths[-1], SPACING), lengths, points), np.array(ink, "f4")


def _follow(pen, strokes, random, log):
    """Either way along each stroke, with an unsteady hand, so that it learns to steer back."""
    order = random.permutation(len(strokes))
    for done, number in enumerate(order):
        points, ink = strokes[number]
        points = points[:: random.choice([1, -1])]
        if offer := pen.places():
            ends = np.concatenate([strokes[other][0][[0, -1]] for other in order[done:]])
            nearest = np.abs(offer[0][:, None] - ends).min(axis=1).argmin()
            log["start"].append((offer[1], np.eye(1, PLACES, nearest, "f4")[0]))
        at = random.integers(len(points)) // 4 if random.random() < 0.5 else 0
        pen.put_down(points[at] + complex(*random.normal(0, 0.4, 2)))
        while at + STEPS[0] / SPACING / 2 < len(points):
            step, turn, at = _next_move(pen, points, at)
            log["move"].append((pen.look(), _near(step, turn)))
            unsteady = np.argmax(_near(step, turn + random.normal(0, 0.08)))
            pen.move(int(unsteady))
        log["move"].append((pen.look(), np.eye(1, MOVES, LIFT, "f4")[0]))
        log["ink"].append((pen.colours(), ink))


def _next_move(pen, points, at):
    """The long step where the stroke is nearly straight, and the short one elsewhere."""
    short, long = (at + round(step / SPACING) for step in STEPS)
    is_straight = long < len(points) and (
        abs(points[(at + long) // 2] - (points[at] + points[long]) / 2) < 0.6
    )
    ahead = long if is_straight else min(short, len(points) - 1)
    return int(is_straight), np.angle((points[ahead] - pen.path[-1]) / pen.heading), ahead


def _near(step, turn):
    """The two moves on either side of a turn, each with its share."""
    place = (turn + np.pi) / (2 * np.pi) * len(TURNS)
    shares = np.zeros(MOVES, "f4")
    for side, share in enumerate([1 - place % 1, place % 1]):
        shares[step * len(TURNS) + (int(place // 1) + side) % len(TURNS)] = share
    return shares
