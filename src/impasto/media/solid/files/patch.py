"""What every reader returns, and the limits that each keeps to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Colours = NDArray[np.uint8]

MAX_TRIANGLES = 3_000_000
MAX_BYTES = 2**30
NEUTRAL: Colours = np.array([205, 190, 168], np.uint8)
UNNAMED = "mesh"


class MeshFileError(Exception):
    """The rest of a sentence that starts with the file's path."""


@dataclass(frozen=True)
class Patch:
    """Triangles that belong to one part."""

    name: str
    vertices: Floats
    faces: Indices
    colours: Colours
    """One for each face, or one for all."""


def check_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise MeshFileError(
            f"has more than the limit of {MAX_TRIANGLES:,} triangles; simplify it first"
        )


def check_indices(indices: Indices, vertices: int) -> None:
    if indices.size and not 0 <= indices.min() <= indices.max() < vertices:
        raise MeshFileError("is damaged: a face uses a vertex that the file does not have")


def as_colours(shares: NDArray[Any]) -> Colours:
    """From channels that run from 0 to 1."""
    colours: Colours = np.rint(255 * np.nan_to_num(shares).clip(0, 1)).astype(np.uint8)
    return colours


def numbers(lines: Sequence[str], columns: Sequence[int]) -> Floats:
    """Some columns of lines of numbers."""
    if not lines:
        return np.empty((0, len(columns)))
    try:
        return np.loadtxt(lines, usecols=columns, ndmin=2, comments=None)
    except ValueError:
        line = next((line for line in lines if not _has_numbers(line, columns)), lines[0])
        raise MeshFileError(
            f"is damaged: it has {line.strip()[:60]!r} where {len(columns)} numbers should be"
        ) from None


def _has_numbers(line: str, columns: Sequence[int]) -> bool:
    words = line.split()
    try:
        for column in columns:
            float(words[column])
    except (ValueError, IndexError):
        return False
    return True
