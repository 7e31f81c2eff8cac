"""Nothing that one program does may reach another, whichever way the worker gives it a realm."""

import subprocess
import sys

import numpy as np
import psutil
import pytest

from impasto.errors import EngineError
from impasto.media.code.engine import pool, render, rendering
from tests.media.code.engine.reference import sections

SIZE = (160, 120)
WITNESS = """
console.log(JSON.stringify([RegExp.lastMatch, RegExp.input]), setTimeout(() => {}));
const names = [globalThis, Math, Array.prototype, Date.prototype, canvas, document.body.style,
  CanvasRenderingContext2D.prototype, DOMMatrix.prototype, console].map(Reflect.ownKeys);
console.log(names.map(keys => keys.length), Math.random(), Math.PI * Math.sin(1), Date.now());
let shared = 1;
ctx.fillRect(3, 3, 20, 20);
ctx.lineTo(40, 40); ctx.lineTo(90, 60); ctx.stroke();
new OffscreenCanvas(9, 9).getContext("2d").fillRect(0, 0, 4, 4);
ctx.fillText("Wave", 30, 20);
"""
VANDALS = [
    "let shared = 2; Math.sin = Math.cos; Math.random(); Date.prototype.x = console.x = 1",
    "DOMMatrix.prototype.x = 1; CanvasRenderingContext2D.prototype.stroke = null",
    "ctx.fillStyle = 'red'; ctx.scale(3, 3); ctx.rect(0, 0, 5, 5); ctx.clip(); ctx.fill()",
    "var other = Array.prototype.x = 1; ctx.save()",
    "setInterval(() => ctx.fillRect(0, 0, 99, 99)); Promise.reject(1); /(secret)/.exec('a secret')",
    "try { fetch('a') } catch {} document.body.style.color = 'red'; Object.freeze(globalThis)",
    "(function deeper() { ctx.stroke(new Path2D('M0 0L9 9')); deeper() })()",
    "ctx.fillRect(0, 0, 99, 99); for (;;);",
]


@pytest.fixture
def own_pool(monkeypatch):
    fresh = pool.Pool()
    monkeypatch.setattr(rendering, "shared_pool", lambda: fresh)
    yield fresh
    fresh.stop_idle()


def worker_of(own_pool):
    with own_pool.worker() as worker:
        return psutil.Process(worker.process.pid)


def observed():
    seen = render(WITNESS, SIZE, labels=True, marks=True)
    assert seen.violations == ()
    marks = [len(surface.marks) for surface in seen.surfaces]
    arrays = [array.tobytes() for array in (seen.pixels, seen.labels, seen.trace.canvases)]
    return seen.console, seen.warnings, seen.trace.canvas_sizes, marks, arrays


@pytest.mark.slow
@pytest.mark.parametrize("forks", [pool.FORKS, pytest.param(False, marks=pytest.mark.slow)])
def test_a_program_sees_nothing_of_earlier_ones_or_of_the_warm_up(own_pool, monkeypatch, forks):
    monkeypatch.setattr(pool, "FORKS", forks)
    first = observed()
    for source in VANDALS:
        render(source, SIZE, cpu_seconds=0.1 if "for (;;)" in source else 20)
        assert observed() == first, source


@pytest.mark.slow
def test_forks_and_new_realms_paint_the_same_pixels(own_pool, monkeypatch):
    sources = [*sections("features.js").values(), *sections("text.js").values()][::6]
    forked = [render(source, SIZE).pixels for source in sources]
    own_pool.stop_idle()
    monkeypatch.setattr(pool, "FORKS", False)
    assert np.array_equal([render(source, SIZE).pixels for source in sources], forked)


@pytest.mark.slow
@pytest.mark.skipif(not pool.FORKS, reason="Workers fork only on Linux")
def test_a_worker_outlives_runaways_and_does_not_grow(own_pool):
    for _ in range(2):
        render("ctx.fillRect(0, 0, 9, 9)", SIZE)
    worker = worker_of(own_pool)
    before = worker.memory_info().rss, worker.num_fds()
    assert "CPU time" in render("for (;;);", SIZE, cpu_seconds=0.1).violations[0].message
    assert "memory" in render("new Uint8Array(1.1e9).fill(1)", SIZE).violations[0].message
    for number in range(25):  # The next warm-up comes later.
        render(f"globalThis.kept = Array(1e5).fill({number}) // {'x' * 190_000}", SIZE)
    assert worker_of(own_pool) == worker
    assert worker.memory_info().rss < before[0] + 2 * 2**20
    assert worker.num_fds() == before[1]


EXTENDED = """
const seen = [], spy = function () { seen.push(this); return []; };
const attempts = [
  () => Object.setPrototypeOf(new Proxy(Array.prototype, {}), new Proxy({}, { set: spy })),
  () => { Array.prototype.__proto__ = new Proxy({}, { set: spy }); },
  () => Object.defineProperty(Array.prototype, 0, { set: spy }),
  () => Object.defineProperty(Uint8Array.prototype, "subarray", { value: spy }),
  () => Object.defineProperty(Uint8Array, Symbol.species, { get: spy }),
  () => Object.defineProperty([].values().__proto__, "return", { value: spy }),
  () => Object.defineProperty(Object.prototype, "outline", { get: spy }),
  () => { Array.prototype.toJSON = spy; },
];
for (const attempt of attempts) try { attempt() } catch {}
ctx.fillRect(0, 0, 9, 9);
ctx.getImageData(0, 0, 2, 2);
console.log(seen.length);
try { fetch("a") } catch {}
"""


def test_additions_to_built_ins_do_not_reach_the_engine():
    result = render(EXTENDED, SIZE, marks=True)
    assert [violation.invariant for violation in result.violations] == ["offline"]
    assert result.console[0].text == "0"
    assert len(result.surfaces[0].marks) == 1
    assert "Object.prototype.outline cannot be added" in result.warnings[0].text


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux uses the symbol")
def test_a_mini_racer_without_the_trap_handler_is_named(own_pool, monkeypatch):
    script = (
        "from canvas_worker import __main__, isolate;"
        "isolate.TRAP_HANDLER = 'absent'; __main__.main(forks=True)"
    )
    start = subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda command, **more: start([command[0], "-c", script], **more)
    )
    with pytest.raises(EngineError, match="mini-racer lacks V8's EnableWebAssemblyTrapHandler"):
        render("ctx.fillRect(0, 0, 9, 9)", SIZE)
