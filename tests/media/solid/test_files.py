import base64
import io
import json
import re
import struct

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from impasto.errors import InputError
from impasto.media.solid.actions import CLAY
from impasto.media.solid.files import fitted, read_mesh
from impasto.media.solid.files.limits import MAX_BYTES, MAX_TRIANGLES
from impasto.media.solid.files.simplify import simplified
from impasto.media.solid.glb import to_glb
from impasto.media.solid.model import build

BOX = trimesh.creation.box((1, 2, 4))
TRIANGLE = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)], "<f4")
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
PLY = """ply
format {} 1.0
element vertex 5
property float x
property float y
property float z
element face 2
property list uchar int vertex_indices
property uchar red
property uchar green
property uchar blue
end_header
"""
HOUSE = [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0), (1, 3, 0)]


def exported(kind, mesh=BOX, **options):
    data = mesh.export(file_type=kind, **options)
    return data.encode() if isinstance(data, str) else data


FILES = {
    "binary.stl": exported("stl"),
    "text.stl": exported("stl_ascii"),
    "box.obj": exported("obj"),
    "binary.ply": exported("ply"),
    "text.ply": exported("ply", encoding="ascii"),
    "box.glb": exported("glb"),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_mesh(path, **options)

    return read


def area(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).area


def sides(mesh):
    return np.ptp(mesh.vertices, axis=0).tolist()


def glb(arrays=(TRIANGLE,), **fields):
    """Each array is an accessor. By default the first is the vertices of one node's mesh."""
    kinds = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
    types = {"f": 5126, "I": 5125, "H": 5123, "h": 5122}
    starts = np.cumsum([0, *(each.nbytes for each in arrays)]).tolist()
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}} | fields.pop("primitive", {})]}],
        "buffers": [{"byteLength": starts[-1]}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": each.nbytes}
            for start, each in zip(starts, arrays, strict=False)
        ],
        "accessors": [
            {"bufferView": index, "count": len(each), "componentType": types[each.dtype.char]}
            | {"type": kinds[each.size // len(each)]}
            for index, each in enumerate(arrays)
        ],
    }
    document["accessors"][0] |= fields.pop("accessor", {})
    text, data = json.dumps(document | fields).encode(), b"".join(a.tobytes() for a in arrays)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(data)) + body + data


def png(colour):
    file = io.BytesIO()
    Image.fromarray(np.array([[colour] * 2, [(0, 0, 0)] * 2], np.uint8)).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_box(read, name):
    mesh = read(name.upper(), FILES[name], up="z")
    assert (len(mesh.vertices), len(mesh.faces), sides(mesh)) == (8, 12, [1, 2, 4])
    assert trimesh.Trimesh(mesh.vertices, mesh.faces).volume == pytest.approx(8)
    assert (mesh.colours == CLAY).all()
    assert [each.dtype.name for each in (mesh.vertices, mesh.faces, mesh.colours, mesh.parts)] == [
        *("float32", "int32", "uint8", "int32")
    ]


@pytest.mark.parametrize("name", ["text.stl", "box.obj", "text.ply"])
@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_text_is_read_as_people_save_it(read, name, encoding, end):
    text = FILES[name].decode().replace(" ", " \t").replace("\n", f" {end}{end}  ")
    assert area(read(name, text.encode(encoding))) == 28


def test_a_normal_that_is_not_a_number_does_no_harm(read, caplog):
    stl = re.sub(rb"normal .*", b"normal -1.#IND00 1.#QNAN nan", FILES["text.stl"])
    assert area(read("a.stl", stl)) == 28
    assert area(read("a.obj", SQUARE + "vn -1.#IND00 0 0\ng 1,2\nf 1//1 2//1 3//1")) == 0.5
    assert not caplog.records


def test_the_axis_that_is_up_becomes_z_without_mirroring(read):
    assert sides(read("box.glb", FILES["box.glb"])) == [1, 4, 2]
    assert sides(read("box.obj", FILES["box.obj"])) == [1, 2, 4]
    for axis, up in enumerate("xyZ"):
        raised = BOX.copy().apply_translation(np.eye(3)[axis] * 10)
        mesh = read("box.obj", exported("obj", raised), up=up)
        assert mesh.vertices.mean(axis=0).tolist() == [0, 0, 10]
        assert trimesh.Trimesh(mesh.vertices, mesh.faces).volume == pytest.approx(8)
    with pytest.raises(InputError, match="must be x, y or z"):
        read("box.obj", FILES["box.obj"], up="w")


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e12, 0), (0.01, 6e6), (1e-60, 0)])
def test_any_unit_and_origin_fit_alike(read, unit, offset):
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in (BOX.vertices * unit + offset).tolist()]
    lines += [f"f {a} {b} {c}" for a, b, c in BOX.faces + 1]
    mesh = fitted(read("box.obj", "\n".join([*lines, "v 1e30 0 0"])))
    assert mesh.vertices.dtype == np.float32
    assert np.abs(mesh.vertices) == pytest.approx(np.tile([12.5, 25, 50], (8, 1)), abs=1e-4)


def test_a_binary_stl_may_start_with_solid(read):
    data = bytearray(b"solid box\n".ljust(80) + FILES["binary.stl"][80:] + b"\n")
    assert area(read("box.stl", data)) == 28


def test_the_solids_of_a_text_stl_are_parts(read):
    body = FILES["text.stl"].decode().split("\n", 1)[1]
    mesh = read("two.stl", f"solid vertex holder\n{body}\nSOLID Lid\n{body.upper()}")
    assert mesh.names == ("vertex holder", "Lid")
    assert np.bincount(mesh.parts).tolist() == [12, 12]


def test_obj_parts_materials_and_backward_indices(read, tmp_path):
    (tmp_path / "my paints.mtl").write_text("newmtl red\nKd 1 0 0\nnewmtl grey\nKd 0.2 0.2 0.2\n")
    higher = SQUARE.replace(" 0\n", " 5\n")
    mesh = read(
        "two.obj",
        f"mtllib my paints.mtl\no floor\n{SQUARE}usemtl red\nf -4//1 -3//1 \\\n -2//1 -1//1 # a\n"
        f"o roof\n{higher}usemtl grey\nf -4/1 -3/1 -2/1\nl 1 2\n",
    )
    assert mesh.names == ("floor", "roof")
    assert mesh.vertices[mesh.faces][:, 0, 2].tolist() == [0, 0, 5]
    assert mesh.colours.tolist() == [[255, 0, 0], [255, 0, 0], [51, 51, 51]]


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("first", range(6))
def test_a_concave_polygon_keeps_its_notch(read, first, way):
    corners = np.roll([(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)], first, axis=0)[::way]
    vertices = "".join(f"v {x} 7 {z}\n" for x, z in corners)
    assert area(read("ell.obj", f"{vertices}f 1 2 3 4 5 6")) == 5


def test_vertex_colours_and_textures_colour_faces(read, tmp_path):
    painted = read("a.obj", SQUARE.replace("\n", " 0 1 0\n") + "f 1 2 3")
    assert painted.colours.tolist() == [[0, 255, 0]]

    (tmp_path / "skin.png").write_bytes(png((10, 20, 200)))
    (tmp_path / "b.mtl").write_text("newmtl skin\nmap_Kd skin.png\n")
    text = f"mtllib b.mtl\nusemtl skin\n{SQUARE}vt 0.5 0.9\nf 1/1 2/1 3/1"
    assert read("b.obj", text).colours.tolist() == [[10, 20, 200]]

    data = glb(
        [TRIANGLE, np.full((3, 2), 0.1, "<f4")],
        primitive={"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0},
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        textures=[{"source": 0}],
        images=[{"uri": "data:image/png;base64," + base64.b64encode(png((9, 99, 199))).decode()}],
    )
    assert read("c.glb", data).colours.tolist() == [[9, 99, 199]]


def test_many_colours_become_a_few_runs(read):
    ball = trimesh.creation.icosphere(3)
    ball.visual.vertex_colors = (127 * (ball.vertices + 1)).astype(np.uint8)
    mesh = read("ball.ply", exported("ply", ball))
    assert 50 < np.diff(mesh.colours, axis=0).any(axis=1).sum() < 128
    assert np.abs(mesh.colours - 127 * (mesh.vertices[mesh.faces].mean(axis=1) + 1)).mean() < 15


@pytest.mark.parametrize("order", ["<", ">", "text"])
def test_a_ply_may_mix_triangles_and_quads(read, order):
    faces = [(4, 0, 1, 2, 3, 255, 0, 0), (3, 3, 2, 4, 0, 0, 255)]
    if order == "text":
        data = PLY.format("ascii") + "\n".join(" ".join(map(str, row)) for row in HOUSE + faces)
    else:
        name = {"<": "binary_little_endian", ">": "binary_big_endian"}[order]
        data = PLY.format(name).replace("\n", "\r\n").encode()
        data += np.array(HOUSE, f"{order}f4").tobytes()
        data += b"".join(struct.pack(f"{order}B{face[0]}i3B", *face) for face in faces)
    mesh = read("house.ply", data)
    assert area(mesh) == 5
    assert mesh.colours.tolist() == [[0, 0, 255], [255, 0, 0], [255, 0, 0]]


def test_a_scene_keeps_its_transforms_instances_and_names(read):
    scene = trimesh.Scene()
    turn = trimesh.transformations.rotation_matrix(1, (1, 2, 3), (5, 0, 0))
    scene.add_geometry(BOX, "left", "box", transform=turn)
    scene.graph.update("right", "left", matrix=np.diag([-2, 1, 3, 1]), geometry="box")
    mesh = read("scene.glb", scene.export(file_type="glb"), up="z")
    assert sorted(mesh.names) == ["left", "right"]
    assert mesh.bounds == pytest.approx(scene.bounds, abs=1e-5)
    assert trimesh.Trimesh(mesh.vertices, mesh.faces).volume == pytest.approx(8 + 48)


def test_gltf_moves_strips_and_linear_colours(read):
    node = {"mesh": 0, "translation": [0, 0, 7], "rotation": [0, 0, 1, 1], "scale": [2, 3, 1]}
    mesh = read("a.glb", glb(nodes=[node]), up="z")
    assert mesh.bounds.round(4).tolist() == [[-3, 0, 7], [0, 2, 7]]

    strip = glb(
        [np.array(HOUSE, "<f4")[[0, 1, 3, 2, 4]]],
        primitive={"mode": 5, "material": 0},
        materials=[{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2, 0, 1]}}],
    )
    mesh = read("a.glb", strip)
    assert (area(mesh), mesh.colours[0].tolist()) == (5, [255, 124, 0])


@pytest.mark.parametrize("colour", [[3, 10, 20], [205, 133, 63], [255, 255, 255]])
def test_a_glbs_material_keeps_its_exact_colour(read, colour):
    box = build(
        [{"tool": "add_box", "args": {"center": [0, 0, 0], "size": [9, 9, 9], "color": colour}}]
    )
    assert read("a.glb", to_glb(box)).colours.tolist() == [colour] * 12


def test_a_binary_stl_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "a.stl").open("wb") as file:
        file.write(bytes(80) + struct.pack("<I", MAX_TRIANGLES + 1))
        file.truncate(84 + 50 * (MAX_TRIANGLES + 1))
    with pytest.raises(InputError, match="limit of 3,000,000 triangles"):
        read_mesh(tmp_path / "a.stl")


def test_nothing_outside_the_folder_is_read(read, tmp_path):
    (tmp_path / "in").mkdir()
    for name, content in {"a.bin": TRIANGLE.tobytes(), "a.mtl": b"newmtl m\nKd 1 0 0"}.items():
        (tmp_path / name).write_bytes(content)
        (tmp_path / "in" / name).write_bytes(content)
        (tmp_path / "in" / f"link-{name}").symlink_to(tmp_path / name)
    (tmp_path / "in" / "up").symlink_to(tmp_path)

    def colour(start):
        return read("in/a.obj", f"mtllib {start}a.mtl\nusemtl m\n{SQUARE}f 1 2 3").colours.tolist()

    def with_buffer(start):
        return read("in/a.glb", glb(buffers=[{"uri": f"{start}a.bin"}]))

    assert (colour("./"), area(with_buffer("./"))) == ([[255, 0, 0]], 0.5)
    for start in ("../", "..\\", "%2e%2e/", f"{tmp_path}/", "link-", "up/", f"file://{tmp_path}/"):
        assert colour(start) == [list(CLAY)]
        with pytest.raises(InputError, match="not a file in its folder"):
            with_buffer(start)


MANY = np.zeros((3000, 3), "<f4")
REFUSALS = [
    *((name, b"", "is empty") for name in FILES),
    *((name, FILES[name][:-30], "cut short") for name in FILES if name != "box.obj"),
    *((name, b"<html>Not found</html>", "is not an? [A-Z]{3}") for name in FILES),
    ("a.fbx", b"x", "must end in .glb, .stl, .obj, .ply"),
    ("a.obj", SQUARE, "point cloud"),
    ("a.ply", exported("ply", trimesh.PointCloud(HOUSE)), "point cloud"),
    ("a.glb", glb(primitive={"mode": 0}), "point cloud"),
    ("a.obj", SQUARE + "f 1 2 9", "damaged"),
    ("a.obj", SQUARE + "f 0 1 2", "a vertex that is not there"),
    ("a.obj", SQUARE + "f 1 2", "lacks corners"),
    ("a.obj", SQUARE + "f 1 2 x", "damaged"),
    ("a.obj", SQUARE + "v 1,5 0 0\nf 1 2 3", "commas in its numbers"),
    *((name, FILES[name].replace(b"0.5", b"0,5"), "commas") for name in ("text.stl", "text.ply")),
    ("a.obj", SQUARE + "v nan 0 0\nf 1 2 5", "not a finite number"),
    ("a.obj", SQUARE + "v 2 0 0\nf 1 2 5", "no faces with any area"),
    ("a.glb", glb([TRIANGLE + np.inf]), "not a finite number"),
    ("a.glb", glb(extensionsRequired=["KHR_draco_mesh_compression"]), "KHR_draco.*compression"),
    ("a.glb", glb(accessor={"count": 300}), "damaged"),
    ("a.glb", glb(nodes=[{"children": [0] * 99}]), "two parents"),
    ("a.glb", glb(nodes=[{"children": [1]}, {"children": [0], "mesh": 0}]), "damaged"),
    ("a.glb", glb(primitive={"mode": 6}), "triangle fans"),
    ("a.glb", glb(accessor={"normalized": True}), "normalized vertices"),
    ("a.glb", glb(nodes=[{"extensions": {"EXT_mesh_gpu_instancing": {}}}]), "instancing"),
    ("a.stl", bytes(80) + struct.pack("<I", MAX_TRIANGLES + 1), "damaged or not an STL"),
    ("a.ply", PLY.format("ascii").replace("face 2", "face 3000001"), "limit of 3,000,000"),
    (
        "a.glb",
        glb([MANY], nodes=[{"mesh": 0}] * 3001, scenes=[{"nodes": list(range(3001))}]),
        "limit of 3,000,000 triangles",
    ),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSALS, ids=range(len(REFUSALS)))
def test_a_bad_file_gets_one_sentence(read, name, content, cause):
    with pytest.raises(InputError, match=rf"{name} .*{cause}.*\.$"):
        read(name, content)


def test_a_file_past_the_byte_limit_is_not_read(tmp_path):
    with (path := tmp_path / "huge.obj").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read_mesh(path)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(list(FILES)), st.floats(0, 1), st.binary(max_size=4), st.integers(0, 4))
def test_any_damage_is_refused_or_leaves_a_sound_mesh(tmp_path_factory, name, at, new, dropped):
    start, path = int(at * len(FILES[name])), tmp_path_factory.getbasetemp() / name
    path.write_bytes(FILES[name][:start] + new + FILES[name][start + dropped :])
    try:
        mesh = fitted(read_mesh(path))
    except InputError:
        return
    assert np.abs(mesh.vertices[mesh.faces]).max() == pytest.approx(50)


def test_a_fine_mesh_is_simplified_and_keeps_its_shape(read):
    mesh = simplified(read("ball.stl", exported("stl", trimesh.creation.icosphere(5))), 5000)
    assert 2500 < len(mesh.faces) <= 5000
    assert np.linalg.norm(mesh.vertices, axis=1) == pytest.approx(1, abs=0.002)
    assert area(mesh) == pytest.approx(4 * np.pi, rel=0.01)
