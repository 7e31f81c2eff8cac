"""Few colours, in runs, since a stored mesh has a node for each run of one part and colour."""

from dataclasses import replace

import numpy as np
from PIL import Image

from impasto.media.solid.mesh import Mesh

KEPT_COLOURS = 128


def with_few_colours(mesh: Mesh) -> Mesh:
    colours, packing = mesh.colours, np.array([2**16, 2**8, 1])
    if len(np.unique(colours @ packing)) > KEPT_COLOURS:
        reduced = Image.fromarray(colours[None]).quantize(KEPT_COLOURS, dither=Image.Dither.NONE)
        colours = np.asarray(reduced.convert("RGB"))[0]
    order = np.lexsort([colours @ packing, mesh.parts])
    return replace(mesh, faces=mesh.faces[order], colours=colours[order], parts=mesh.parts[order])
