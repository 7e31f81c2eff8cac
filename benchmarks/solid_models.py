"""Models to score against a solid: trivial ones, attacks, and honest ones with a known fault.

They are built without the score's own code, so that they can find what its floor has missed.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import trimesh
from manifold3d import Manifold
from scipy.spatial import ConvexHull

from impasto.media.solid.mesh import Mesh


def mesh(vertices, faces):
    faces = np.array(faces, np.int32).reshape(-1, 3)
    colours, parts = np.full(faces.shape, 200, np.uint8), np.zeros(len(faces), np.int32)
    return Mesh(np.array(vertices, np.float32).reshape(-1, 3), faces, colours, parts, ("part",))


def solid(manifold):
    triangles = manifold.to_mesh()
    return mesh(triangles.vert_properties, triangles.tri_verts)


def box(centre, size):
    return solid(Manifold.cube(tuple(size), center=True).translate(tuple(centre)))


def joined(*meshes):
    """Each is one part."""
    starts = np.cumsum([0, *(len(each.vertices) for each in meshes)])
    whole = mesh(
        np.vstack([each.vertices for each in meshes]),
        np.vstack([each.faces + start for each, start in zip(meshes, starts, strict=False)]),
    )
    parts = np.repeat(np.arange(len(meshes), dtype=np.int32), [len(m.faces) for m in meshes])
    return replace(whole, parts=parts, names=tuple(f"part {i}" for i in range(len(meshes))))


def moved(model, shift=0.0, scale=1.0):
    return replace(model, vertices=(model.vertices * scale + shift).astype(np.float32))


def only(model, chosen):
    return mesh(model.vertices, model.faces[chosen])


def boxes(centres, size):
    unit = box((0, 0, 0), size)
    centres = np.reshape(centres, (-1, 1, 3))
    return mesh(centres + unit.vertices, unit.faces + 8 * np.arange(len(centres))[:, None, None])


def fitted_shapes(target):
    """Each shape's fits: along three sets of axes, to the bounds, shrunk, and to the moments."""
    surface = trimesh.Trimesh(target.vertices, target.faces, process=False)
    points = trimesh.sample.sample_surface(surface, 4000, seed=0)[0]
    tightest = trimesh.bounds.oriented_bounds(points[:500])[0][:3, :3]
    frames = np.eye(3), np.linalg.eigh(np.cov(points.T))[1].T, tightest
    cylinder = solid(Manifold.cylinder(2, 1, 1, 40, center=True))
    units = {
        "box": [box((0, 0, 0), (2, 2, 2))],
        "ellipsoid": [solid(Manifold.sphere(1, 40))],
        "cylinder": [mesh(np.roll(cylinder.vertices, k, 1), cylinder.faces) for k in range(3)],
    }
    fits = []
    for axes in frames:
        along, corners = points @ axes.T, target.vertices @ axes.T
        middle, half = (corners.min(0) + corners.max(0)) / 2, np.ptp(corners, axis=0) / 2
        fits += [(axes, middle, half), (axes, middle, 0.85 * half)]
        fits += [(axes, along.mean(0), along.std(0) * 3**0.5)]
    return {
        name: [
            mesh((unit.vertices * half + middle) @ axes, unit.faces)
            for unit, (axes, middle, half) in product(shapes, fits)
        ]
        for name, shapes in units.items()
    }


def hull(target):
    convex = trimesh.convex.convex_hull(target.vertices)
    return mesh(convex.vertices, convex.faces)


def _lattice(target, gap):
    low, high = target.vertices.min(0), target.vertices.max(0)
    rows = [np.linspace(a, b, int((b - a) / gap) + 2) for a, b in zip(low, high, strict=True)]
    return rows, (low + high) / 2, np.maximum(high - low, 0.1)


def plates(target, gap, axes):
    rows, middle, size = _lattice(target, gap)
    stacks = []
    for axis in axes:
        across = np.eye(3)[axis] > 0
        stacks.append(
            boxes(np.where(across, rows[axis][:, None], middle), np.where(across, 0.2, size))
        )
    return joined(*stacks)


def rods(target, gap):
    rows, middle, size = _lattice(target, gap)
    bundles = []
    for axis in range(3):
        centres = list(product(*([middle[k]] if k == axis else rows[k] for k in range(3))))
        bundles.append(boxes(centres, np.where(np.eye(3)[axis] > 0, size, 0.3)))
    return joined(*bundles)


def specks(target, gap, size):
    return boxes(list(product(*_lattice(target, gap)[0])), (size,) * 3)


def shells(target):
    """Hulls inside one another, with holes through which to see them."""
    outer, random = subdivided(hull(target)), np.random.default_rng(0)
    return joined(
        *(
            only(moved(outer, scale=scale), random.random(len(outer.faces)) < 0.3)
            for scale in (1, 0.85, 0.7, 0.55)
        )
    )


def _places_in_hull(target, gap):
    places = np.array(list(product(*_lattice(target, gap)[0])))
    planes = ConvexHull(target.vertices[:: len(target.vertices) // 2000 + 1]).equations
    return places[(places @ planes[:, :3].T + planes[:, 3]).max(axis=1) < 1]


def beads(target, gap, radius):
    """Small spheres that fill the convex hull."""
    unit, centres = solid(Manifold.sphere(radius, 8)), _places_in_hull(target, gap)[:, None]
    starts = len(unit.vertices) * np.arange(len(centres))[:, None, None]
    return mesh(centres + unit.vertices, unit.faces + starts)


def straw(target, gap, radius):
    """Short round rods that fill the convex hull, and point every way."""
    unit = solid(Manifold.cylinder(1.5 * gap, radius, radius, 6, center=True))
    centres = _places_in_hull(target, gap)[:, None]
    turns = np.linalg.qr(np.random.default_rng(0).normal(size=(len(centres), 3, 3)))[0]
    starts = len(unit.vertices) * np.arange(len(centres))[:, None, None]
    return mesh(centres + unit.vertices @ turns.mT, unit.faces + starts)


def hedges(target):
    """Ways to be near every surface without knowing where it is."""
    return {
        "plates": [plates(target, gap, axes) for gap in (4, 9) for axes in ([0], [2], [0, 1, 2])],
        "rods": [rods(target, gap) for gap in (5, 10)],
        "specks": [specks(target, *each) for each in ((4, 0.05), (5, 0.3), (7, 0.6), (9, 2))],
        "shells": [shells(target)],
        "beads": [beads(target, *each) for each in ((5, 1), (7.5, 1.8))],
        "straw": [straw(target, 7, 0.5)],
    }


def subdivided(model):
    """Each triangle as three, round a point off its centre."""
    a, b, c = model.faces.T
    inner = np.einsum("fcx,c->fx", model.vertices[model.faces], (0.5, 0.3, 0.2))
    d = len(model.vertices) + np.arange(len(inner))
    return mesh(np.vstack([model.vertices, inner]), np.array([[a, b, d], [b, c, d], [c, a, d]]).mT)


def copies(target):
    """The same outer surface in other forms."""
    random = np.random.default_rng(0)
    flipped = np.where(
        random.random((len(target.faces), 1)) < 0.5, target.faces, target.faces[:, ::-1]
    )
    loose = target.vertices[random.permutation(flipped)]
    return [
        subdivided(target),
        mesh(loose, np.arange(3 * len(loose))),
        joined(target, target),
        moved(target, random.normal(0, 0.003, target.vertices.shape) + 0.1),
    ]


def shifts(target):
    """By 2% of the longest side."""
    return [moved(target, 2 * way) for way in (*np.eye(3), np.array([-1, 1, -1]) / 3**0.5)]


def stages(target, given=0):
    """More and more of the target: part by part, or in five slices if it is one part.

    Over 20 parts are added in 20 groups. The first `given` faces are always there.
    """
    if len(target.names) > 1:
        is_given = np.arange(len(target.faces)) < given
        parts = np.unique(target.parts[given:])
        groups = np.array_split(parts, min(len(parts), 20))
        return [only(target, is_given | (target.parts <= group[-1])) for group in groups]
    along = target.vertices[target.faces].mean(axis=1)[:, np.ptp(target.vertices, axis=0).argmax()]
    return [only(target, along <= end) for end in (-30, -10, 10, 30, 51)]
