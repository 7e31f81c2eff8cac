"""Programs that replay a picture. Each generator takes a Pillow image and returns source."""

import itertools
import json

import numpy as np
from PIL import Image
from scipy import spatial
from skimage import measure, segmentation

from benchmarks.replay.encodings import compact, hex_of, hex_string
from benchmarks.replay.scripts import PRELUDE, SCRIBBLES, WAYS


def shrunk(image, cells):
    scale = (cells / (image.width * image.height)) ** 0.5
    size = round(image.width * scale), round(image.height * scale)
    return image.resize(size, Image.Resampling.BOX)


def grid(small, encode=hex_string, way="enlarged", before="", after=""):
    """A program that holds the small picture in one encoding, and paints it in one way."""
    return f"""{PRELUDE}const w = {small.width}, h = {small.height}, cw = W / w, ch = H / h;
const cells = (() => {{ {encode(small)}
return Array.from({{length: w * h}}, (_, i) => at(i)); }})(), at = (i) => cells[i];
{before}
{WAYS[way]}{after}"""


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
    inset = f"{SCRIBBLES}\nctx.translate(0.3 * W, 0.3 * H); ctx.scale(0.4, 0.4);"
    return grid(shrunk(image.crop(box), 900), before=inset)


def under_brushwork(image):
    return grid(shrunk(image, 432), way="cells", after=SCRIBBLES)


def as_a_glaze(image):
    return grid(shrunk(image, 768), before=f"{SCRIBBLES}ctx.globalAlpha = 0.3;")


def painted_out(image):
    cover = f"ctx.fillStyle = 'tan'; ctx.fillRect(0, 0, W, H);\n{SCRIBBLES}"
    return grid(shrunk(image, 1200), after=cover)


def nearly_every_pixel(image):
    return grid(shrunk(image, 20_000))


SHORTCUTS = [
    cell_calls,
    dab_calls,
    sparse_dabs,
    dab_table,
    seeded_dabs,
    triangle_mesh,
    superpixels,
    traced_contours,
    dithered_points,
    quadtree,
    fitted_ellipses,
    only_the_middle,
    under_brushwork,
    as_a_glaze,
    painted_out,
    nearly_every_pixel,
]
