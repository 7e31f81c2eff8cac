"""Light, ambient occlusion and outlines, from a depth buffer with four samples to a pixel."""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.imaging import Pixels
from impasto.kernels import compiled, helper
from impasto.media.solid.render.normals import unit
from impasto.media.solid.render.raster import FAR, NOTHING

_OUTLINE, _CREASE = 0.36, 0.66
_BRIGHTEST = 246.0
"""Darker than white, so that even a white object stands out from a plain background."""
_SPIRAL = np.array(
    [
        ((n + 0.5) / 54 * math.cos(2.39996 * n), (n + 0.5) / 54 * math.sin(2.39996 * n))
        for n in range(54)
    ]
).round(4)
"""Where occlusion is sampled. The nine pixels of a 3×3 block share the points among them."""


@compiled
def shade(
    picture: Pixels,
    depths: NDArray[np.float32],
    nearest: NDArray[np.int32],
    points: NDArray[np.float64],
    faces: NDArray[np.int32],
    normals: NDArray[np.float32],
    colours: NDArray[np.uint8],
    basis: NDArray[np.float64],
) -> None:
    """Paint the model over `picture`. The lights move with the camera."""
    height, width, _ = picture.shape
    occlusion = _occlusion(depths)
    facing = _facing(nearest, points, faces, normals)
    for row in range(height):
        for column in range(width):
            red = green = blue = 0.0
            covered, last = 0, NOTHING
            light = gloss = 0.0
            ambient = -1.0
            for sample in range(4):
                y, x = 2 * row + sample // 2, 2 * column + sample % 2
                face = nearest[y, x]
                if face == NOTHING:
                    continue
                if ambient < 0:
                    ambient = 1 - 0.6 * _mean_round(occlusion, row, column)
                if face != last:
                    nx, ny, nz = facing[y, x, 0], facing[y, x, 1], facing[y, x, 2]
                    light, gloss = _lighting(nx, ny, nz, basis)
                    last = face
                tone = ambient
                if 0 < y < 2 * height - 1 and 0 < x < 2 * width - 1:
                    is_inside = nearest[y - 1, x] == nearest[y + 1, x] == face
                    if not (is_inside and nearest[y, x - 1] == nearest[y, x + 1] == face):
                        tone *= _edge(depths, nearest, facing, y, x)
                red += min(tone * (colours[face, 0] * light + gloss), _BRIGHTEST)
                green += min(tone * (colours[face, 1] * light + gloss), _BRIGHTEST)
                blue += min(tone * (colours[face, 2] * (0.06 + 0.93 * light) + gloss), _BRIGHTEST)
                covered += 1
            if covered:
                bare = 4 - covered
                picture[row, column, 0] = int((red + bare * picture[row, column, 0]) / 4 + 0.5)
                picture[row, column, 1] = int((green + bare * picture[row, column, 1]) / 4 + 0.5)
                picture[row, column, 2] = int((blue + bare * picture[row, column, 2]) / 4 + 0.5)


@helper
def _facing(
    nearest: NDArray[np.int32],
    points: NDArray[np.float64],
    faces: NDArray[np.int32],
    normals: NDArray[np.float32],
) -> NDArray[np.float32]:
    """The normal at each covered sample, turned to the camera whichever way its face is wound."""
    height, width = nearest.shape
    facing = np.empty((height, width, 3), np.float32)
    for row in range(height):
        for column in range(width):
            if nearest[row, column] == NOTHING:
                continue
            face = np.uint32(nearest[row, column])
            a, b, c = (
                np.uint32(faces[face, 0]),
                np.uint32(faces[face, 1]),
                np.uint32(faces[face, 2]),
            )
            bx, by = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
            cx, cy = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1]
            x, y = column + 0.5 - points[a, 0], row + 0.5 - points[a, 1]
            v, w = cx * y - x * cy, x * by - bx * y
            u = cx * by - bx * cy - v - w
            facing[row, column, 0], facing[row, column, 1], facing[row, column, 2] = unit(
                u * normals[face, 0, 0] + v * normals[face, 1, 0] + w * normals[face, 2, 0],
                u * normals[face, 0, 1] + v * normals[face, 1, 1] + w * normals[face, 2, 1],
                u * normals[face, 0, 2] + v * normals[face, 1, 2] + w * normals[face, 2, 2],
            )
    return facing


@helper
def _lighting(x: float, y: float, z: float, basis: NDArray[np.float64]) -> tuple[float, float]:
    """The share of its colour that a surface shows, and the white that is added to it."""
    right = x * basis[0, 0] + y * basis[0, 1] + z * basis[0, 2]
    up = x * basis[1, 0] + y * basis[1, 1] + z * basis[1, 2]
    near = x * basis[2, 0] + y * basis[2, 1] + z * basis[2, 2]
    key = max(-0.42 * right + 0.66 * up + 0.62 * near, 0.0)
    fill = max(0.75 * right - 0.2 * up + 0.63 * near, 0.0)
    highlight = max(-0.233 * right + 0.367 * up + 0.9 * near, 0.0)
    for _ in range(5):
        highlight *= highlight
    return 0.48 + 0.06 * up + 0.42 * key + 0.12 * fill, 12 + 22 * key + 30 * highlight


@helper
def _occlusion(depths: NDArray[np.float32]) -> NDArray[np.float32]:
    """How hollow the surface is at each pixel, with a border of one pixel; -1 where there is none.

    Opposite samples cancel on a plane, however it slopes.
    """
    height, width = depths.shape
    reach = 0.05 * min(height, width)
    occlusion = np.full((height // 2 + 2, width // 2 + 2), -1, np.float32)
    for row in range(0, height, 2):
        for column in range(0, width, 2):
            depth = depths[row, column]
            if depth >= FAR:
                continue
            hidden = 0.0
            for index in range(row % 3 * 3 + column % 3, len(_SPIRAL), 9):
                across, down = int(_SPIRAL[index, 0] * reach), int(_SPIRAL[index, 1] * reach)
                if min(row, height - 1 - row) < abs(down):
                    continue
                if min(column, width - 1 - column) < abs(across):
                    continue
                one = depths[np.uint32(row + down), np.uint32(column + across)]
                other = depths[np.uint32(row - down), np.uint32(column - across)]
                rise = max((2 * depth - one - other) / reach, 0.0)
                hidden += rise / (0.5 + rise + 0.12 * rise * rise)
            occlusion[row // 2 + 1, column // 2 + 1] = hidden * 9 / len(_SPIRAL)
    return occlusion


@helper
def _mean_round(occlusion: NDArray[np.float32], row: int, column: int) -> float:
    total, count = 0.0, 0
    for y in range(row, row + 3):
        for x in range(column, column + 3):
            value = occlusion[np.uint32(y), np.uint32(x)]
            if value >= 0:
                total, count = total + value, count + 1
    return total / max(count, 1)


@helper
def _edge(
    depths: NDArray[np.float32],
    nearest: NDArray[np.int32],
    facing: NDArray[np.float32],
    row: int,
    column: int,
) -> float:
    """How much darker a sample is for lying on an outline or a crease."""
    face, depth, tone = nearest[row, column], depths[row, column], 1.0
    for down, across in (0, 1), (1, 0), (0, -1), (-1, 0):
        y, x = row + down, column + across
        if nearest[y, x] == face:
            continue
        if depths[y, x] >= FAR:
            return _OUTLINE
        step = abs(depths[y, x] - depth)
        if step > 2 + 3 * abs(depth - depths[row - down, column - across]):
            return _OUTLINE
        cosine = facing[y, x, 0] * facing[row, column, 0] + facing[y, x, 1] * facing[row, column, 1]
        if cosine + facing[y, x, 2] * facing[row, column, 2] < 0.88:
            tone = _CREASE
    return tone
