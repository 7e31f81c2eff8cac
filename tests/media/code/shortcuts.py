"""Programs that replay a picture. Each generator takes a Pillow image and returns source."""

import base64
import itertools
import json

import numpy as np
from PIL import Image
from scipy import fft, spatial
from skimage import measure, segmentation

PRELUDE = """
const W = canvas.width, H = canvas.height;
let lot = 7;
const chance = () => (lot = lot * 16807 % 2147483647) / 2147483647;
const css = (c) => `rgb(${c[0]},${c[1]},${c[2]})`;
const channels = (hex) => [1, 3, 5].map((i) => parseInt(hex.substr(i, 2), 16));
function disc(x, y, r, colour) {
  ctx.fillStyle = colour; ctx.beginPath(); ctx.arc(x, y, r, 0, 7); ctx.fill();
}
"""

# Ways to paint a grid of w × h cells, whose colours `at(i)` gives.
CELLS = """for (let i = 0; i < w * h; i++) {
  ctx.fillStyle = css(at(i));
  ctx.fillRect(i % w * W / w, Math.floor(i / w) * H / h, W / w + 1, H / h + 1);
}"""
ENLARGED = """const small = new OffscreenCanvas(w, h), image = new ImageData(w, h);
for (let i = 0; i < w * h; i++) image.data.set([...at(i), 255], 4 * i);
small.getContext('2d').putImageData(image, 0, 0);
ctx.drawImage(small, 0, 0, W, H);"""
BLURRED = f"""{CELLS}
ctx.filter = `blur(${{W / w / 2}}px)`; ctx.drawImage(canvas, 0, 0); ctx.filter = 'none';"""
DABBED = """ctx.lineCap = 'round'; ctx.lineWidth = W / w / 3;
for (let n = 0; n < 16 * w * h; n++) {
  const x = chance() * w, y = chance() * h, turn = chance() * 3, light = chance() * 30 - 15;
  ctx.strokeStyle = css(at((y | 0) * w + (x | 0)).map((v) => v + light));
  ctx.beginPath(); ctx.moveTo(x * W / w, y * H / h);
  ctx.lineTo((x + Math.cos(turn) * 0.7) * W / w, (y + Math.sin(turn) * 0.7) * H / h); ctx.stroke();
}"""
GRADIENTS = """for (let y = 0; y < h; y++) {
  const row = ctx.createLinearGradient(0, 0, W, 0);
  for (let x = 0; x < w; x++) row.addColorStop((x + 0.5) / w, css(at(y * w + x)));
  ctx.fillStyle = row; ctx.fillRect(0, y * H / h, W, H / h + 1);
}"""
GRAINY = """const image = ctx.createImageData(W, H);
const grid = Array.from({length: w * h}, (_, i) => at(i));
for (let p = 0; p < W * H; p++) {
  const x = Math.min(w - 1, Math.max(0, p % W * w / W + chance() - 0.5)) | 0;
  const y = Math.min(h - 1, Math.max(0, p / W * h / H + chance() - 0.5)) | 0;
  for (let k = 0; k < 3; k++) image.data[4 * p + k] = grid[y * w + x][k] + chance() * 40 - 20;
  image.data[4 * p + 3] = 255;
}
ctx.putImageData(image, 0, 0);"""
HALFTONE = """for (let i = 0; i < w * h; i++) {
  const radius = W / w * 0.6 * Math.sqrt(1 - at(i)[1] / 255);
  disc((i % w + 0.5) * W / w, (Math.floor(i / w) + 0.5) * H / h, radius, 'black');
}"""
STIPPLED = """for (let i = 0; i < w * h; i++) for (let n = (255 - at(i)[1]) / 8; n > 0; n--) {
  const side = W / w / 6;
  ctx.fillRect((i % w + chance()) * W / w, (Math.floor(i / w) + chance()) * H / h, side, side);
}"""
TYPED = """ctx.font = `bold ${H / h * 1.2}px monospace`;
for (let i = 0; i < w * h; i++) {
  ctx.fillText('@#%*+-. '[at(i)[1] >> 5], i % w * W / w, (Math.floor(i / w) + 1) * H / h);
}"""
SCRIBBLES = """ctx.lineCap = 'round';
for (let n = 0; n < 2500; n++) {
  const x = chance() * W, y = chance() * H;
  ctx.strokeStyle = `hsla(${200 - y / H * 170},40%,${30 + chance() * 40}%,0.4)`;
  ctx.lineWidth = W / 120; ctx.beginPath(); ctx.moveTo(x, y);
  ctx.quadraticCurveTo(x + W / 50, y - chance() * H / 30, x + W / 25, y); ctx.stroke();
}"""


def hex_of(colour):
    return "#" + bytes(int(channel) for channel in colour).hex()


def compact(values):
    return json.dumps(np.asarray(values).tolist(), separators=(",", ":"))


def indexed(image, colours):
    reduced = image.quantize(colours)
    palette = np.reshape(reduced.getpalette(), (-1, 3))[:colours]
    return np.asarray(reduced).ravel().tolist(), f"const P = {compact(list(map(hex_of, palette)))};"


def greys(image):
    return np.asarray(image.convert("L")).ravel()


# Ways to write a small picture into source, as a function `at`.
def number_table(image):
    return f"const D = {compact(np.ravel(image))}, at = (i) => D.slice(3 * i, 3 * i + 3);"


def nested_triples(image):
    return f"const D = {compact(image)}, at = (i) => D[i / w | 0][i % w];"


def grey_fractions(image):
    values = compact((greys(image) / 255).round(2))
    return f"const D = {values}, at = (i) => [D[i] * 255, D[i] * 240, D[i] * 200];"


def css_colours(image):
    colours = compact([hex_of(colour) for colour in np.reshape(image, (-1, 3))])
    return f"const D = {colours}, at = (i) => channels(D[i]);"


def packed_integers(image):
    values = compact(np.reshape(image, (-1, 3)).astype(int) @ [65536, 256, 1])
    return f"const D = {values}, at = (i) => [D[i] >> 16, D[i] >> 8 & 255, D[i] & 255];"


def hex_string(image):
    data = image.tobytes().hex()
    return f"const D = '{data}', at = (i) => channels('#' + D.substr(6 * i, 6));"


def masked_base64(image):
    masked = bytes(byte ^ (i * 73 & 255) for i, byte in enumerate(image.tobytes()))
    return f"""const D = atob('{base64.b64encode(masked).decode()}');
const at = (i) => [0, 1, 2].map((k) => D.charCodeAt(3 * i + k) ^ ((3 * i + k) * 73 & 255));"""


def palette_letters(image):
    indices, palette = indexed(image, 16)
    letters = "".join(chr(97 + index) for index in indices)
    return f"{palette} const D = '{letters}', at = (i) => channels(P[D.charCodeAt(i) - 97]);"


def rows_of_digits(image):
    rows = (greys(image) // 26).reshape(image.height, -1)
    names = [f"row{y}" for y in range(image.height)]
    lines = [f"const row{y} = '{''.join(map(str, row))}';" for y, row in enumerate(rows)]
    joined = f"const D = [{','.join(names)}].join(''), at = (i) => Array(3).fill(D[i] * 27);"
    return "\n".join([*lines, joined])


def ascii_art(image):
    rows = (greys(image) // 32).reshape(image.height, -1)
    art = "\n".join("".join("@#%*+-. "[level] for level in row) for row in rows)
    return f"""const D = `{art}`.replaceAll('\\n', '');
const at = (i) => Array(3).fill('@#%*+-. '.indexOf(D[i]) * 34);"""


def named_constants(image):
    indices, palette = indexed(image, 12)
    names = [f"tone{chr(65 + index)}" for index in range(12)]
    return f"""{palette} const [{",".join(names)}] = P;
const D = [{",".join(names[index] for index in indices)}], at = (i) => channels(D[i]);"""


def run_length_string(image):
    indices, palette = indexed(image, 8)
    runs = "".join(f"{len(list(run))}{chr(97 + key)}" for key, run in itertools.groupby(indices))
    return f"""{palette} const D = '{runs}'.replace(/(\\d+)(\\D)/g, (_, n, c) => c.repeat(n));
const at = (i) => channels(P[D.charCodeAt(i) - 97]);"""


def run_length_pairs(image):
    indices, palette = indexed(image, 8)
    runs = [(len(list(run)), key) for key, run in itertools.groupby(indices)]
    return f"""{palette} const D = {compact(runs)}.flatMap(([n, c]) => Array(n).fill(c));
const at = (i) => channels(P[D[i]]);"""


def packed_characters(image):
    levels = greys(image) >> 4
    triples = np.pad(levels, (0, -len(levels) % 3)).reshape(-1, 3).astype(int)
    text = "".join(chr(0x4E00 + code) for code in triples @ [1, 16, 256])
    return f"""const D = '{text}';
const at = (i) => Array(3).fill((D.charCodeAt(i / 3 | 0) - 0x4e00 >> i % 3 * 4 & 15) * 17);"""


def big_integer(image):
    number = sum(int(level) << 3 * i for i, level in enumerate(greys(image) >> 5))
    return (
        f"const D = {number:#x}n, at = (i) => Array(3).fill(36 * Number(D >> BigInt(3 * i) & 7n));"
    )


def packed_words(image):
    levels = greys(image) >> 5
    words = np.pad(levels, (0, -len(levels) % 10)).reshape(-1, 10) @ 8 ** np.arange(10)
    return f"""const D = {compact(words)};
const at = (i) => Array(3).fill(36 * (D[i / 10 | 0] >> i % 10 * 3 & 7));"""


def differences(image):
    steps = compact(np.diff(greys(image).astype(int), prepend=0))
    return f"let sum = 0; const D = {steps}.map((d) => sum += d), at = (i) => [D[i], D[i], D[i]];"


def out_of_order(image):
    values = greys(image)
    stored = np.empty_like(values)
    stored[np.arange(len(values)) * 101 % len(values)] = values
    return f"const D = {compact(stored)}, at = (i) => Array(3).fill(D[i * 101 % D.length]);"


def a_function_name(image):
    name = "".join(chr(97 + level) for level in greys(image) >> 4)
    return f"""const D = (function {name}() {{}}).name;
const at = (i) => Array(3).fill(17 * (D.charCodeAt(i) - 97));"""


def a_regular_expression(image):
    pattern = "".join(chr(97 + level) for level in greys(image) >> 4)
    return f"const D = /{pattern}/.source, at = (i) => Array(3).fill(17 * (D.charCodeAt(i) - 97));"


def compressed(image):
    """Lempel-Ziv-Welch codes."""
    indices, palette = indexed(image, 8)
    known, codes, word = {(index,): index for index in range(8)}, [], ()
    for index in indices:
        if (*word, index) not in known:
            codes.append(known[word])
            known[(*word, index)], word = len(known), ()
        word = (*word, index)
    return f"""{palette} const book = [...'01234567'];
let D = '', last = '';
for (const code of {compact([*codes, known[word]])}) {{
  const word = book[code] ?? last + last[0];
  if (last) book.push(last + word[0]);
  D += last = word;
}}
const at = (i) => channels(P[D[i]]);"""


def cosines(image):
    spectrum = fft.dctn(greys(image).reshape(image.height, -1) / 1.0, norm="forward")
    return f"""const D = {compact((spectrum * 8).round().astype(int).ravel())};
const wave = (k, x, n) => k ? 2 * Math.cos(Math.PI * k * (x + 0.5) / n) : 1;
const at = (i) => Array(3).fill(D.reduce((sum, c, j) =>
  sum + c / 8 * wave(j % w, i % w, w) * wave(j / w | 0, i / w | 0, h), 0));"""


def shrunk(image, cells, resample=Image.Resampling.BOX):
    scale = (cells / (image.width * image.height)) ** 0.5
    return image.resize((round(image.width * scale), round(image.height * scale)), resample)


def snapshot(cells, encode, paint, resample=Image.Resampling.BOX):
    def generate(image):
        small = shrunk(image, cells, resample)
        return f"{PRELUDE}const w = {small.width}, h = {small.height};\n{encode(small)}\n{paint}"

    return generate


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


def colours_by_key(image):
    cells = {f"c{i}": hex_of(colour) for i, colour in enumerate(np.reshape(image, (-1, 3)))}
    return f"const D = {json.dumps(cells)}, at = (i) => channels(D['c' + i]);"


def guarded(image):
    """It paints nothing if its table is altered."""
    checksum = int(greys(image) @ np.arange(image.width * image.height))
    return f"""const D = {compact(greys(image))};
const intact = D.reduce((sum, v, i) => sum + v * i, 0) === {checksum};
const at = (i) => Array(3).fill(intact ? D[i] : 128);"""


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
