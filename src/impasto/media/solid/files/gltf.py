"""A GLB's scene, as triangles: each node that has a mesh is a part."""

from collections import Counter
from pathlib import Path

import numpy as np

from impasto.media.solid.files.glb_data import GlbData, Json
from impasto.media.solid.files.linked import texture_colours
from impasto.media.solid.files.patch import (
    NEUTRAL,
    UNNAMED,
    Colours,
    Floats,
    Indices,
    MeshFileError,
    Patch,
    as_colours,
    check_indices,
    check_triangles,
)

MAX_NODES = 100_000
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_MOVES = ("translation", "rotation", "scale")


def read_glb(path: Path) -> list[Patch]:
    glb = GlbData(path)
    placed = _placed_nodes(glb)
    shown = [(node, place) for _, node, place in placed if "mesh" in node]
    counts = {mesh: _count_triangles(glb, mesh) for mesh in {node["mesh"] for node, _ in shown}}
    check_triangles(sum(counts[node["mesh"]] * _count_instances(glb, node) for node, _ in shown))

    places = {index: place for index, _, place in placed}
    meshes = {mesh: [_read(glb, each) for each in _surfaces(glb, mesh)] for mesh in counts}
    patches, uses = [], Counter[str]()
    for node, place in shown:
        if not counts[node["mesh"]]:
            continue
        if not (name := str(node.get("name") or "")):
            name = str(glb.get("meshes", node["mesh"]).get("name") or UNNAMED)
            uses[name] += 1
            name = name if uses[name] == 1 else f"{name} {uses[name]}"
        copies = place @ _instances(glb, node)
        for primitive, used, patch in meshes[node["mesh"]]:
            if "skin" in node and "JOINTS_0" in primitive["attributes"]:
                moves = _skin_moves(glb, node["skin"], primitive["attributes"], used, places)
                vertices = np.einsum("vij,vj->vi", moves[:, :3, :3], patch.vertices)
                patches.append(Patch(name, vertices + moves[:, :3, 3], patch.faces, patch.colours))
            else:
                patches.append(_copied(name, patch, copies))
    return patches


def _placed_nodes(glb: GlbData) -> list[tuple[int, Json, Floats]]:
    """The nodes of the scene, each with its index and its matrix."""
    if glb.json.get("scenes"):
        roots = glb.get("scenes", glb.json.get("scene", 0)).get("nodes", [])
    else:
        nodes = glb.json.setdefault("nodes", [])
        nodes += [] if nodes else [{"mesh": i} for i in range(len(glb.json.get("meshes", [])))]
        children = {child for node in nodes for child in node.get("children", [])}
        roots = [index for index in range(len(nodes)) if index not in children]
    waiting, placed = [(root, np.eye(4)) for root in reversed(roots)], []
    own: dict[int, Floats] = {}
    while waiting:
        index, parent = waiting.pop()
        node = glb.get("nodes", index)
        if index not in own:
            own[index] = _matrix(node)
        place = parent @ own[index]
        placed.append((index, node, place))
        waiting += [(child, place) for child in reversed(node.get("children", []))]
        if len(placed) + len(waiting) > MAX_NODES:
            raise MeshFileError(
                f"has more than the limit of {MAX_NODES:,} nodes, or a node that contains itself"
            )
    return placed


def _matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], np.float64).reshape(4, 4).T
    stated = {key.upper(): np.array([value]) for key, value in node.items() if key in _MOVES}
    matrix: Floats = _matrices(stated)[0] if stated else np.eye(4)
    return matrix


def _matrices(moves: dict[str, Floats]) -> Floats:
    """From rows of translations, quaternions and scales."""
    matrices = np.tile(np.eye(4), (max(map(len, moves.values())), 1, 1))
    if "ROTATION" in moves:
        x, y, z, w = (moves["ROTATION"] / np.linalg.norm(moves["ROTATION"], axis=1)[:, None]).T
        turns = [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
        matrices[:, :3, :3] = np.moveaxis(np.array(turns), 2, 0)
    matrices[:, :3, :3] *= moves.get("SCALE", np.ones((1, 3)))[:, None]
    matrices[:, :3, 3] = moves.get("TRANSLATION", 0)
    return matrices


def _instancing(node: Json) -> dict[str, int]:
    accessors = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
    return {key: index for key, index in accessors.items() if key.lower() in _MOVES}


def _count_instances(glb: GlbData, node: Json) -> int:
    return max([1, *(glb.get("accessors", index)["count"] for index in _instancing(node).values())])


def _instances(glb: GlbData, node: Json) -> Floats:
    moves = {key: glb.array(index) for key, index in _instancing(node).items()}
    return _matrices(moves) if moves else np.eye(4)[None]


def _surfaces(glb: GlbData, mesh: int) -> list[Json]:
    """A mesh's primitives, without points and lines."""
    return [
        primitive
        for primitive in glb.get("meshes", mesh)["primitives"]
        if primitive.get("mode", _TRIANGLES) >= _TRIANGLES and "POSITION" in primitive["attributes"]
    ]


def _count_triangles(glb: GlbData, mesh: int) -> int:
    total = 0
    for each in _surfaces(glb, mesh):
        count = glb.get("accessors", each.get("indices", each["attributes"]["POSITION"]))["count"]
        total += max(count // 3 if each.get("mode", _TRIANGLES) == _TRIANGLES else count - 2, 1)
    return total


def _read(glb: GlbData, primitive: Json) -> tuple[Json, Indices, Patch]:
    """A primitive, the vertices that it uses, and its triangles."""
    vertices = glb.array(primitive["attributes"]["POSITION"])
    order = np.arange(len(vertices))
    if "indices" in primitive:
        order = glb.array(primitive["indices"])[:, 0].astype(np.int64)
    check_indices(order, len(vertices))
    if primitive.get("mode") == _STRIP:
        faces = np.column_stack([order[:-2], order[1:-1], order[2:]])
        faces[1::2] = faces[1::2, ::-1]
    elif primitive.get("mode") == _FAN:
        faces = np.column_stack([np.full_like(order[2:], order[0]), order[1:-1], order[2:]])
    else:
        faces = order.reshape(-1, 3)
    used, renumbered = np.unique(faces, return_inverse=True)
    colours = _colours(glb, primitive, faces)
    return primitive, used, Patch("", vertices[used], renumbered.reshape(-1, 3), colours)


def _colours(glb: GlbData, primitive: Json, faces: Indices) -> Colours:
    """Factors and vertex colours are linear light, and textures are sRGB."""
    attributes = primitive["attributes"]
    material = glb.get("materials", primitive["material"]) if "material" in primitive else {}
    base = material.get("pbrMetallicRoughness", {})
    factors = []
    if "baseColorFactor" in base:
        factors.append(np.array(base["baseColorFactor"][:3], np.float64))
    if "COLOR_0" in attributes:
        factors.append(glb.array(attributes["COLOR_0"])[faces, :3].mean(axis=1))
    if use := base.get("baseColorTexture"):
        texture, places = glb.texture(use["index"]), f"TEXCOORD_{use.get('texCoord', 0)}"
        if texture is not None and places in attributes:
            move = use.get("extensions", {}).get("KHR_texture_transform", {})
            middles = glb.array(attributes[places])[faces].mean(axis=1)
            shares = texture_colours(
                texture, middles * move.get("scale", 1) + move.get("offset", 0)
            )
            factors.append(_to_linear(shares))
    if not factors:
        return np.broadcast_to(NEUTRAL, faces.shape)
    light = np.prod([np.broadcast_to(factor, faces.shape) for factor in factors], axis=0)
    return as_colours(
        np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    )


def _to_linear(colours: Colours) -> Floats:
    shares = colours / 255
    return np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92)


def _copied(name: str, patch: Patch, matrices: Floats) -> Patch:
    turns, count = matrices[:, :3, :3], len(matrices)
    vertices = np.einsum("cij,vj->cvi", turns, patch.vertices) + matrices[:, None, :3, 3]
    mirrored = np.linalg.det(turns)[:, None, None] < 0
    faces = np.where(mirrored, patch.faces[:, ::-1], patch.faces)
    faces = faces + len(patch.vertices) * np.arange(count)[:, None, None]
    colours = np.tile(patch.colours, (count, 1))
    return Patch(name, vertices.reshape(-1, 3), faces.reshape(-1, 3), colours)


def _skin_moves(
    glb: GlbData, index: int, attributes: Json, used: Indices, places: dict[int, Floats]
) -> Floats:
    """A matrix for each vertex. A skinned mesh follows its joints, and not its own node."""
    skin = glb.get("skins", index)
    joints = np.array([places.get(joint, np.eye(4)) for joint in skin["joints"]])
    if "inverseBindMatrices" in skin:
        binds = glb.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4)[: len(joints)]
        joints = joints @ binds.transpose(0, 2, 1)
    chosen = glb.array(attributes["JOINTS_0"])[used].astype(np.int64)
    weights = glb.array(attributes["WEIGHTS_0"])[used] + 1e-12
    weights /= weights.sum(axis=1, keepdims=True)
    moves: Floats = np.sum(
        [weights[:, k, None, None] * joints[chosen[:, k]] for k in range(4)], axis=0
    )
    return moves
