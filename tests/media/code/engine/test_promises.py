"""A rejection that nothing handles breaks `completes`, and one that is handled does not."""

import pytest

from impasto.media.code.engine import render

PAINT = "ctx.fillRect(0, 0, 9, 9);\n"
FAIL = "throw new Error('spilt')"


def violations(source):
    return render(f"{PAINT}{source}\nconsole.log('go');", (12, 12)).violations


@pytest.mark.parametrize(
    "source",
    [
        f"async function main() {{ {FAIL} }} main();",
        f"main(); async function main() {{ await new Promise((go) => setTimeout(go, 9)); {FAIL} }}",
        f"const main = async function (é = 'é') {{ await 0; {FAIL} }}; void main();",
        f"[1, 2].forEach(async n => {{ {FAIL} }});",
        f"const f = async a => async b => (() => {{ {FAIL} }})(); f().then((g) => {{ g() }});",
        f"new class {{ async #paint() {{ {FAIL} }} constructor() {{ this.#paint() }} }};",
        f"({{ async ['pa' + 'int']() {{ {FAIL} }} }}).paint();",
        f"(async function* () {{ {FAIL} }})().next();",
        f"onload = () => {{ (async () => {{ {FAIL} }})(); }};",
        f"new Promise(() => {{ {FAIL} }});",
        f"createImageBitmap(canvas).then(() => {{ {FAIL} }}).finally(() => {{}});",
        f"Promise.all([(async () => {{ {FAIL} }})()]);",
        "Promise.resolve(Promise.reject(new Error('spilt')));",
        "Promise.withResolvers().reject(new Error('spilt'));",
        f"queueMicrotask(() => {{ {FAIL} }});",
    ],
)
def test_an_unhandled_rejection_is_named_with_its_line(source):
    [violation] = violations(source)
    assert (violation.invariant, violation.line) == ("completes", 2)
    assert "spilt" in violation.message


@pytest.mark.parametrize(
    "source",
    [
        "fail().catch(() => {});",
        "(async () => { try { await fail() } catch {} })();",
        "(async () => fail())().then(null, () => {});",
        "const late = fail(); setTimeout(() => late.catch(() => {}), 50);",
        "Promise.allSettled([fail()]); Promise.any([fail(), 1]); Promise.race([1, fail()]);",
        "(async () => { try { for await (const x of [fail()]); } catch {} })();",
        "class Own extends Promise {} (async () => { try { await Own.reject(1) } catch {} })();",
    ],
)
def test_a_handled_rejection_is_no_violation(source):
    assert violations(f"async function fail() {{ {FAIL} }} {source}") == ()


def test_async_functions_keep_their_meaning_and_their_order():
    source = """
    class A { name() { return 'a' } }
    class B extends A { tag = 'b'; async name(x, { y } = { y: 3 }) { // a comment
      var x; return [super.name(), this.tag, x, y, arguments.length].join('') } }
    const async = (text) => console.log(text), again = async function own(n) {
      return n ? own(n - 1) : 'again' };
    new B().name(2).then(async);
    again(2).then(async);
    (async () => { await new Promise((go) => go()); async('first') })();
    async(again(0) instanceof Promise);"""
    watched, as_written = (render(PAINT + source, (12, 12), trace=flag) for flag in (False, True))
    assert watched.console == as_written.console
    assert [line.text for line in watched.console] == ["true", "ab231", "first", "again"]
