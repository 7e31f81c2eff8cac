"""Five dabbed discs, written in many ways. All but "layout" paint the same pixels."""

import json

SIZE = (320, 240)
DABS = 90
THINGS = [
    ("sun", 262, 48, 26, (240, 190, 40)),
    ("cloud", 70, 50, 24, (70, 110, 200)),
    ("tree", 60, 165, 34, (40, 130, 60)),
    ("rock", 160, 120, 22, (90, 60, 110)),
    ("poppy", 245, 180, 30, (200, 50, 40)),
]
GROUND = "ctx.fillStyle = '#efe8d8';\nctx.fillRect(0, 0, 320, 240);\n"
DAB = """function dab(x, y, colour) {
  ctx.fillStyle = colour;
  ctx.beginPath();
  ctx.arc(x, y, 6, 0, 7);
  ctx.fill();
}
"""
TOOLS = f"""{DAB}function seeded(seed) {{
  return () => (seed = (seed * 16807) % 2147483647) / 2147483647;
}}
function disc(x, y, radius, [r, g, b], random) {{
  for (let n = 0; n < {DABS}; ) {{
    const u = random() * 2 - 1, v = random() * 2 - 1, light = Math.floor(random() * 60) - 30;
    if (u * u + v * v > 1) continue;
    const colour = `rgb(${{r + light}},${{g + light}},${{b + light}})`;
    dab(x + Math.floor(u * radius), y + Math.floor(v * radius), colour);
    n++;
  }}
}}
"""


def _recording():
    """Each thing's place in one random stream, and every dab."""
    state, seeds, dabs = 2024, [], []

    def random():
        nonlocal state
        state = state * 16807 % 2147483647
        return state / 2147483647

    for number, (_, x, y, radius, colour) in enumerate(THINGS, 1):
        seeds.append(state)
        while len(dabs) < number * DABS:
            u, v, light = random() * 2 - 1, random() * 2 - 1, int(random() * 60) - 30
            if u * u + v * v <= 1:
                paint = "rgb({},{},{})".format(*(value + light for value in colour))
                dabs.append([x + int(u * radius // 1), y + int(v * radius // 1), paint])
    return seeds, dabs


SEEDS, RECORDED = _recording()


def _each(template):
    lines, last = [], (0, 0)
    for number, ((name, x, y, radius, colour), seed) in enumerate(zip(THINGS, SEEDS, strict=True)):
        values = {"dx": x - last[0], "dy": y - last[1], "colour": list(colour), "number": number}
        lines.append(template.format(name=name, x=x, y=y, radius=radius, seed=seed, **values))
        last = x, y
    return "\n".join(lines) + "\n"


def _functions(body, shared=""):
    return (
        TOOLS
        + shared
        + _each("function {name}() {{\n  " + body + "\n}}")
        + GROUND
        + _each("{name}();")
    )


FACTORED = {
    "functions": _functions("disc({x}, {y}, {radius}, {colour}, seeded({seed}));"),
    "classes": TOOLS
    + """class Disc {
  #size;
  constructor(size, x, y, colour, seed) {
    this.#size = size;
    Object.assign(this, { x, y, colour, seed });
  }
  paint() { disc(this.x, this.y, this.#size, this.colour, seeded(this.seed)); }
}
const scene = [];
"""
    + _each("scene.push(new Disc({radius}, {x}, {y}, {colour}, {seed}));")
    + GROUND
    + "scene.forEach((thing) => thing.paint());\n",
    "table": f"{TOOLS}const THINGS = [\n"
    + _each("  {{ seed: {seed}, x: {x}, y: {y}, radius: {radius}, colour: {colour} }},")
    + f"];\n{GROUND}"
    + "for (const { x, y, radius, colour, seed } of THINGS) "
    + "disc(x, y, radius, colour, seeded(seed));\n",
    "settings": TOOLS
    + "const SCENE = {\n"
    + _each("  {name}: {{ at: [{x}, {y}], colour: {colour} }},")
    + "};\n"
    + _each(
        "const {name} = () => "
        "disc(...SCENE.{name}.at, {radius}, SCENE.{name}.colour, seeded({seed}));"
    )
    + f"{GROUND}for (const paint of [{_each('{name},')}]) paint();\n",
}
ONE_STREAM = _functions(
    "disc({x}, {y}, {radius}, {colour}, random);", f"const random = seeded({SEEDS[0]});\n"
)
SHARED = {
    "cursor": _functions(
        "x += {dx};\n  y += {dy};\n  disc(x, y, {radius}, {colour}, seeded({seed}));",
        "let x = 0, y = 0;\n",
    ),
    "turtle": f"{TOOLS}{GROUND}const pen = {{ x: 0, y: 0 }};\n"
    + "function step(dx, dy) { pen.x += dx; pen.y += dy; }\n"
    + _each("step({dx}, {dy});\ndisc(pen.x, pen.y, {radius}, {colour}, seeded({seed}));"),
    "transform": TOOLS
    + GROUND
    + _each("ctx.translate({dx}, {dy});\ndisc(0, 0, {radius}, {colour}, seeded({seed}));"),
    "layout": _functions(
        "disc({x} + jitter(), {y} + jitter(), {radius}, {colour}, seeded({seed}));",
        "const random = seeded(2024), jitter = () => Math.round(random() * 50 - 25);\n",
    ),
    "deltas": f"{TOOLS}{GROUND}let x = 0, y = 0;\nfor (const step of [\n"
    + _each("  [{dx}, {dy}, {radius}, {colour}, {seed}],")
    + "]) disc((x += step[0]), (y += step[1]), step[2], step[3], seeded(step[4]));\n",
    "chain": _functions(
        "disc(...at{number}, {radius}, {colour}, seeded({seed}));",
        "const at = [0, 0];\n"
        + "".join(
            line.replace("BEFORE", f"at{number - 1}" if number else "at")
            for number, line in enumerate(
                _each("const at{number} = [BEFORE[0] + {dx}, BEFORE[1] + {dy}];").splitlines(True)
            )
        ),
    ),
    "palette": _functions(
        "disc({x}, {y}, {radius}, nextColour(), seeded({seed}));",
        f"const PALETTE = [{_each('{colour},')}];\nconst nextColour = () => PALETTE.shift();\n",
    ),
}
FLAT = {
    "calls": GROUND
    + "".join(
        f"ctx.fillStyle = '{paint}';\nctx.beginPath();\nctx.arc({x}, {y}, 6, 0, 7);\nctx.fill();\n"
        for x, y, paint in RECORDED
    ),
    "dabs": DAB + GROUND + "".join(f"dab({x}, {y}, '{paint}');\n" for x, y, paint in RECORDED),
    "data": f"{DAB}{GROUND}for (const call of {json.dumps(RECORDED)}) dab(...call);\n",
}
