"""How large a mesh file may be, and which other files it may use."""

from pathlib import Path
from urllib.parse import unquote

from impasto.files import read_bytes, read_text

MAX_TRIANGLES = 3_000_000
MAX_BYTES = 2**30
MAX_NODES = 20_000


class MeshFileError(Exception):
    """The rest of a sentence that starts with the file's path."""


def check_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise MeshFileError(
            f"has more than the limit of {MAX_TRIANGLES:,} triangles; simplify it first"
        )


class FolderFiles:
    """Gives trimesh the files in the mesh's folder or below it, once links are followed."""

    def __init__(self, mesh: Path) -> None:
        self._folder = mesh.parent.resolve()
        self._spare_bytes = MAX_BYTES

    def get(self, key: str) -> bytes:
        for name in (key, unquote(key)):
            path = (self._folder / name.replace("\\", "/")).resolve()
            if path.is_relative_to(self._folder) and path.is_file():
                is_text = path.suffix.lower() == ".mtl"
                data = read_text(path).encode() if is_text else read_bytes(path, self._spare_bytes)
                self._spare_bytes -= len(data)
                return data
        # trimesh goes on without a material or a texture, but not without a buffer.
        raise MeshFileError(f"needs {key[:80]!r}, which is not a file in its folder")

    __getitem__ = get
