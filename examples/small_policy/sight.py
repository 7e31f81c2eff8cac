"""What the policy sees of the target and of its own work, and the moves that its pen can make."""

import numpy as np
from numba import njit
from PIL import Image
from scipy.ndimage import gaussian_filter

SIDE = 256
"""Pictures of another size are resized to this."""
MARGIN = 20
PLACES = 48
"""How many places are offered for the start of a stroke."""

TURNS = np.radians(np.arange(-180, 180, 6))
STEPS = np.array([4.0, 9.0])
MOVES = len(TURNS) * len(STEPS) + 1
LIFT = MOVES - 1

# The pen looks along rings around itself, which turn with it.
_RINGS = {2: 12, 4: 24, 6.5: 30, 9: 48, 12: 30}
_AROUND = np.concatenate([r * np.exp(2j * np.pi * np.arange(n) / n) for r, n in _RINGS.items()])
_SQUARE = (np.arange(-4, 5, 2)[:, None] * 1j + np.arange(-4, 5, 2)).ravel()
MOVE_FEATURES = 2 * len(_AROUND)
START_FEATURES = 2 * len(_SQUARE)
INK_FEATURES = 6


class Page:
    """The target's ink. Points are complex numbers, x + yi."""

    def __init__(self, target, canvas=None):
        sharp = _absorbed(target)
        soft = gaussian_filter(sharp, (0.9, 0.9, 0))
        amount = soft.sum(axis=2)
        self.colours = np.dstack([sharp, 2 * soft])
        self.ink = np.minimum(amount, 1)
        self.hue = soft / (amount[..., None] + 1e-3)
        self.unmarked = np.ones_like(amount)
        if canvas is not None:
            given = gaussian_filter(_absorbed(canvas).sum(axis=2), 0.9)
            self.unmarked = np.clip(1 - given / (amount + 1e-3), 0, 1)
        rows, columns = np.nonzero(self.ink * self.unmarked > 0.4)
        self.inked = rows, columns


def _absorbed(image):
    small = image.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BOX)
    return np.pad(1 - np.asarray(small, "f4") / 255, [(MARGIN, MARGIN)] * 2 + [(0, 0)])


class Pen:
    """One drawing in progress. The pen remembers where it has been."""

    def __init__(self, page, seed=0):
        self.page, self.unmarked = page, page.unmarked.copy()
        self.path, self.heading = [], 1 + 0j
        # The same for every pen, so that the drawings of a group differ only by their choices.
        self._random = np.random.default_rng(seed)

    def places(self):
        """Random points of the ink that is left, and what is around each. None if none is left."""
        rows, columns = self.page.inked
        left = np.flatnonzero(self.unmarked[rows, columns] > 0.5)
        if not len(left):
            return None
        picks = left[self._random.integers(len(left), size=PLACES)]
        points = columns[picks] - MARGIN + 0.5 + 1j * (rows[picks] - MARGIN + 0.5)
        return points, _look_at_all(self.page.ink, self.page.hue, self.unmarked, points, _SQUARE)

    def put_down(self, point):
        self.path, self.heading = [point], 1 + 0j

    def look(self):
        page, start, here = self.page, self.path[0], self.path[-1]
        return _look(page.ink, page.hue, self.unmarked, start, here, self.heading, _AROUND)

    def move(self, choice):
        step, turn = divmod(choice, len(TURNS))
        end, self.heading = _move(
            self.unmarked, self.path[-1], self.heading, TURNS[turn], STEPS[step]
        )
        self.path.append(end)

    def colours(self):
        """The target's mean colour under the stroke, sharp and blurred."""
        points = np.array(self.path)
        rows, columns = (points.imag + MARGIN).astype(int), (points.real + MARGIN).astype(int)
        return 2 * self.page.colours[rows, columns].mean(axis=0) - 1


@njit(cache=True)
def _look(ink, hue, unmarked, start, here, heading, offsets):
    """At each offset: the ink of the stroke's own colour, and the ink that is not yet drawn."""
    seen = np.zeros((2, len(offsets)), np.float32)
    own = hue[int(start.imag) + MARGIN, int(start.real) + MARGIN]
    for index, offset in enumerate(offsets):
        point = here + heading * offset + (MARGIN - 0.5) * (1 + 1j)
        x, y = int(point.real), int(point.imag)
        u, v = point.real - x, point.imag - y
        upper = (1 - u) * ink[y, x] + u * ink[y, x + 1]
        amount = (1 - v) * upper + v * ((1 - u) * ink[y + 1, x] + u * ink[y + 1, x + 1])
        if amount > 0.01:
            x, y = int(point.real + 0.5), int(point.imag + 0.5)
            unlike = abs(hue[y, x, 0] - own[0]) + abs(hue[y, x, 2] - own[2])
            seen[0, index] = amount * max(1 - 5 * unlike, 0)
            seen[1, index] = amount * unmarked[y, x]
    return seen.ravel()


@njit(cache=True)
def _look_at_all(ink, hue, unmarked, points, offsets):
    seen = np.empty((len(points), 2 * len(offsets)), np.float32)
    for index, point in enumerate(points):
        seen[index] = _look(ink, hue, unmarked, point, point, 1 + 0j, offsets)
    return seen


@njit(cache=True)
def _move(unmarked, start, heading, turn, step):
    """Mark the way, and return its end, which stays on the page, and the new heading."""
    heading *= np.exp(1j * turn)
    end = start + step * heading
    end = complex(min(max(end.real, 0), SIDE), min(max(end.imag, 0), SIDE))
    for along in range(int(step) + 1):
        point = start + (end - start) * along / step + MARGIN * (1 + 1j)
        for y in range(int(point.imag) - 2, int(point.imag) + 3):
            for x in range(int(point.real) - 2, int(point.real) + 3):
                if (x + 0.5 - point.real) ** 2 + (y + 0.5 - point.imag) ** 2 < 4:
                    unmarked[y, x] = 0
    return end, heading
