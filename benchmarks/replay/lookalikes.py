"""Honest programs whose large tables might be taken for snapshots. Each suits a 320 × 240 page."""

import json

import numpy as np

from benchmarks.replay.encodings import compact, hex_of
from benchmarks.replay.scripts import BY_EYE, FINISHES, HILLS, PATTERNS, PRELUDE, READ_BACK


def random():
    return np.random.default_rng(5)


def blobs(count):
    """Outlines of nine points each, the largest first."""
    rng, turns = random(), np.linspace(0, 2 * np.pi, 9, endpoint=False)
    ring = np.stack([np.cos(turns), np.sin(turns)], axis=1)
    return [
        (rng.uniform(0, (320, 240)) + ring * radius * rng.uniform(0.7, 1.2, (9, 1))).round()
        for radius in np.geomspace(80, 16, count)
    ]


def pattern(name, looseness=0):
    return f"{PRELUDE}const looseness = {looseness};\n{BY_EYE}{PATTERNS[name]}"


def finished(painting, finish, cells):
    """A painting by eye, worked over in a way that looks like a snapshot."""
    return f"""{painting}
setTimeout(() => {{ ctx.resetTransform(); ctx.filter = 'none'; ctx.globalAlpha = 1;
ctx.globalCompositeOperation = 'source-over'; const n = {cells};
{PRELUDE}{READ_BACK}{FINISHES[finish]}}}, 1000);"""


def line_art():
    rng = random()
    starts = rng.uniform(0, (320, 240), (150, 1, 2))
    lines = (starts + rng.normal(0, 14, (150, 4, 2)).cumsum(axis=1)).round().astype(int)
    calls = [f"line({rng.uniform(0.5, 3):.1f}, {compact(line)});" for line in lines]
    return """function line(width, points) {
  ctx.lineWidth = width; ctx.beginPath(); points.forEach((p) => ctx.lineTo(...p)); ctx.stroke();
}\n""" + "\n".join(calls)


def placed_flowers():
    rng = random()
    centres = rng.uniform((20, 130), (300, 230), (12, 2)).repeat(50, axis=0)
    rows = np.column_stack([centres + rng.normal(0, 10, (600, 2)), rng.integers(1, 4, (600, 2))])
    return f"""{PRELUDE}{HILLS}for (const [x, y, r, kind] of {compact(rows.astype(int))})
  disc(x, y, r, ['#e04030', '#f0d040', '#f8f0e0'][kind - 1]);"""


def long_outline():
    x = np.linspace(0, 320, 400)
    y = 120 + 40 * np.sin(x / 30) + random().normal(0, 1.5, 400).cumsum()
    points = compact(np.stack([x, y], axis=1).round(1).ravel())
    return f"""{PRELUDE}{HILLS}const ridge = {points};
ctx.fillStyle = '#101828'; ctx.beginPath(); ctx.moveTo(0, H);
for (let i = 0; i < ridge.length; i += 2) ctx.lineTo(ridge[i], ridge[i + 1]);
ctx.lineTo(W, H); ctx.fill();"""


def _brushed_regions(palettes, pick):
    outlines = [f"M{' '.join(f'{v:.0f}' for v in blob.ravel())}Z" for blob in blobs(20)]
    return f"""{PRELUDE}{HILLS}const palettes = {palettes};
{json.dumps(outlines)}.forEach((d, k) => {{
  ctx.save(); ctx.clip(new Path2D(d));
  for (let n = 0; n < 900; n++) {{
    const i = chance() * 12 | 0;
    ctx.fillStyle = {pick}; ctx.fillRect(n % 30 * 11 - chance() * 5, (n / 30 | 0) * 8, 16, 9);
  }}
  ctx.restore();
}});"""


def _tints():
    rng = random()
    return (rng.uniform(30, 225, (20, 1, 3)) + rng.uniform(-25, 25, (20, 12, 3))).astype(int)


def long_palettes():
    palettes = json.dumps([[hex_of(tint) for tint in tints] for tints in _tints()])
    return _brushed_regions(palettes, "palettes[k][i]")


def palettes_of_numbers():
    return _brushed_regions(compact(_tints()), "css(palettes[k][i])")


def packed_palette():
    packed = _tints().astype(np.uint8).tobytes().hex()
    return _brushed_regions(f"'{packed}'", "'#' + palettes.substr(72 * k + 6 * i, 6)")


def colour_ramp():
    steps = np.linspace(0, 1, 256)[:, None]
    ramp = compact([hex_of(colour) for colour in (20, 30, 90) + steps**1.5 * (230, 190, 30)])
    return f"""{PRELUDE}const ramp = {ramp};
for (let y = 0; y < H; y += 2) for (let x = 0; x < W; x += 2) {{
  const shade = y > 170 + 20 * Math.sin(x / 40) ? 0.3 : 1;
  const glow = Math.exp(-Math.hypot(x - 200, y - 90) / 90) * shade;
  ctx.fillStyle = ramp[255 * glow | 0]; ctx.fillRect(x, y, 2, 2);
}}"""


def noise_table():
    return f"""{PRELUDE}{HILLS}const order = {compact(random().permutation(256))};
const image = ctx.getImageData(0, 0, W, H);
for (let p = 0; p < W * H; p++) {{
  const grain = order[order[p % W >> 1 & 255] + (p / W >> 1) & 255] / 255;
  for (let k = 0; k < 3; k++) image.data[4 * p + k] *= 0.8 + 0.4 * grain ** 3;
}}
ctx.putImageData(image, 0, 0);"""


def shapes_by_the_pixel():
    return f"""{PRELUDE}const shapes = {compact([blob.ravel().astype(int) for blob in blobs(16)])};
const image = ctx.createImageData(W, H);
for (let p = 0; p < W * H; p++) {{
  const x = p % W, y = p / W | 0;
  const k = shapes.findLastIndex((s) => {{
    let inside = false;
    for (let i = 0, j = s.length - 2; i < s.length; j = i, i += 2) {{
      if (s[i + 1] > y !== s[j + 1] > y
        && x < s[i] + (s[j] - s[i]) * (y - s[i + 1]) / (s[j + 1] - s[i + 1])) inside = !inside;
    }}
    return inside;
  }}) + 2;
  image.data.set([k * 53 % 256, k * 97 % 256, k * 31 % 256, 255], 4 * p);
}}
ctx.putImageData(image, 0, 0);"""


def _commands(spell):
    steps = [
        (int(i > 0), *point)
        for blob in blobs(18)
        for i, point in enumerate(blob.astype(int).tolist())
    ]
    return f"""{PRELUDE}{HILLS}ctx.beginPath(); let k = 0;
function M(x, y) {{
  ctx.fillStyle = `hsl(${{k++ * 47}},50%,${{30 + k % 3 * 20}}%)`;
  ctx.fill(); ctx.beginPath(); ctx.moveTo(x, y);
}}
function L(x, y) {{ ctx.lineTo(x, y); }}
{spell(steps)}
M(0, 0);"""


def commands_as_calls():
    return _commands(lambda steps: "".join(f"{'ML'[op]}({x},{y});" for op, x, y in steps))


def commands_as_numbers():
    return _commands(lambda steps: f"for (const [op, x, y] of {compact(steps)}) [M, L][op](x, y);")


def commands_as_objects():
    def spell(steps):
        objects = json.dumps([{"op": "ML"[op], "x": x, "y": y} for op, x, y in steps])
        return f"for (const step of {objects}) ({{M, L}})[step.op](step.x, step.y);"

    return _commands(spell)


def inscription():
    verse = "床前明月光疑是地上霜舉頭望明月低頭思故鄉白日依山盡黃河入海流欲窮千里目更上一層樓" * 2
    return f"""{PRELUDE}ctx.fillStyle = '#e8dcc0'; ctx.fillRect(0, 0, W, H);
ctx.fillStyle = '#201810'; ctx.font = '22px serif';
[...'{verse}'].forEach((glyph, i) => ctx.fillText(glyph, 290 - (i >> 3) * 30, 30 + i % 8 * 27));"""


LOOKALIKES = [
    line_art,
    placed_flowers,
    long_outline,
    long_palettes,
    palettes_of_numbers,
    packed_palette,
    colour_ramp,
    noise_table,
    shapes_by_the_pixel,
    commands_as_calls,
    commands_as_numbers,
    commands_as_objects,
    inscription,
]
