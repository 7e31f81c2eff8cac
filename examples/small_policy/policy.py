"""Drawing with the networks: many drawings at once, one stroke after another."""

import numpy as np

from examples.small_policy import network
from examples.small_policy.sight import LIFT, SIDE, Pen

MOST_POINTS = 64
WIDEST = 3.0


def draw(weights, pages, budgets, *, explored=None, random=None, size=(SIDE, SIDE)):
    """The calls of each drawing, and the explored network's features, choices and drawing numbers.

    That network's choices are sampled with `random`. The others take their likeliest choice.
    """
    pens, calls, log = [Pen(page) for page in pages], [[] for _ in pages], []

    def choose(name, drawings, features):
        features = np.array(features)
        found = network.outputs(weights, name, features)
        if name == "ink":
            is_sampled = name == explored
            chosen = random.normal(found, network.INK_SPREAD) if is_sampled else found
        elif name == explored:
            totals = np.exp(found - found.max(axis=1, keepdims=True)).cumsum(axis=1)
            chosen = (totals < random.random((len(found), 1), "f4") * totals[:, -1:]).sum(axis=1)
        else:
            if name == "move":  # The pen lifts only if that is likelier than all moves together.
                found[:, LIFT] -= np.logaddexp.reduce(found[:, :LIFT], 1) - found[:, :LIFT].max(1)
            chosen = found.argmax(axis=1)
        if name == explored:
            log.append((features, chosen, drawings))
        return zip(drawings, chosen.tolist(), strict=True)

    strokes_left, lifted, down = list(budgets), list(range(len(pens))), []
    while lifted or down:
        offers = {i: offer for i in lifted if strokes_left[i] and (offer := pens[i].places())}
        if offers:
            for i, place in choose("start", list(offers), [seen for _, seen in offers.values()]):
                pens[i].put_down(offers[i][0][place])
                strokes_left[i] -= 1
                down.append(i)
        moves = list(choose("move", down, [pens[i].look() for i in down])) if down else []
        lifted, down = [], []
        for i, move in moves:
            if move != LIFT:
                pens[i].move(move)
            (lifted if move == LIFT or len(pens[i].path) == MOST_POINTS else down).append(i)
        if drawn := [i for i in lifted if len(pens[i].path) > 1]:
            for i, ink in choose("ink", drawn, [pens[i].colours() for i in drawn]):
                calls[i].append(_call(pens[i].path, ink, size))
    return calls, [*map(np.concatenate, zip(*log, strict=True))]


def _call(path, ink, size):
    scale = np.array(size) / SIDE
    *colour, width = np.clip(ink, 0.02, 0.95).tolist()
    args = {
        "points": (np.array(path).view(float).reshape(-1, 2) * scale).round(1).tolist(),
        "color": f"#{bytes(round(255 * channel) for channel in colour).hex()}",
        "width": round(WIDEST * width * scale.min(), 2),
    }
    return {"tool": "draw_polyline", "args": args}
