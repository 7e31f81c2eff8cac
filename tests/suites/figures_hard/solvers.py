"""A solver for each completion, which shares no code with the suite.

A solver is given only what an agent has: the brief, and the lines on the canvas with each point
misread by up to a pixel. It tries every answer that the brief allows, asserts that exactly one
fits, and returns that answer as paths, each with its colour if the brief does not give it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, product
from random import Random

import numpy as np

MISREAD = 1.0


@dataclass
class SeenLine:
    points: np.ndarray
    colour: str
    width: float
    curved: bool

    @property
    def is_closed(self):
        return abs(self.points[0] - self.points[-1]) < 3 * MISREAD


def solve(task, solver):
    """The ink calls of the answer."""
    random, lines = Random(task.id), []
    for stroke in (stroke for part in task.key.parts if part.given for stroke in part.strokes):
        args = stroke["args"]
        points = args.get("points") or [(args["x1"], args["y1"]), (args["x2"], args["y2"])]
        errors = [MISREAD * random.random() * 1j ** (4 * random.random()) for _ in points]
        seen = np.array(points) @ (1, 1j) + errors
        lines.append(SeenLine(seen, args["color"], args["width"], stroke["tool"] == "draw_spline"))
    random.shuffle(lines)
    [width] = numbers(task.brief, r"line width of (\S+) px")
    stated = re.search(r"Draw in the colour (#\w+)", task.brief)
    calls = []
    for answer in solver(task.brief, lines):
        path, colour = answer if isinstance(answer, tuple) else (answer, stated[1])
        for first in range(0, len(path) - 1, 63):
            points = [[z.real, z.imag] for z in map(complex, path[first : first + 64])]
            calls.append(("draw_polyline", {"points": points, "color": colour, "width": width}))
    return calls


def numbers(brief, pattern):
    return [float(text) for text in re.search(pattern, brief).groups()]


def points_in(brief):
    return [complex(float(x), float(y)) for x, y in re.findall(r"\((-?\d+), (-?\d+)\)", brief)]


def on_grid(brief, points):
    [pitch] = numbers(brief, r"Its points are (\S+) px apart, and one of them is \(0, 0\)")
    snapped = np.round(np.asarray(points) / pitch) * pitch
    assert abs(snapped - points).max() <= MISREAD + 0.1
    return snapped


def only(candidates):
    [one] = candidates
    return one


def cross(one, other):
    return (np.conj(one) * other).imag


def meeting(start, way, other_start, other_way):
    """How far along each of two lines they meet."""
    turning = cross(way, other_way) or 1e-12
    return cross(other_start - start, other_way) / turning, cross(
        other_start - start, way
    ) / turning


def distance_to(points, start, end):
    share = np.clip(((points - start) / (end - start)).real, 0, 1)
    return abs(start + share * (end - start) - points)


def maze(brief, lines):
    side, cell = numbers(brief, r"maze of (\d+) by \d+ square cells, each (\d+) px")
    corner, walls, ends = points_in(brief)[0], set(), []
    for line in lines:
        points = (line.points - corner) / cell
        if line.curved:
            ends.append(np.round(points.mean() - 0.5 - 0.5j) + 0.5 + 0.5j)
            continue
        for start, end in pairwise(np.round(points)):
            length = int(abs(end - start))
            walls |= {start + np.round((end - start) / length) * (k + 0.5) for k in range(length)}
    came_from, queue = {ends[0]: None}, [ends[0]]
    for here in queue:
        for way in 1, -1, 1j, -1j:
            if here + way / 2 not in walls and here + way != came_from[here]:
                assert here + way not in came_from, "There is a second route."
                came_from[here + way] = here
                queue.append(here + way)
    assert len(queue) == side**2
    route = [ends[1]]
    while came_from[route[-1]] is not None:
        route.append(came_from[route[-1]])
    return [corner + cell * np.array(route)]


def reflection(brief, lines):
    mirror = only(line for line in lines if len(line.points) == 2)
    start, end = on_grid(brief, mirror.points)
    normal = 1j * (end - start) / abs(end - start)
    for line in lines:
        if line is not mirror:
            points = line.points if line.curved else on_grid(brief, line.points)
            yield points - 2 * normal * ((points - start) * np.conj(normal)).real, line.colour


def series(brief, lines):
    [wanted] = numbers(brief, r"Draw the next (\d+)")
    shapes = [line.points[:-1] for line in lines if len(line.points) > 2]
    shapes.sort(key=lambda shape: -shape.std())
    first, seen = on_grid(brief, shapes[0]), len(shapes)
    growths = range(-20, 21) if "differs from the turn before" in brief else [0]
    steps, fits = np.arange(seen + wanted), set()
    # Any corner of the second shape might be the image of the first shape's first corner.
    for second in (np.roll(shapes[1], k) for k in range(len(first))):
        factor, shift = np.polyfit(first, second, 1)
        if abs(factor * first + shift - second).max() > 4 * MISREAD:
            continue
        centres = np.round(shift / (1 - factor) / 8) * 8 + 8 * np.array(
            [complex(x, y) for x, y in product(range(-3, 4), repeat=2)]
        )
        percents = round(100 * abs(factor)) + np.arange(-2, 3)
        angles = round(np.angle(factor, deg=True)) + np.arange(-2, 3)
        for centre, percent, angle in product(centres, percents, angles):
            image = centre + percent / 100 * 1j ** (angle / 90) * (first - centre)
            if abs(image - second).max() > 1.5 * MISREAD:
                continue
            for growth in growths:
                turns = angle * steps + growth * steps * (steps - 1) / 2
                terms = centre + np.outer(
                    (percent / 100) ** steps * 1j ** (turns / 90), first - centre
                )
                errors = [
                    abs(a[:, None] - b).min(axis=1) for a, b in zip(terms, shapes, strict=False)
                ]
                if np.max(errors) <= 1.5 * MISREAD:
                    fits.add(tuple(map(tuple, terms[seen:].round(3))))
    return [[*term, term[0]] for term in only(fits)]


def tiling(brief, lines):
    side, cell = numbers(brief, r"pattern of (\d+) by \d+ square tiles, each (\d+) px")
    side, (first, last) = int(side), points_in(brief)
    tiles = defaultdict(set)
    for line in lines:
        points = (line.points - first) / cell
        place = np.round(points.mean() - 0.5 - 0.5j)
        tiles[place].add(frozenset(np.round(2 * (points[[0, -1]] - place) - 1 - 1j) / 2))
    tiles = {place: frozenset(tile) for place, tile in tiles.items()}
    repeats = []
    for shift in (complex(x, y) for x, y in product(range(-side, side), repeat=2) if x or y):
        pairs = ((tile, tiles[at + shift]) for at, tile in tiles.items() if at + shift in tiles)
        if all(one == other for one, other in pairs):
            repeats += [shift] * (sum(at + shift in tiles for at in tiles) >= 20)
    for x, y in product(range(round((last - first).real / cell)), repeat=2):
        place = complex(x, y)
        assert place not in tiles
        middle = first + cell * (place + 0.5 + 0.5j)
        for start, end in only({tiles[place + s] for s in repeats if place + s in tiles}):
            if start == -end:
                yield middle + cell * np.array([start, end])
            else:
                arc = -end * np.exp(1j * np.angle(start / end) * np.linspace(0, 1, 9))
                yield middle + cell * (start + end + arc)


def solid(brief, lines):
    """Recovers a camera, lifts each top face into space, and draws all that is not yet drawn."""
    vanishing, left, right = points_in(brief)[:3]
    level = (right - left) / abs(right - left)
    foot = left + level * ((vanishing - left) / level).real
    # Any principal point between the horizon and the vanishing point gives the same picture.
    centre, focus = (foot + vanishing) / 2, abs(vanishing - foot) / 2

    def sight(points):
        return np.stack(
            np.broadcast_arrays((points - centre).real, (points - centre).imag, focus), -1
        )

    down = sight(vanishing) / np.linalg.norm(sight(vanishing))
    edges = [line.points for line in lines if len(line.points) == 2]
    ends = np.concatenate(edges)
    for top in (on_grid(brief, line.points) for line in lines if len(line.points) > 2):
        corners = sight(top) / (sight(top) @ down)[:, None]
        heights = np.linspace(0.005, 1, 6000)
        lowered = corners + heights[:, None, None] * down
        bottoms = centre + focus * (lowered[..., 0] + 1j * lowered[..., 1]) / lowered[..., 2]
        # The lowest corner on the page is never hidden, nor is the upright edge above it.
        front = bottoms[0].imag.argmax()
        fits = []
        for start, end in edges:
            for upper, lower in (start, end), (end, start):
                misfit = abs(bottoms[:, front] - lower)
                if abs(upper - top[front]) < 2 * MISREAD and misfit.min() < 2 * MISREAD:
                    fits.append(misfit.argmin())
        seen = abs(bottoms[only(fits)][:, None] - ends).min(axis=1) < 3 * MISREAD
        nearest = ends[abs(bottoms[fits[0]][seen, None] - ends).argmin(axis=1)]
        bottom = bottoms[(abs(bottoms[:, seen] - nearest) ** 2).sum(axis=1).argmin()]
        for start, end in [*zip(top[1:], bottom[1:], strict=True), *pairwise(bottom)]:
            along = (edge for edge in edges if distance_to(edge, start, end).max() < 2.5 * MISREAD)
            drawn = sorted(sorted(((edge - start) / (end - start)).real) for edge in along)
            for low, high in np.reshape([0, *np.ravel(drawn), 1], (-1, 2)):
                if (high - low) * abs(end - start) > 3 * MISREAD:
                    yield start + (end - start) * np.array([low, high])


def ray(brief, lines):
    source = only(line for line in lines if line.curved)
    frame = on_grid(brief, only(line for line in lines if len(line.points) == 5).points)
    straight = [on_grid(brief, line.points) for line in lines if len(line.points) == 2]
    lead = min(straight, key=lambda ends: abs(ends - source.points.mean()).min())
    mirrors = [ends for ends in straight if ends is not lead]
    tail, at = sorted(lead, key=lambda end: abs(end - source.points.mean()))
    way, path = at - tail, [at]
    while True:
        hits = []
        for index, (start, end) in enumerate([*mirrors, *pairwise(frame)]):
            distance, share = meeting(at, way, start, end - start)
            if distance > 1e-6 and 0 <= share <= 1:
                hits.append((distance, index))
        distance, index = min(hits)
        path.append(at + distance * way)
        assert distance_to(np.concatenate(mirrors), *path[-2:]).min() > 10, "A hit is in doubt."
        if index >= len(mirrors):
            return [path]
        normal = 1j * np.diff(mirrors[index])[0]
        at, way = path[-1], way - 2 * normal * (way / normal).real


def analogy(brief, lines):
    dots = np.array(
        [
            line.points[0]
            for line in lines
            if np.ptp(abs(line.points)) < 3 * MISREAD and len(line.points) == 2
        ]
    )
    panels = []
    for bottom, right in product((False, True), repeat=2):
        own = dots[((dots.real > 512) == right) & ((dots.imag > 512) == bottom)]
        count = len(own) ** 0.5
        spacing, middle = own.real.std() * (12 / (count**2 - 1)) ** 0.5, own.mean()
        shapes = {
            line.colour: np.round(2 * (line.points - middle) / spacing) / 2
            for line in lines
            if not line.is_closed and abs(line.points.mean() - middle) < 340
            if ((line.points[0].real > 512), (line.points[0].imag > 512)) == (right, bottom)
        }
        panels.append((shapes, middle, spacing))
    (a, *_), (b, *_), (c, *_), (d, middle, spacing) = panels
    assert not d

    def outline(points):
        return {*points, *((points[1:] + points[:-1]) / 2)}

    for colour, shape in a.items():
        answers = []
        for turn, flip, new in product((1, 1j, -1, -1j), (np.asarray, np.conj), b):
            shift = np.round(b[new].mean() - (turn * flip(shape)).mean())
            if outline(turn * flip(shape) + shift) == outline(b[new]):
                answers.append((middle + spacing * (turn * flip(c[colour]) + shift), new))
        yield only(answers)


def fractal(brief, lines):
    [steps] = numbers(brief, r"after (\d+) steps")
    seen = np.array([line.points for line in lines])
    root, top = on_grid(brief, max(seen, key=lambda ends: ends.imag.max()))
    root, top = sorted((root, top), key=lambda end: -end.imag)
    at_top = seen[abs(seen - top).min(axis=1) <= MISREAD + 0.1].ravel()
    far = at_top[(abs(at_top - top) > 5) & (abs(at_top - root) > 5)]
    reaches = (on_grid(brief, far) - top) / (top - root)
    choices = (False, True) if "Some copies are mirrored" in brief else (False,)
    answers = []
    for flips in product(choices, repeat=len(reaches)):
        newest, fits = [(root, top, False)], True
        for step in range(int(steps) + 1):
            newest = [
                (end, end + (end - start) * (np.conj(reach) if flipped else reach), flipped ^ flip)
                for start, end, flipped in newest
                for reach, flip in zip(reaches, flips, strict=True)
            ]
            tips = np.array([end for _, end, _ in newest])
            if step < steps:
                fits &= abs(tips[:, None] - seen.ravel()).min(axis=1).max() <= 1.5 * MISREAD
        if fits:
            answers.append([[start, end] for start, end, _ in newest])
    return only(answers)


SOLVERS = {
    solver.__name__: solver
    for solver in (maze, reflection, series, tiling, solid, ray, analogy, fractal)
}
