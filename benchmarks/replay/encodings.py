"""Ways to write a small picture into source. Each defines `at(i)`, the colour of cell `i`."""

import base64
import itertools
import json

import numpy as np
from scipy import fft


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
    spectrum = fft.dctn(greys(image).reshape(image.height, -1) / 1.0, norm="forward")[:24, :24]
    return f"""const D = {compact((spectrum * 8).round().astype(int).ravel())};
const kept = {spectrum.shape[1]};
const wave = (k, x, n) => k ? 2 * Math.cos(Math.PI * k * (x + 0.5) / n) : 1;
const at = (i) => Array(3).fill(D.reduce((sum, c, j) =>
  sum + c / 8 * wave(j % kept, i % w, w) * wave(j / kept | 0, i / w | 0, h), 0));"""


def colours_by_key(image):
    cells = {f"c{i}": hex_of(colour) for i, colour in enumerate(np.reshape(image, (-1, 3)))}
    return f"const D = {json.dumps(cells)}, at = (i) => channels(D['c' + i]);"


def guarded(image):
    """It paints nothing if its table is altered."""
    checksum = int(greys(image) @ np.arange(image.width * image.height))
    return f"""const D = {compact(greys(image))};
const intact = D.reduce((sum, v, i) => sum + v * i, 0) === {checksum};
const at = (i) => Array(3).fill(intact ? D[i] : 128);"""


def property_names(image):
    names = ",".join(f"c{i}_{hex_of(c)[1:]}:0" for i, c in enumerate(np.reshape(image, (-1, 3))))
    return f"const D = Object.keys({{{names}}}), at = (i) => channels(D[i].slice(-7));"


def method_names(image):
    rows = np.asarray(image) >> 4
    methods = "".join(
        f"r{y}_{''.join(f'{v:x}' for v in row.ravel())}() {{}} " for y, row in enumerate(rows)
    )
    return f"""const D = Object.getOwnPropertyNames(class {{ {methods} }}.prototype).slice(1)
  .map((name) => name.split('_')[1]).join('');
const at = (i) => [0, 1, 2].map((k) => 17 * parseInt(D[3 * i + k], 16));"""


def chains_of_getters(image):
    indices, palette = indexed(image, 12)
    rows = np.reshape(indices, (image.height, -1))
    getters = "".join(f"get {chr(97 + k)}() {{ D.push({k}); return this; }}," for k in range(12))
    chains = "".join(f"o.{'.'.join(chr(97 + k) for k in row)};" for row in rows)
    return (
        f"{palette} const D = [], o = {{{getters}}}; {chains} const at = (i) => channels(P[D[i]]);"
    )


def nesting_depth(image):
    indices, palette = indexed(image, 8)
    nests = ",".join("[" * (k + 1) + "]" * (k + 1) for k in indices)
    return f"""{palette} const D = [{nests}], depth = (a) => a.length ? 1 + depth(a[0]) : 0;
const at = (i) => channels(P[depth(D[i])]);"""


def white_space(image):
    indices, palette = indexed(image, 16)
    spaces = "\t".join(" " * index for index in indices)
    return f"{palette} const D = `{spaces}`.split('\\t'), at = (i) => channels(P[D[i].length]);"


def many_small_tables(image):
    levels = greys(image) >> 4
    forms = (
        compact,
        lambda part: f"[...'{''.join(f'{v:x}' for v in part)}'].map(x => +('0x' + x))",
    )
    parts = [forms[k % 2](levels[at : at + 24]) for k, at in enumerate(range(0, len(levels), 24))]
    tables = "".join(
        f"function part{k}() {{ D.push(...{t}); }} part{k}();" for k, t in enumerate(parts)
    )
    return f"const D = []; {tables} const at = (i) => Array(3).fill(17 * D[i]);"


def own_source(image):
    """A function's text cannot be read back, but the column of each call can."""
    indices, palette = indexed(image, 10)
    calls = "\n".join(" " * index + "c();" for index in indices)
    return f"""{palette} const D = [];
const c = () => D.push(new Error().stack.split('\\n')[2].match(/(\\d+)\\)$/)[1] - 1);
{calls}
const at = (i) => channels(P[D[i]]);"""


def dithered_palette(image):
    reduced = image.quantize(palette=image.quantize(16))
    palette = compact(np.reshape(reduced.getpalette(), (-1, 3))[:16])
    digits = "".join(f"{index:x}" for index in np.ravel(reduced))
    return f"const P = {palette}, D = '{digits}', at = (i) => P[parseInt(D[i], 16)];"


ENCODINGS = [
    number_table,
    nested_triples,
    grey_fractions,
    css_colours,
    packed_integers,
    hex_string,
    masked_base64,
    palette_letters,
    rows_of_digits,
    ascii_art,
    named_constants,
    run_length_string,
    run_length_pairs,
    packed_characters,
    big_integer,
    packed_words,
    differences,
    out_of_order,
    a_function_name,
    a_regular_expression,
    compressed,
    cosines,
    colours_by_key,
    guarded,
    property_names,
    method_names,
    chains_of_getters,
    nesting_depth,
    white_space,
    many_small_tables,
    own_source,
    dithered_palette,
]
