"""A solid's scores beside the usual Chamfer distance, which leaves hidden faces in."""

import numpy as np
import trimesh
from scipy.spatial import KDTree

from benchmarks.measure import Comparison, side_by_side
from impasto.core.action import Call
from impasto.media.solid.model import build
from impasto.media.solid.score.likeness import SolidLikeness

POINTS = 10_000


def fifty_parts(error):
    """Spheres, boxes, cylinders and rings, each misplaced by about `error` units."""
    random, slips, calls = np.random.default_rng(0), np.random.default_rng(1), []
    for index in range(50):
        at, size = random.uniform(-35, 35, 3) + slips.normal(0, error, 3), random.uniform(4, 10)
        centre = {"center": at.tolist()}
        shapes = [
            Call("add_sphere", centre | {"radius": size}),
            Call("add_box", centre | {"size": [2 * size, size, 3 * size]}),
            Call("add_cylinder", {"start": at.tolist(), "end": [0, 0, 0], "radius": size / 3}),
            Call("add_torus", centre | {"radius": size, "tube_radius": size / 4}),
        ]
        calls.append(shapes[index % 4])
    return build(calls)


def samples(mesh):
    surface = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
    return trimesh.sample.sample_surface(surface, POINTS, seed=0)[0]


def comparisons():
    target, model = fifty_parts(0), fifty_parts(2)
    likeness, wanted = SolidLikeness(target), KDTree(samples(target))

    def chamfer():
        points = samples(model)
        return wanted.query(points)[0].mean() + KDTree(points).query(wanted.data)[0].mean()

    beside = f"Chamfer distance of {POINTS:,} points, with trimesh and SciPy"
    for work, score in (("Likeness", likeness), ("Every score", likeness.scores)):
        times = side_by_side(lambda score=score: score(model), chamfer)
        yield Comparison(f"{work} of a 50-part solid", "Budget", times[0], 0.1, 1)
        yield Comparison(f"{work} of a 50-part solid", beside, *times, 4)
