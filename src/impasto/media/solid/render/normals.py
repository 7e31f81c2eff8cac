"""Normals for smooth shading."""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.kernels import compiled

CREASE_COSINE = 0.85
"""Faces that meet at more than about 32 degrees make a visible edge."""
_MOST_NEIGHBOURS = 72


@compiled
def corner_normals(vertices: NDArray[np.float32], faces: NDArray[np.int32]) -> NDArray[np.float32]:
    """A neighbour counts by its angle at the vertex, and whichever way it is flipped."""
    flat = np.zeros((len(faces), 3), np.float32)
    weights = np.zeros((len(faces), 3), np.float32)
    ends = np.zeros(len(vertices) + 2, np.int32)
    sides = np.empty((3, 3))
    for face in range(len(faces)):
        for corner in range(3):
            here, there = faces[face, corner], faces[face, (corner + 1) % 3]
            ends[here + 2] += 1
            x = np.float64(vertices[there, 0] - vertices[here, 0])
            y = np.float64(vertices[there, 1] - vertices[here, 1])
            z = np.float64(vertices[there, 2] - vertices[here, 2])
            sides[corner, 0], sides[corner, 1], sides[corner, 2] = unit(x, y, z)
        flat[face, 0], flat[face, 1], flat[face, 2] = unit(
            sides[0, 1] * sides[1, 2] - sides[0, 2] * sides[1, 1],
            sides[0, 2] * sides[1, 0] - sides[0, 0] * sides[1, 2],
            sides[0, 0] * sides[1, 1] - sides[0, 1] * sides[1, 0],
        )
        for corner in range(3):
            chord = 0.0
            for axis in range(3):
                gap = sides[corner, axis] + sides[(corner + 2) % 3, axis]
                chord += gap * gap
            weights[face, corner] = math.sqrt(chord)

    for vertex in range(2, len(ends)):
        ends[vertex] += ends[vertex - 1]
    corners = np.empty(3 * len(faces), np.int32)
    for index in range(len(corners)):
        vertex = faces[index // 3, index % 3] + 1
        corners[ends[vertex]] = index
        ends[vertex] += 1

    normals = np.empty((len(faces), 3, 3), np.float32)
    for face in range(len(faces)):
        nx, ny, nz = flat[face, 0], flat[face, 1], flat[face, 2]
        for corner in range(3):
            first, end = ends[faces[face, corner]], ends[faces[face, corner] + 1]
            x, y, z = 1e-6 * nx, 1e-6 * ny, 1e-6 * nz
            for index in range(first, end if end - first <= _MOST_NEIGHBOURS else first):
                other = corners[index] // 3
                cosine = nx * flat[other, 0] + ny * flat[other, 1] + nz * flat[other, 2]
                if abs(cosine) > CREASE_COSINE:
                    weight = math.copysign(weights[other, corners[index] % 3], cosine)
                    x += weight * flat[other, 0]
                    y += weight * flat[other, 1]
                    z += weight * flat[other, 2]
            normal = normals[face, corner]
            normal[0], normal[1], normal[2] = unit(x, y, z)
    return normals


@compiled
def unit(x: float, y: float, z: float) -> tuple[float, float, float]:
    scale = 1 / max(math.sqrt(x * x + y * y + z * z), 1e-30)
    return x * scale, y * scale, z * scale
