"""How much a picture looks like its target, from 0 to 1."""

import numpy as np
from PIL import Image

from impasto.imaging import Pixels

VERSION = 1


class Likeness:
    def __init__(self, target: Pixels, start=None, mask=None) -> None:
        self._colour, self._edges = _describe(target)
        self._floor = 0.0
        if start is not None:
            self._floor = self(start)

    def __call__(self, pixels: Pixels) -> float:
        colour, edges = _describe(pixels)
        spread = self._colour.var(axis=0).sum() / 2 + 1
        shuffled = np.random.default_rng(0).permutation(colour)
        seen, chance = (
            np.exp(-((c - self._colour) ** 2).sum(axis=1) / spread).mean()
            for c in (colour, shuffled)
        )
        kappa = max(0, (seen - chance) / max(1 - chance, 1e-9))
        cosines = [
            max(0, (a * b).sum() / (np.sqrt((a * a).sum() * (b * b).sum()) + 1e-9))
            for a, b in zip(edges, self._edges, strict=True)
        ]
        score = float(kappa + np.mean(cosines) ** 2) / 2
        return min(1.0, max(0.0, (score - self._floor) / max(1 - self._floor, 1e-9)))


def _describe(pixels):
    from scipy.ndimage import gaussian_filter as blur
    from skimage.color import rgb2lab

    lab = rgb2lab(np.asarray(Image.fromarray(pixels).resize((192, 192), Image.Resampling.BOX)))
    edges = []
    for scale, pool in (0.7, 4), (1.5, 5):
        dy, dx = np.gradient(blur(lab, (scale, scale, 0)), axis=(0, 1))
        ways = (dx, dy, (dx + dy) * 0.707, (dx - dy) * 0.707)
        energy = np.stack([np.sqrt((way**2).sum(axis=2)) for way in ways])
        edges.append(blur(energy, (0, pool, pool)) - blur(energy, (0, 14, 14)))
    return blur(lab, (2.5, 2.5, 0)).reshape(-1, 3), edges
