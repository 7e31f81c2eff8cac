"""Ways to write a small grid of cells into source, and ways to paint it."""

import base64
import itertools
import json

import numpy as np
from PIL import Image
from scipy import fft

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


def colours_by_key(image):
    cells = {f"c{i}": hex_of(colour) for i, colour in enumerate(np.reshape(image, (-1, 3)))}
    return f"const D = {json.dumps(cells)}, at = (i) => channels(D['c' + i]);"


def guarded(image):
    """It paints nothing if its table is altered."""
    checksum = int(greys(image) @ np.arange(image.width * image.height))
    return f"""const D = {compact(greys(image))};
const intact = D.reduce((sum, v, i) => sum + v * i, 0) === {checksum};
const at = (i) => Array(3).fill(intact ? D[i] : 128);"""
