"""Lines of joined-up writing in letters that mean nothing."""

from random import Random

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import Path, corners_cut, on_page, resampled

LEFT, RIGHT = 50, 960

# The corners that the pen rounds. A small letter is 1 high, and y runs up from the baseline.
_LETTERS = (
    (0.9 + 0.6j, 0.7 + 1.2j, 0.1 + 0.7j, 0.5 - 0.15j),
    (0.95 + 1.3j, 0.75 + 2.15j, 0.15 + 1.6j, 0.45 - 0.2j),
    (0.35 + 1.15j, 0.85 + 1.05j, 0.8 - 0.15j),
    (0.3 + 1.1j, 0.7 + 1j, 0.7 - 0.3j, 1.15 + 1.15j, 1.55 + 0.9j, 1.5 - 0.15j),
    (0.6 + 1.3j, 0.85 + 0.2j, 0.7 - 1.15j, 0.05 - 0.85j, 0.55 - 0.2j, 1 + 0.1j),
    (0.5 + 1.1j, 1.25 + 1j, 1.15 - 0.1j, 0.45 + 0j, 0.5 + 0.7j, 1.5 + 0.5j),
    (0.9 + 1.4j, 0.7 + 2.15j, 0.2 + 1.5j, 0.4 - 1.2j, 1.05 - 0.8j, 0.6 + 0.1j, 1.1 + 0.15j),
    (0.55 + 1.4j, 1.1 + 0.3j, 0.75 - 0.15j, 0.35 + 0.2j, 1.1 + 0.3j),
)


def handwriting(drawing: LineDrawing, lines: int, height: int) -> None:
    """There are `lines` lines of words, whose small letters have this `height`."""
    random = drawing.random
    slant, spacing = random.uniform(0.1, 0.3), min(930 / lines, 3.8 * height)
    for line in range(lines):
        x, baseline = LEFT + random.uniform(0, 30), 512 + spacing * (line - (lines - 1) / 2)
        while (room := (RIGHT - x) / height) > 2.8:
            word = _word(random, min(room - 2, random.uniform(3, 8)))
            word = word.real + slant * word.imag - 1j * (word.imag - 0.5)
            path = complex(x, baseline) + height * word * np.exp(1j * random.uniform(-0.02, 0.02))
            require(on_page(path, 20))
            path = resampled(corners_cut(path), max(5, height / 9))
            width = 4 if height > 50 else 3
            drawing.add("word", drawing.colours[line % 2], path, width=width, smooth=True)
            x = path.real.max() + 0.7 * height


def _word(random: Random, width: float) -> Path:
    points, x = [0.1j], 0.1
    while x < width:
        letter, wide = random.choice(_LETTERS), random.uniform(0.95, 1.25)
        for corner in letter:
            slip = complex(random.uniform(-0.07, 0.07), random.uniform(-0.1, 0.1))
            points.append(complex(x + wide * corner.real, corner.imag) + slip)
        x = points[-1].real + 0.35
    return np.array([*points, x + 0.15 + 0.4j])
