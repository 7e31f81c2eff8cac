"""Nodes joined by edges."""

import math
from itertools import combinations

from impasto.suites.figures.shapes import CENTRE, Point, circle, line, polar, rounded, towards
from impasto.suites.figures.sketch import Sketch


def graphs(sketch: Sketch) -> None:
    random, (dark, bright, _) = sketch.random, sketch.colours
    count, bearing = sketch.number(3, 24), random.randrange(360)
    radius = int(125 / math.sqrt(count)) + random.randint(0, 6)
    nodes = []
    for k in range(count):
        if count < 8:
            x, y = polar(CENTRE, 360, bearing + 360 * k / count)
        else:
            # A sunflower's spiral spreads any number of points evenly.
            x, y = polar(CENTRE, 430 * math.sqrt((k + 0.5) / count), bearing + 137.5 * k)
        nodes.append((rounded(x) + random.randint(-24, 24), rounded(y) + random.randint(-24, 24)))
    node = sketch.add("node", bright, circle(nodes[0], radius))
    sketch.repeat(node, [(x - nodes[0][0], y - nodes[0][1]) for x, y in nodes[1:]])

    # Each node is first joined to the nearest before it, so that the graph is connected.
    edges = [(min(nodes[:k], key=lambda n: _gap(n, nodes[k])), nodes[k]) for k in range(1, count)]
    others = [pair for pair in combinations(nodes, 2) if pair not in edges]
    others.sort(key=lambda pair: _gap(*pair) * random.uniform(1, 3))
    wanted = int(count * (0.8 + sketch.detail))
    for pair in others:
        if len(edges) >= wanted:
            break
        if all(_clears(*pair, node, radius + 16) for node in nodes if node not in pair):
            edges.append(pair)
    for start, end in edges:
        rim = radius / math.dist(start, end)
        edge = line(towards(start, end, rim), towards(end, start, rim))
        sketch.add("edge", dark, edge, fine=True)
    sketch.ask("circles", nodes)


def _gap(one: Point, other: Point) -> float:
    """The square of the distance, which is exact for whole numbers."""
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _clears(start: Point, end: Point, node: Point, margin: float) -> bool:
    along = (_gap(start, node) + _gap(start, end) - _gap(node, end)) / (2 * _gap(start, end))
    return _gap(towards(start, end, min(max(along, 0), 1)), node) > margin**2


FAMILIES = (graphs,)
