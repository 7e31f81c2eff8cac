"""The grid behind a render and the labels over it.

A view along an axis is ruled like graph paper. Any other view stands in a ruled box.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from impasto.imaging import Pixels, Size
from impasto.media.solid.camera import Camera
from impasto.media.solid.mesh import TARGET_SIDE

Floats = NDArray[np.float64]

_STEPS = (0.5, 1, 2, 5, 10, 25, 50, 100, 250, 500)
_PAPER, _PANE, _RULE, _TEXT = (252, 251, 249), (244, 243, 240), (216, 215, 213), (45, 48, 58)
_AXIS_COLOURS = (190, 45, 45), (25, 120, 60), (35, 85, 200)


@dataclass(frozen=True)
class Axes:
    background: Pixels
    overlay: Image.Image

    def labelled(self, render: Pixels) -> Pixels:
        image = Image.fromarray(render)
        image.paste(self.overlay, mask=self.overlay)
        return np.asarray(image)


@lru_cache(maxsize=12)
def axes_for(camera: Camera, size: Size, title: str) -> Axes:
    sheet = _Sheet(camera, size)
    if camera.is_along_an_axis:
        sheet.rule_page()
    else:
        sheet.rule_box()
    heading = f"{title}: azimuth {camera.azimuth:g}, elevation {camera.elevation:g}"
    sheet.write(np.array([size[0] / 2, sheet.em]), heading, _TEXT)
    return Axes(np.asarray(sheet.behind.reduce(2)), sheet.over)


class _Sheet:
    def __init__(self, camera: Camera, size: Size) -> None:
        self._camera, self._size = camera, size
        self._matrix = camera.projection(size)
        self.em = max(round(min(size) / 55), 9)
        self._font = ImageFont.load_default(self.em)
        self.behind = Image.new("RGB", (2 * size[0], 2 * size[1]), _PAPER)
        self.over = Image.new("RGBA", size)
        self._back, self._front = ImageDraw.Draw(self.behind), ImageDraw.Draw(self.over)

    def write(self, at: Floats, text: str, colour: tuple[int, int, int]) -> None:
        x, y = at.round().tolist()
        self._front.text((x, y), text, colour, self._font, "mm", stroke_width=2, stroke_fill=_PAPER)

    def rule_page(self) -> None:
        scale, labels = self._camera.scale(self._size), []
        step = _step_for(scale, 2.6 * self.em)
        for way, direction in enumerate(self._camera.basis[:2]):
            axis = int(np.abs(direction).argmax())
            middle, half = self._camera.center[axis], self._size[way] / 2
            order, length = (1, -1)[way], self._size[1 - way]
            edge = (length - self.em, 1.4 * self.em)[way]
            for value in _multiples(step / 5, middle - half / scale, middle + half / scale):
                at = math.floor(half + (value - middle) * self._matrix[way, axis])
                is_major = round(value / step * 5) % 5 == 0
                if is_major:
                    ink = (20, 40, 90, 120 if value == 0 else 55)
                    self._front.line([(at, 0)[::order], (at, length)[::order]], ink)
                    if 3.5 * self.em < at < 2 * half - 3 * self.em:
                        labels.append(((at, edge)[::order], f"{value:g}", axis))
                else:
                    ends = [(2 * at, 0)[::order], (2 * at, 2 * length)[::order]]
                    self._back.line(ends, _RULE)
            place = (2 * half - 1.2 * self.em, 1.6 * self.em)[way]
            labels.append(((place, edge)[::order], "xyz"[axis], axis))
        for place_of_label, text, axis in labels:
            self.write(np.array(place_of_label), text, _AXIS_COLOURS[axis])

    def rule_box(self) -> None:
        half, middle = TARGET_SIDE / 2 / self._camera.zoom, np.array(self._camera.center)
        far = np.where(self._camera.basis[2] >= 0, -half, half)
        step = next(step for step in _STEPS if 2 * half / step <= 12)
        for pane in range(3):
            u, v = np.roll(np.eye(3), -pane, axis=0)[1:] * half
            centre = middle + np.eye(3)[pane] * far
            corners = [centre + u + v, centre + u - v, centre - u - v, centre - u + v]
            self._back.polygon(self._doubled(corners), _PANE, _RULE, 2)
        for axis in range(3):
            low, high = middle[axis] - half, middle[axis] + half
            along = np.eye(3)[axis]
            back, *ends = (
                (middle + far * signs) * (1 - along)
                for signs in (1, 1 - 2 * np.roll(along, 1), 1 - 2 * np.roll(along, 2))
            )
            for value in _multiples(step, low, high):
                path = [point + along * value for point in (ends[0], back, ends[1])]
                self._back.line(self._doubled(path), (170, 170, 175) if value == 0 else _RULE, 2)
            # Of the two outer edges along the axis, the lower or the left one is labelled.
            edge = max(ends, key=lambda end: self._at(end)[1] if axis < 2 else -self._at(end)[0])
            self._label_edge(axis, edge, low, high, step)

    def _label_edge(self, axis: int, edge: Floats, low: float, high: float, step: float) -> None:
        along, colour = np.eye(3)[axis], _AXIS_COLOURS[axis]
        first, last = self._at(edge + along * low), self._at(edge + along * high)
        if (length := math.dist(first, last)) < 4 * self.em:
            return
        outward = (last - first)[::-1] * (1, -1) / length
        outward *= math.copysign(1, outward @ ((first + last - self._size) / 2))
        self._back.line(self._doubled([edge + along * low, edge + along * high]), colour, 3)
        step *= math.ceil(2.2 * self.em * (high - low) / (length * step))
        for value in _multiples(step, low, high):
            at = self._at(edge + along * value)
            self._back.line([*2 * at, *2 * (at + 5 * outward)], colour, 3)
            self.write(at + outward * (1.5 * self.em, 1.1 * self.em), f"{value:g}", colour)
        self.write((first + last) / 2 + outward * 2.9 * self.em, "xyz"[axis], colour)

    def _at(self, point: Floats) -> Floats:
        return self._matrix[:2, :3] @ point + self._matrix[:2, 3]

    def _doubled(self, points: list[Floats]) -> list[float]:
        return [2 * float(value) for point in points for value in self._at(point)]


def _step_for(scale: float, least_pixels: float) -> float:
    return next((step for step in _STEPS if step * scale >= least_pixels), _STEPS[-1])


def _multiples(step: float, low: float, high: float) -> list[float]:
    numbers = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [round(number * step, 6) for number in numbers]
