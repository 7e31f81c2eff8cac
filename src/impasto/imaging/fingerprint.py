"""Telling whether a picture is another scan of a known one, from a short string.

A fingerprint holds the pattern of light and dark in the middle of the picture, with local contrast
evened out, so that size, exposure and colour cast do not matter. Matching looks for the window of
the other scan that shows the same pattern, which forgives a crop or a border.

Diagrams and other mostly empty pictures share their patterns with many unlike ones. Their
fingerprint is a colour thumbnail instead, which forgives only resizing and compression.
"""

import base64
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from impasto.imaging import Pixels

Floats = NDArray[np.float32]

CELLS = 24
SIDE = 128
MARGIN = 0.125
"""The share of each side that the pattern leaves out, so that a cropped scan still holds it."""
SHIFTS = np.linspace(-0.1, 0.1, 9)
"""How far each side of the pattern's window is moved in the search."""
MIN_CORRELATION = 0.75
MIN_BUSY_SHARE = 0.8
MAX_STRETCH = 1.2
MAX_THUMBNAIL_ERROR = 6
FORMAT = (
    r"^(pattern:[0-9]{1,5}\.[0-9]{6}:[0-9a-f]{576}"
    r"|thumbnail:[0-9]{1,5}\.[0-9]{6}:[A-Za-z0-9+/]{2304})$"
)


@dataclass(frozen=True)
class FingerprintMatch:
    """How alike two scans are, and where the fingerprinted one lies in the other."""

    similarity: float
    frame: tuple[float, float, float, float] = (0, 0, 1, 1)
    """Left, top, right and bottom, in fractions; beyond 0 to 1 where the other scan is cropped."""


class Scan:
    """A picture, prepared once for comparison with many fingerprints."""

    def __init__(self, pixels: Pixels) -> None:
        self._image = Image.fromarray(pixels)
        self._aspect = self._image.width / self._image.height

    def fingerprint(self) -> str:
        middle = _sampler(MARGIN, 1 - MARGIN)
        pattern, contrast = (middle @ layer @ middle.T for layer in self._pattern_and_contrast)
        if np.mean(contrast > 1) < MIN_BUSY_SHARE:
            return f"thumbnail:{self._aspect:.6f}:{base64.b64encode(self._thumbnail).decode()}"
        levels = np.clip(np.round(7.5 + 5 * pattern), 0, 15).astype(int)
        return f"pattern:{self._aspect:.6f}:{''.join(f'{level:x}' for level in levels.flat)}"

    def match(self, fingerprint: str) -> FingerprintMatch | None:
        """Say where the fingerprinted picture lies in this one, if this is a scan of it."""
        kind, aspect, data = fingerprint.split(":")
        if not 1 / MAX_STRETCH < float(aspect) / self._aspect < MAX_STRETCH:
            return None
        if kind == "thumbnail":
            known = np.frombuffer(base64.b64decode(data), np.uint8).astype(int)
            error = np.abs(known - np.frombuffer(self._thumbnail, np.uint8)).max()
            return FingerprintMatch(1 - int(error) / 255) if error <= MAX_THUMBNAIL_ERROR else None
        pattern = np.array([int(digit, 16) for digit in data], np.float32).reshape(CELLS, CELLS)
        found = self._search(pattern)
        if found.similarity < MIN_CORRELATION:
            return None
        # A nearly symmetric work resembles its own mirror image, but less than it does itself.
        mirrored = max(self._search(np.flip(pattern, axis)).similarity for axis in (0, 1))
        return found if found.similarity > mirrored - 0.005 else None

    def _search(self, pattern: Floats) -> FingerprintMatch:
        """Find the best window: on a coarse grid, and then finely around the best point."""
        centred = pattern - pattern.mean()
        unit = centred / (np.linalg.norm(centred) + 1e-6)
        _, (left, top, right, bottom) = self._coarse_windows.best(unit)
        nudges = np.linspace(-0.016, 0.016, 5)
        fine = _Windows(
            self._pattern_and_contrast[0], _spans(left, right, nudges), _spans(top, bottom, nudges)
        )
        similarity, (left, top, right, bottom) = fine.best(unit)
        rim = MARGIN / (1 - 2 * MARGIN)
        dx, dy = rim * (right - left), rim * (bottom - top)
        return FingerprintMatch(similarity, (left - dx, top - dy, right + dx, bottom + dy))

    @cached_property
    def _coarse_windows(self) -> "_Windows":
        spans = _spans(MARGIN, 1 - MARGIN, SHIFTS)
        return _Windows(self._pattern_and_contrast[0], spans, spans)

    @cached_property
    def _pattern_and_contrast(self) -> tuple[Floats, Floats]:
        small = self._image.convert("L").resize((SIDE, SIDE), Image.Resampling.BOX)
        grey = np.asarray(small, np.float32)
        detail = _blur(grey, 1.5) - _blur(grey, 5)
        return detail / (_blur(np.abs(detail), 5) + 1), _blur(np.abs(detail), 2)

    @cached_property
    def _thumbnail(self) -> bytes:
        large = self._image.resize((CELLS * 16, CELLS * 16), Image.Resampling.BILINEAR)
        return large.resize((CELLS, CELLS), Image.Resampling.BILINEAR).tobytes()


class _Windows:
    """Every window of a picture that one of some columns and one of some rows make."""

    def __init__(
        self, picture: Floats, columns: list[tuple[float, float]], rows: list[tuple[float, float]]
    ) -> None:
        self._columns, self._rows = columns, rows
        across, down = (np.vstack([_sampler(*span) for span in spans]) for spans in (columns, rows))
        cells = (down @ picture @ across.T).reshape(len(rows), CELLS, len(columns), CELLS)
        self._windows = cells.transpose(0, 2, 1, 3).reshape(-1, CELLS * CELLS)
        self._norms = self._windows.std(axis=1) * CELLS + 1e-3

    def best(self, unit: Floats) -> tuple[float, tuple[float, float, float, float]]:
        correlations = self._windows @ unit.ravel() / self._norms
        row, column = divmod(int(correlations.argmax()), len(self._columns))
        (left, right), (top, bottom) = self._columns[column], self._rows[row]
        return float(correlations.max()), (left, top, right, bottom)


def _spans(start: float, end: float, shifts: NDArray[np.float64]) -> list[tuple[float, float]]:
    return [(start + float(a), end + float(b)) for a in shifts for b in shifts]


def _sampler(start: float, end: float) -> Floats:
    """The matrix that averages a line of the picture into cells between two fractions."""
    return _gaussians((start + (end - start) * (np.arange(CELLS) + 0.5) / CELLS) * SIDE - 0.5, 1)


def _blur(picture: Floats, sigma: float) -> Floats:
    weights = _gaussians(np.arange(SIDE, dtype=np.float64), sigma)
    return weights @ picture @ weights.T


def _gaussians(centres: NDArray[np.float64], sigma: float) -> Floats:
    distances = np.abs(np.arange(SIDE) - centres[:, None]) / sigma
    weights = np.exp(-0.5 * distances**2) * (distances < 4)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
