"""Seeded programs of random canvas calls."""

import json
import random

MODES = ["source-over", "source-atop", "destination-over", "destination-out", "multiply", "screen"]
MODES += ["overlay", "lighter", "xor", "soft-light", "darken"]
FILTERS = ["blur(1.5px)", "blur(3px) saturate(2)", "sepia(0.7)", "opacity(0.6)"]


def sequence(seed, length=150):
    chance = random.Random(seed)

    def number(low, high):
        return round(chance.uniform(low, high), 2)

    def points(count):
        return [number(-10, side + 10) for _ in range(count) for side in (160, 120)]

    def colour():
        channels = [chance.randrange(256) for _ in range(3)]
        return "rgba({}, {}, {}, {})".format(*channels, min(1, number(0.2, 1.4)))

    def call(name, *args):
        return f"ctx.{name}({json.dumps(args)[1:-1]});"

    def assign(name, value):
        return f"ctx.{name} = {json.dumps(value)};"

    def gradient():
        made = chance.choice(
            [
                call("createLinearGradient", *points(2)),
                call("createRadialGradient", *points(1), number(0, 9), *points(1), number(60, 200)),
            ]
        )
        stops = [f'ctx.fillStyle.addColorStop({number(0, 1)}, "{colour()}");' for _ in range(3)]
        return f"ctx.fillStyle = {made} {' '.join(stops)}"

    def filtered():
        # Undone by restore: just after `filter = "none"`, Chromium blends shadows differently.
        mark = call(chance.choice(["fill", "stroke"]))
        return f"ctx.save(); {assign('filter', chance.choice(FILTERS))} {mark} ctx.restore();"

    def angles(count):
        return [number(-7, 7) for _ in range(count)]

    steps = [
        (4, lambda: call("beginPath")),
        (2, lambda: call("moveTo", *points(1))),
        (3, lambda: call("lineTo", *points(1))),
        (2, lambda: call("quadraticCurveTo", *points(2))),
        (2, lambda: call("bezierCurveTo", *points(3))),
        (2, lambda: call("arc", *points(1), number(0, 40), *angles(2), chance.random() < 0.5)),
        (2, lambda: call("ellipse", *points(1), number(1, 40), number(1, 40), *angles(3))),
        (1, lambda: call("arcTo", *points(2), number(0, 20))),
        (1, lambda: call("rect", *points(1), number(-50, 50), number(-50, 50))),
        (1, lambda: call("roundRect", *points(1), number(5, 50), number(5, 50), number(0, 30))),
        (1, lambda: call("closePath")),
        (4, lambda: call("fill", chance.choice(["nonzero", "evenodd"]))),
        (4, lambda: call("stroke")),
        (3, lambda: call("fillRect", *points(1), number(-80, 80), number(-80, 80))),
        (1, lambda: call("strokeRect", *points(1), number(-60, 60), number(-60, 60))),
        (1, lambda: call("clearRect", *points(1), number(0, 30), number(0, 30))),
        (1, lambda: f"ctx.drawImage(canvas, {number(-30, 30)}, {number(-30, 30)}, 130, 100);"),
        (2, lambda: call("save")),
        (3, lambda: call("restore")),
        (1, lambda: "ctx.save(); " + call("arc", 80, 60, number(30, 80), 0, 7) + " ctx.clip();"),
        (1, lambda: call("translate", number(-15, 15), number(-15, 15))),
        (1, lambda: call("rotate", number(-0.3, 0.3))),
        (1, lambda: call("scale", number(0.7, 1.3), number(0.7, 1.3))),
        (1, lambda: call("resetTransform")),
        (6, lambda: assign(chance.choice(["fillStyle", "strokeStyle"]), colour())),
        (1, gradient),
        (2, lambda: assign("lineWidth", number(0.3, 9))),
        (1, lambda: assign("lineCap", chance.choice(["butt", "round", "square"]))),
        (1, lambda: assign("lineJoin", chance.choice(["miter", "round", "bevel"]))),
        (1, lambda: call("setLineDash", [number(2, 12) for _ in range(chance.randrange(3))])),
        (1, lambda: assign("globalAlpha", number(0.3, 1))),
        (1, lambda: assign("globalCompositeOperation", chance.choice(MODES))),
        (2, filtered),
        (1, lambda: assign("shadowColor", chance.choice([colour(), "transparent"]))),
        (1, lambda: assign(chance.choice(["shadowBlur", "shadowOffsetX"]), number(0, 10))),
    ]
    weights, makers = zip(*steps, strict=True)
    opening = [assign("fillStyle", colour()), call("fillRect", 10, 10, 140, 100)]
    return "\n".join([*opening, *(make() for make in chance.choices(makers, weights, k=length))])
