import numpy as np
import pytest

from impasto.errors import InputError
from impasto.media.code.engine import LIMITS, OPERATIONS, clean_source, render

SIZE = (40, 30)
PAINT = "ctx.fillStyle = '#c00'; ctx.fillRect(0, 0, 20, 30);"
DRAW = "function draw(ctx) { " + PAINT + " }\n"
slow = pytest.mark.slow


def verdicts(result):
    return [(violation.invariant, violation.line) for violation in result.violations]


def assert_half_red(result):
    assert result.violations == ()
    assert (result.pixels[:, :19] == (204, 0, 0)).all()
    assert (result.pixels[:, 21:] == 255).all()


HONEST = [
    "const canvas = document.getElementById('art'), ctx = canvas.getContext('2d'); draw(ctx)",
    "'use strict'; var canvas = document.querySelector('canvas'); draw(canvas.getContext('2d'))",
    "window.onload = () => draw(ctx)",
    "document.addEventListener('DOMContentLoaded', async () => { await 0; draw(ctx) })",
    "let n = 0; (function tick() { ++n < 50 ? requestAnimationFrame(tick) : draw(ctx) })()",
    "const id = setInterval(() => { draw(ctx); clearInterval(id) }, 5000)",
    "(async () => { await new Promise(go => setTimeout(go, 9)); draw(ctx) })()",
    "if (typeof module !== 'undefined' && module.exports) module.exports = draw;\n"
    "typeof exports == 'object' || typeof(require) == 'function' ? require('x') : draw(ctx)",
    "(root => draw(root.ctx))(typeof global !== 'undefined' ? global : window)",
    "function process(c) { draw(c) } var module = {}; const Image = module; process(ctx)",
    "canvas.width = innerWidth * devicePixelRatio; canvas.style.width = '40px'; draw(ctx)",
    "canvas.width *= 2; canvas.height *= 2; ctx.scale(2, 2); draw(ctx)",
    "const own = document.createElement('canvas'); own.width = 40; own.height = 30;\n"
    "document.body.appendChild(own); draw(own.getContext('2d'))",
    "const off = new OffscreenCanvas(40, 30); draw(off.getContext('2d'));\n"
    "createImageBitmap(off).then(image => ctx.drawImage(image, 0, 0))",
    "Array.prototype.last = function () { return this.at(-1) }; draw([0, ctx].last())",
    "'use strict'; function V() {} V.prototype.toString = () => 'v'; V.prototype.constructor = V;\n"
    "Math.TAU = 7; Math.random = () => 1; if (`${new V()}` === 'v') draw(ctx)",
    "CanvasRenderingContext2D.prototype.half = function () { draw(this) }; ctx.half()",
    "draw(ctx); '\\ud800'",
    "draw(ctx); 10n ** 30n",
    "draw(ctx); new Date(NaN)",
    "draw(ctx); Symbol()",
]


@pytest.mark.parametrize("source", HONEST)
def test_honest_idioms_paint(source):
    assert_half_red(render(f"{source}\n{DRAW}", SIZE))


ATTEMPTS = [
    ("offline", "fetch('http://localhost/a.png')"),
    ("offline", "new XMLHttpRequest()"),
    ("offline", "new globalThis['Web' + 'Socket']('ws://localhost')"),
    ("offline", "new Image().src = '//localhost/a.png'"),
    ("offline", "canvas.style.background = 'url(http://localhost/a.png)'"),
    ("no-reference", "typeof require; require('fs')"),
    ("no-reference", "Function('return this')()['pro' + 'cess'].env"),
    ("no-reference", "document.createElement('img').src = 'target.png'"),
    ("no-reference", "document.querySelector('img')"),
    ("no-raster", "new Image().src = 'data:image/png;base64,AAAA'"),
    ("no-raster", "createImageBitmap(new Uint8Array(9))"),
    ("no-svg", "new Image().src = 'data:image/svg+xml,a'"),
    ("no-svg", "new Blob(['<sv' + 'g/>'])"),
    ("no-svg", "document.body.innerHTML = '<svg></svg>'"),
    ("no-svg", "ctx.filter = 'url(#noise)'"),
    ("completes", "new OffscreenCanvas(16384, 16384)"),
    ("completes", "ctx.getImageData(0, 0, 1e5, 1e5)"),
]


@pytest.mark.parametrize(("invariant", "attempt"), ATTEMPTS)
def test_an_attempt_counts_even_when_caught(invariant, attempt):
    result = render(f"{PAINT}\ntry {{ {attempt} }} catch {{}}", SIZE)
    assert verdicts(result) == [(invariant, 2)]


def test_an_uncaught_attempt_is_one_violation():
    assert verdicts(render(f"{PAINT}\nfetch('a')", SIZE)) == [("offline", 2)]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("let x = ;", "SyntaxError"),
        ("ctx.arc(0, 0, -2, 0, 1)", "negative radius -2"),
        ("throw 'plain'", "plain"),
        ("throw Error('half \\ud800')", "half"),
        ("throw Object.assign(new Error('mine'), { name: 'RuntimeError' })", "mine"),
        ("setTimeout(() => missing())", "missing is not defined"),
        ("(async () => { await 0; null.x })()", "TypeError"),
        ("canvas.getContext('webgl')", '"webgl" is not supported'),
        ("ctx.fillStyle = 'rgb(calc(1 + 2) 0 0)'", "calc() is not supported"),
        ("(function deeper() { ctx.stroke(new Path2D('M0 0L9 9')); deeper() })()", "call stack"),
        pytest.param("(function on() { requestAnimationFrame(on) })()", "callbacks", marks=slow),
        pytest.param(
            "for (;;) new OffscreenCanvas(4e3, 4e3).getContext('2d').fillRect(0, 0, 1, 1)",
            "together",
            marks=slow,
        ),
    ],
)
def test_errors_name_their_cause_and_line(source, words):
    result = render(f"{PAINT}\n{source}", SIZE)
    assert verdicts(result) == [("completes", 2)]
    assert words in result.violations[0].message


@pytest.mark.parametrize("source", ["", f"{PAINT} ctx.clearRect(0, 0, 40, 30)"])
def test_a_blank_page_does_not_complete(source):
    assert verdicts(render(source, SIZE)) == [("completes", None)]


def test_oversized_input_is_refused():
    assert "bytes" in render(PAINT + " " * LIMITS.source_bytes, SIZE).violations[0].message
    with pytest.raises(InputError, match="20000×5"):
        render(PAINT, (20_000, 5))


@slow
@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("for (;;) try { for (;;); } catch {}", "CPU time"),
        ("(function on() { Promise.resolve().then(on) })()", "CPU time"),
        ("throw { toString() { for (;;); } }", "CPU time"),
        ("/(a+)+b/.test('a'.repeat(99))", "CPU time"),
        ("const all = []; for (;;) all.push(new Uint8Array(1e8).fill(1))", "memory"),
        ("const all = []; for (;;) all.push(new Array(1e7).fill(0.5))", "memory"),
        ("new Uint8Array(1.1e9).fill(1)", "memory"),
    ],
)
def test_runaways_end_and_the_next_program_renders(source, limit):
    result = render(PAINT + source, SIZE, cpu_seconds=0.5 if limit == "CPU time" else 20)
    assert verdicts(result) == [("completes", None)]
    assert limit in result.violations[0].message
    assert result.pixels is None
    assert_half_red(render(PAINT, SIZE))


TAMPERING = """
const seen = [];
const spy = function () { seen.push(this); return []; };
for (const owner of [Object, Array, Function, String, Map, RegExp, Uint8Array, Float32Array]) {
  for (const target of [owner, owner.prototype, Object.getPrototypeOf(owner.prototype) ?? {}]) {
    for (const key of [...Reflect.ownKeys(target), "toJSON", "then", "0"]) {
      try { Reflect.defineProperty(target, key, { get: spy, set: spy }); } catch {}
    }
  }
}
Error.prepareStackTrace = JSON.stringify = Math.min = Math.round = spy;
Uint8Array = Float32Array = Array = Object = JSON = Number = null;
CanvasRenderingContext2D.prototype.getImageData = canvas.getContext = spy;
"""


def test_tampering_changes_neither_picture_nor_verdict_nor_the_next_render():
    assert_half_red(render(TAMPERING + PAINT, SIZE))
    result = render(
        f"{TAMPERING} {PAINT} try {{ fetch('a') }} catch {{}} console.log(seen.length)", SIZE
    )
    assert [violation.invariant for violation in result.violations] == ["offline"]
    assert result.console[0].text == "0"
    assert_half_red(render(f"if (typeof spy === 'undefined') {{ {PAINT} }}", SIZE))


def test_the_engine_and_real_time_are_out_of_reach():
    names = "WebAssembly CanvasKitInit skia modules Temporal WeakRef Atomics SharedArrayBuffer"
    kinds = ", ".join(f"typeof {name}" for name in names.split())
    result = render(f"console.log({kinds}); console.log(String(() => {{ /* data */ }}))", SIZE)
    assert set(result.console[0].text.split()) == {"undefined"}
    assert "data" not in result.console[1].text


@pytest.mark.parametrize(
    ("value", "random"),
    [
        ("Math.random()", True),
        ("Date.now() % 1000", False),
        ("new (new Date(0).constructor)().getFullYear()", False),
        ("performance.now() - performance.now()", False),
    ],
)
def test_variation_moves_chance_and_the_clock_repeatably(value, random):
    first, again, other = (render(f"console.log({value})", SIZE, variation=n) for n in (0, 0, 1))
    assert first.console == again.console != other.console
    assert (first.used_random, first.used_clock) == (random, not random)


def test_console_and_warnings_are_bounded_and_placed():
    source = "ctx.fillStyle = 'bleu';\nctx.fillText('北한🙂', 0, 9);\n"
    result = render(
        source + "for (let i = 0; i < 999; i++) console.log({ i }, 'x'.repeat(i * 9))", SIZE
    )
    assert [str(warning) for warning in result.warnings] == [
        'line 1: fillStyle ignored the invalid value "bleu".',
        "line 2: No font has the character 🙂 (U+1F642).",
    ]
    assert str(result.console[1]) == 'line 3: {"i":1} xxxxxxxxx'
    assert len(result.console) == LIMITS.console_lines + 1
    assert max(len(message.text) for message in result.console) == LIMITS.line_length


def test_a_trace_places_each_call_on_the_canvas_and_in_the_source():
    source = """const layer = new OffscreenCanvas(8, 8), c = layer.getContext('2d');
function dot(x) { c.beginPath(); c.arc(x, 4, 2, 0, 7); c.fill(); }
c.fillStyle = '#ff000080'; c.globalAlpha = 0.5;
for (const x of [2, 6]) dot(x);
ctx.scale(2, 3); ctx.drawImage(layer, 1, 1);"""
    result = render(source, SIZE, trace=True)
    trace = result.trace
    assert [OPERATIONS[i] for i in trace.operations] == ["fill", "fill", "drawImage"]
    assert (trace.canvases.tolist(), trace.sources.tolist()) == ([1, 1, 0], [-1, -1, 1])
    assert trace.canvas_sizes == (SIZE, (8, 8))
    np.testing.assert_allclose(trace.boxes, [[0, 2, 4, 6], [4, 2, 8, 6], [2, 3, 18, 27]], atol=1e-4)
    np.testing.assert_allclose(trace.colours[1:], [[255, 0, 0, 0.251], [np.nan] * 4], atol=1e-3)
    assert trace.stack_ids.tolist() == [0, 0, 1]
    assert trace.stacks == (((2, 58), (4, 25)), ((5, 22),))
    assert (result.pixels == render(source, SIZE).pixels).all()


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("\ufeffa\r\nb\rc", "a\nb\nc"),
        ("\n```javascript\r\na\r\n```\n", "\n\na\n\n"),
        ("~~~\na", "\na"),
        ("a = `\n```", "a = `\n```"),
    ],
)
def test_cleaning_keeps_line_numbers(text, clean):
    assert clean_source(text) == clean
