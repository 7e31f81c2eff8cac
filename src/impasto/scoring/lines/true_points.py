"""Points along a task's true strokes, each with its stroke's direction and style."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from impasto.core.answer_key import AnswerKey
from impasto.media.ink.strokes import DEFAULT_COLOUR, DEFAULT_WIDTH, STROKES
from impasto.scoring.lines.centre_lines import Floats


@dataclass(frozen=True)
class TruePoints:
    """Stroke by stroke, and in order along each."""

    places: Floats
    normals: Floats
    lengths: Floats
    """Of the piece of line that the point stands for."""
    to_end: Floats
    """The distance along the stroke to its nearer end."""
    widths: Floats
    colours: Floats
    strokes: NDArray[np.intp]
    parts: NDArray[np.intp]

    @classmethod
    def of(cls, key: AnswerKey, spacing: float) -> Self:
        rows = []
        calls = ((index, call) for index, part in enumerate(key.parts) for call in part.strokes)
        for number, (part, call) in enumerate(calls):
            stroke = STROKES[call["tool"]].parse(call["args"])
            path = stroke.path() @ (1, 1j)
            travelled = np.concatenate([[0], abs(np.diff(path)).cumsum()])
            length = travelled[-1]
            stops = np.linspace(0, length, 2 + math.floor(length / spacing))
            places = np.interp(stops, travelled, path)
            normals = 1j * np.exp(1j * np.angle(np.gradient(places)))
            style = stroke.width or DEFAULT_WIDTH, *(stroke.color or DEFAULT_COLOUR)
            columns = places.real, places.imag, normals.real, normals.imag
            along = max(length, 1) / len(stops), np.minimum(stops, length - stops)
            rows.append(np.broadcast_arrays(*columns, *along, *style, number, part))
        table = np.concatenate(rows, axis=1).T
        strokes, parts = table[:, 10:].T.astype(np.intp)
        lengths, to_end, widths = table[:, 4:7].T
        places, normals, colours = table[:, :2], table[:, 2:4], table[:, 7:10]
        return cls(places, normals, lengths, to_end, widths, colours, strokes, parts)
