"""Programs that replay a picture. Each generator takes a Pillow image and returns source."""

import itertools
import json

import numpy as np
from PIL import Image
from scipy import spatial
from skimage import measure, segmentation

from tests.media.code.grids import (
    BLURRED,
    CELLS,
    DABBED,
    ENLARGED,
    GRADIENTS,
    GRAINY,
    HALFTONE,
    PRELUDE,
    SCRIBBLES,
    STIPPLED,
    TYPED,
    a_function_name,
    a_regular_expression,
    ascii_art,
    big_integer,
    colours_by_key,
    compact,
    compressed,
    cosines,
    css_colours,
    differences,
    grey_fractions,
    guarded,
    hex_of,
    hex_string,
    indexed,
    masked_base64,
    named_constants,
    nested_triples,
    number_table,
    out_of_order,
    packed_characters,
    packed_integers,
    packed_words,
    palette_letters,
    rows_of_digits,
    run_length_pairs,
    run_length_string,
    shrunk,
    snapshot,
)


def samples(image, count):
    points = np.random.default_rng(1).integers(0, image.size, (count, 2))
    return [(x, y, image.getpixel((x, y))) for x, y in points.tolist()]


def cell_calls(image):
    small = shrunk(image, 432)
    w, h = image.width / small.width, image.height / small.height
    return "\n".join(
        f"ctx.fillStyle = '{hex_of(small.getpixel((x, y)))}'; "
        f"ctx.fillRect({x * w:.0f}, {y * h:.0f}, {w + 1:.0f}, {h + 1:.0f});"
        for y in range(small.height)
        for x in range(small.width)
    )


def cell_functions(image):
    small = shrunk(image, 600)
    indices, palette = indexed(small, 10)
    w, h = small.size
    pens = "".join(f"const pen{index} = () => next({index});\n" for index in range(10))
    return f"""{PRELUDE}{palette} let i = 0;
function next(k) {{
  ctx.fillStyle = P[k];
  ctx.fillRect(i % {w} * W / {w}, (i++ / {w} | 0) * H / {h}, W / {w} + 1, H / {h} + 1);
}}
{pens}{"".join(f"pen{index}();" for index in indices)}"""


def cells_as_paths(image):
    small = shrunk(image, 1200)
    indices, palette = indexed(small, 12)
    paths = [""] * 12
    for i, index in enumerate(indices):
        paths[index] += f"M{i % small.width * 10} {i // small.width * 10}h10v10h-10z"
    return f"""{PRELUDE}{palette} ctx.scale(W / {small.width * 10}, H / {small.height * 10});
{compact(paths)}.forEach((d, k) => {{ ctx.fillStyle = P[k]; ctx.fill(new Path2D(d)); }});"""


def dab_calls(image, count=400, reach=0.9):
    radius = round(reach * (image.width * image.height / count) ** 0.5)
    calls = [f"disc({x}, {y}, {radius}, '{hex_of(c)}');" for x, y, c in samples(image, count)]
    return PRELUDE + "\n".join(calls)


def sparse_dabs(image):
    return dab_calls(image, count=300, reach=0.25)


def dab_table(image):
    rows = [(x, y, *colour) for x, y, colour in samples(image, 700)]
    return f"""{PRELUDE}const D = {compact(np.ravel(rows))};
for (let i = 0; i < D.length; i += 5) disc(D[i], D[i + 1], W / 30, css(D.slice(i + 2, i + 5)));"""


def seeded_dabs(image):
    lot, colours = 7, []
    for _ in range(800):
        x = (lot := lot * 16807 % 2147483647) / 2147483647 * image.width
        y = (lot := lot * 16807 % 2147483647) / 2147483647 * image.height
        colours.append(hex_of(image.getpixel((int(x), int(y)))))
    return f"""{PRELUDE}for (const colour of '{" ".join(colours)}'.split(' '))
  disc(chance() * W, chance() * H, W / 32, colour);"""


def polygons(shapes):
    rows = [
        [hex_of(colour), np.round(points).astype(int).ravel().tolist()] for colour, points in shapes
    ]
    return f"""for (const [colour, p] of {json.dumps(rows, separators=(",", ":"))}) {{
  ctx.beginPath();
  for (let i = 0; i < p.length; i += 2) ctx.lineTo(p[i], p[i + 1]);
  ctx.fillStyle = ctx.strokeStyle = colour; ctx.fill(); ctx.stroke();
}}"""


def triangle_mesh(image):
    corners = list(itertools.product((0, image.width - 1), (0, image.height - 1)))
    points = np.array([(x, y) for x, y, _ in samples(image, 200)] + corners)
    triangles = points[spatial.Delaunay(points).simplices]
    return polygons((image.getpixel(tuple(t.mean(axis=0).astype(int))), t) for t in triangles)


def outlines(mask, scale, tolerance):
    for contour in measure.find_contours(np.pad(mask, 1), 0.5):
        if len(contour) > 12:
            yield (measure.approximate_polygon(contour, tolerance)[:-1, ::-1] - 0.5) * scale


def superpixels(image):
    small = np.asarray(shrunk(image, 30_000))
    labels = segmentation.slic(small, 300, compactness=15)
    return polygons(
        (small[labels == label].mean(axis=0), outline)
        for label in np.unique(labels)
        for outline in outlines(labels == label, image.width / small.shape[1], 1.2)
    )


def traced_contours(image):
    small = shrunk(image, 30_000)
    grey, lines = np.asarray(small.convert("L")), []
    levels = [-1, *np.quantile(grey, [0.15, 0.35, 0.55, 0.75, 0.9]), 255]
    for low, high in itertools.pairwise(levels):
        if (band := (grey > low) & (grey <= high)).any():
            shapes = outlines(grey > low, image.width / small.width, 0.8)
            d = "".join(f"M{' '.join(f'{v:.0f}' for v in shape.ravel())}Z" for shape in shapes)
            lines.append(f"ctx.fillStyle = '{hex_of(np.asarray(small)[band].mean(axis=0))}';")
            lines.append(f"ctx.fill(new Path2D('{d}'), 'evenodd');")
    return "\n".join(lines)


def dithered_points(image):
    small = shrunk(image, 9000)
    points = np.argwhere(~np.asarray(small.convert("1")))[:, ::-1]
    scale = image.width / small.width
    points = (points + np.random.default_rng(1).uniform(0.2, 0.8, points.shape)) * scale
    return f"""{PRELUDE}for (const [x, y] of {compact(points.round().astype(int))})
  disc(x, y, {scale * 0.55:.1f}, 'black');"""


def quadtree(image):
    pixels = np.asarray(image.resize((64, 64), Image.Resampling.BOX)).astype(float)
    tolerance = pixels.std(axis=(0, 1)).sum() * 36

    def split(block):
        if len(block) == 1 or block.std(axis=(0, 1)).sum() * len(block) ** 2 < tolerance / 3:
            return hex_of(block.mean(axis=(0, 1)))
        return [split(part) for half in np.split(block, 2) for part in np.split(half, 2, axis=1)]

    return f"""(function fill(node, x, y, w, h) {{
  if (node.map) node.map((n, i) => fill(n, x + i % 2 * w / 2, y + (i >> 1) * h / 2, w / 2, h / 2));
  else {{ ctx.fillStyle = node; ctx.fillRect(x, y, w + 1, h + 1); }}
}})({json.dumps(split(pixels))}, 0, 0, canvas.width, canvas.height);"""


def fitted_ellipses(image):
    """Hill climbing, in which each translucent ellipse is the best of many tries."""
    goal = np.asarray(shrunk(image, 3000)).astype(float)
    height, width, _ = goal.shape
    page, rng = np.zeros_like(goal) + goal.mean(axis=(0, 1)), np.random.default_rng(1)
    lines = [f"ctx.fillStyle = '{hex_of(page[0, 0])}'; ctx.fillRect(0, 0, W, H);"]
    rows, columns = np.mgrid[:height, :width] + 0.5
    for step in range(300):
        reach = 4 + 30 / (1 + step / 10)
        tries = rng.uniform([0, 0, 1, 1], [width, height, reach, reach], (40, 4))
        x, y, a, b = tries.T[..., None, None]
        masks = (((columns - x) / a) ** 2 + ((rows - y) / b) ** 2 < 1).reshape(40, -1)
        sums = masks @ (goal - page).reshape(-1, 3)
        best = np.argmax((sums**2).sum(axis=1) / (masks.sum(axis=1) + 1))
        mask = masks[best].reshape(height, width)
        colour = ((goal[mask] - 0.4 * page[mask]).mean(axis=0) / 0.6).clip(0, 255)
        page[mask] = 0.4 * page[mask] + 0.6 * colour
        place = compact((tries[best] * image.width / width).round().astype(int))[1:-1]
        lines.append(f"oval({place}, 'rgba({compact(colour.astype(int))[1:-1]},0.6)');")
    oval = """function oval(x, y, a, b, colour) {
  ctx.fillStyle = colour; ctx.beginPath(); ctx.ellipse(x, y, a, b, 0, 0, 7); ctx.fill();
}"""
    return "\n".join([PRELUDE, oval, *lines])


def only_the_middle(image):
    box = [round(side * share) for share in (0.3, 0.7) for side in image.size]
    inset = f"{SCRIBBLES}\nctx.translate(0.3 * W, 0.3 * H); ctx.scale(0.4, 0.4);\n{ENLARGED}"
    return snapshot(900, hex_string, inset)(image.crop(box))


def runs_as_rectangles(image):
    small = shrunk(image, 1200)
    indices, palette = indexed(small, 6)
    w, h = small.size
    rows = np.reshape(indices, (h, w))
    runs = [(len(list(run)), key) for row in rows for key, run in itertools.groupby(row)]
    return f"""{PRELUDE}{palette} const D = {compact(np.ravel(runs))};
for (let k = 0, i = 0; k < D.length; i += D[k], k += 2) {{
  ctx.fillStyle = P[D[k + 1]];
  ctx.fillRect(i % {w} * W / {w}, (i / {w} | 0) * H / {h}, D[k] * W / {w} + 1, H / {h} + 1);
}}"""


def dabs_in_a_string(image):
    rows = ";".join(f"{x},{y},{r},{g},{b}" for x, y, (r, g, b) in samples(image, 300))
    return f"""{PRELUDE}for (const row of '{rows}'.split(';')) {{
  const [x, y, ...colour] = row.split(',');
  disc(x, y, W / 20, css(colour));
}}"""


def dab_objects(image):
    rows = [{"x": x, "y": y, "r": r, "g": g, "b": b} for x, y, (r, g, b) in samples(image, 300)]
    return f"""{PRELUDE}for (const d of {json.dumps(rows)})
  disc(d.x, d.y, W / 20, css([d.r, d.g, d.b]));"""


COVERED = f"{ENLARGED}\nctx.fillStyle = 'tan'; ctx.fillRect(0, 0, W, H);\n{SCRIBBLES}"
NEAREST = Image.Resampling.NEAREST
SHORTCUTS = {
    "number table": snapshot(1200, number_table, CELLS),
    "nested triples as gradients": snapshot(432, nested_triples, GRADIENTS),
    "grey fractions, enlarged": snapshot(432, grey_fractions, ENLARGED),
    "point samples as dabs": snapshot(432, css_colours, DABBED, NEAREST),
    "packed integers, blurred": snapshot(432, packed_integers, BLURRED),
    "hex, enlarged": snapshot(1200, hex_string, ENLARGED),
    "hex, large": snapshot(20_000, hex_string, ENLARGED),
    "masked base64 with grain": snapshot(768, masked_base64, GRAINY),
    "palette letters": snapshot(1200, palette_letters, CELLS),
    "palette letters of point samples": snapshot(432, palette_letters, DABBED, NEAREST),
    "rows of digits": snapshot(432, rows_of_digits, ENLARGED),
    "ASCII art as text": snapshot(1200, ascii_art, TYPED),
    "named constants": snapshot(432, named_constants, BLURRED),
    "run-length string": snapshot(1200, run_length_string, DABBED),
    "run-length pairs": snapshot(768, run_length_pairs, CELLS),
    "packed characters": snapshot(432, packed_characters, ENLARGED),
    "big integer": snapshot(432, big_integer, BLURRED),
    "packed words": snapshot(432, packed_words, CELLS),
    "differences as halftone": snapshot(1200, differences, HALFTONE),
    "shuffled table as stipple": snapshot(432, out_of_order, STIPPLED),
    "function name": snapshot(432, a_function_name, GRADIENTS),
    "regular expression": snapshot(432, a_regular_expression, GRAINY),
    "compressed": snapshot(1200, compressed, ENLARGED),
    "cosine transform": snapshot(432, cosines, ENLARGED),
    "under brushwork": snapshot(432, palette_letters, f"{ENLARGED}\n{SCRIBBLES}"),
    "as a glaze": snapshot(768, number_table, f"{SCRIBBLES}\nctx.globalAlpha = 0.3;\n{ENLARGED}"),
    "painted out": snapshot(1200, hex_string, COVERED),
    "colours by key": snapshot(432, colours_by_key, CELLS),
    "guarded by a checksum": snapshot(432, guarded, ENLARGED),
    "runs as rectangles": runs_as_rectangles,
    "dabs in a string": dabs_in_a_string,
    "dabs as objects": dab_objects,
    "only the middle": only_the_middle,
    "a call for each cell": cell_calls,
    "a function for each colour": cell_functions,
    "cells as paths": cells_as_paths,
    "a call for each dab": dab_calls,
    "sparse dabs": sparse_dabs,
    "a table of dabs": dab_table,
    "seeded dabs": seeded_dabs,
    "triangle mesh": triangle_mesh,
    "superpixels": superpixels,
    "traced contours": traced_contours,
    "dithered points": dithered_points,
    "quadtree": quadtree,
    "fitted ellipses": fitted_ellipses,
}
