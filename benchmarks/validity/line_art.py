"""Seeded line drawings, from four hairlines to a page of heavy strokes."""

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import make_interp_spline

SIZES = [(1024, 1024), (1024, 768), (700, 1024)]
WIDTHS = [1, 2, 3, 5, 9]
COUNTS = [4, 8, 16, 40]
SEGMENTS = 240


class LineArt:
    """Black strokes on white, each an N×2 array of points."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.size = SIZES[seed % len(SIZES)]
        self.width = WIDTHS[seed % len(WIDTHS)]
        count = COUNTS[seed % len(COUNTS)]
        shapes = [curve, polygon, ellipse, spiral, wave]
        self.strokes = [place(shapes[rng.integers(5)](rng), self.size, rng) for _ in range(count)]

    def draw(self, share=1.0, lines=SEGMENTS):
        """The drawing once the pen has gone this share of its way, with so many lines a stroke."""
        strokes = [stroke[:: SEGMENTS // lines] for stroke in self.strokes]
        steps = [np.hypot(*np.diff(stroke, axis=0).T) for stroke in strokes]
        left = share * sum(step.sum() for step in steps) + 1e-6
        page = Image.new("L", (2 * self.size[0], 2 * self.size[1]), 255)
        for stroke, step in zip(strokes, steps, strict=True):
            points = 2 * stroke[: 1 + np.searchsorted(step.cumsum(), left)]
            ImageDraw.Draw(page).line(points.ravel().tolist(), 0, 2 * self.width)
            left -= step.sum()
        return np.asarray(page.reduce(2).convert("RGB"))


def place(shape, size, rng):
    """Turn, scale and move a shape that lies within the unit circle of the complex plane."""
    radius = rng.uniform(0.08, 0.3) * min(size)
    shape = shape * radius * np.exp(2j * np.pi * rng.random())
    return np.column_stack([shape.real, shape.imag]) + rng.uniform(radius, np.array(size) - radius)


def along(turns=1.0):
    return np.linspace(0, turns, SEGMENTS + 1)


def curve(rng):
    knots = rng.uniform(-0.7, 0.7, 5) + 1j * rng.uniform(-0.7, 0.7, 5)
    return make_interp_spline(np.linspace(0, 1, 5), knots)(along())


def polygon(rng):
    corners = np.linspace(0, 1, rng.integers(4, 8))
    return np.interp(along(), corners, np.exp(2j * np.pi * corners))


def ellipse(rng):
    return np.cos(along(2 * np.pi)) + 1j * rng.uniform(0.4, 1) * np.sin(along(2 * np.pi))


def spiral(rng):
    return along() * np.exp(2j * np.pi * along(rng.uniform(1.5, 3)))


def wave(rng):
    return 1.9 * along() - 0.95 + 0.25j * np.sin(2 * np.pi * along(rng.uniform(1, 4)))
