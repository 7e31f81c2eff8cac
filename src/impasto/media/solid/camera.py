"""An orthographic camera, and the names of views, which hold one."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from impasto.core.views import View
from impasto.imaging import Size

FIELD = 180
"""The units across the picture's shorter side at zoom 1. Any target fits from any angle."""
FIELD_ALONG_AN_AXIS = 125


@dataclass(frozen=True)
class Camera:
    azimuth: float = 35
    elevation: float = 25
    zoom: float = 1
    center: tuple[float, float, float] = (0, 0, 0)
    axes: bool = True

    @classmethod
    def of(cls, view: View) -> Self:
        """From a name such as `target:azimuth=90,elevation=0,zoom=2,x=0,y=0,z=10,axes=1`."""
        pairs = (pair.split("=") for pair in view.partition(":")[2].split(",") if pair)
        given = {name: float(value) for name, value in pairs}
        x, y, z = (given.pop(axis, 0) for axis in "xyz")
        axes = bool(given.pop("axes", True))
        return cls(center=(x, y, z), axes=axes, **given)

    @property
    def basis(self) -> NDArray[np.float64]:
        """Its rows are the picture's right and up, and the direction towards the camera."""
        turn, rise = math.radians(self.azimuth), math.radians(self.elevation)
        sin, cos, high, level = math.sin(turn), math.cos(turn), math.sin(rise), math.cos(rise)
        rows = [(cos, sin, 0), (-sin * high, cos * high, level), (sin * level, -cos * level, high)]
        # Rounded, so that it is the same with every maths library and exact along an axis.
        basis: NDArray[np.float64] = np.array(rows).round(9) + 0.0
        return basis

    @property
    def is_along_an_axis(self) -> bool:
        return self.azimuth % 90 == self.elevation % 90 == 0

    def scale(self, size: Size) -> float:
        """Pixels for each unit."""
        return min(size) * self.zoom / (FIELD_ALONG_AN_AXIS if self.is_along_an_axis else FIELD)

    def projection(self, size: Size) -> NDArray[np.float64]:
        """The 3×4 matrix that gives a point's column, row and depth, all in pixels."""
        rows = self.basis * self.scale(size) * [[1], [-1], [-1]]
        middle = np.array([size[0] / 2, size[1] / 2, 0])
        return np.column_stack([rows, middle - (rows * self.center).sum(axis=1)])


def view_name(subject: str, camera: Camera) -> View:
    values = {"azimuth": camera.azimuth, "elevation": camera.elevation}
    if camera.zoom != 1:
        values["zoom"] = camera.zoom
    if any(camera.center):
        values |= zip("xyz", camera.center, strict=True)
    if not camera.axes:
        values["axes"] = 0
    return f"{subject}:{','.join(f'{name}={value:g}' for name, value in values.items())}"
