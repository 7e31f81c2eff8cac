import pytest

from impasto.media.code.engine import render
from impasto.media.code.engine.built_ins import additions_in


@pytest.mark.parametrize(
    ("addition", "use"),
    [
        ("Map.prototype.f = () => 7", "new Map().f()"),
        ("Uint8ClampedArray.prototype.f ??= () => 7", "ctx.getImageData(0, 0, 1, 1).data.f()"),
        ("for (const T of [Float32Array, Array].values()) T.prototype.f = () => 7", "[].f()"),
        ("Array.prototype.f = () => 7; Object.assign([], { f: 1 })", "[].f()"),
        ("const shared = Array.prototype; shared.f = () => 7", "[].f()"),
        ("Iterator.prototype.f = () => 7", "[].keys().f()"),
        ("Object.prototype['seven'] = 7", "ctx.seven"),
        ("Array.f = Set.f = () => 7", "Array.f() & Set.f()"),
    ],
)
def test_an_added_member_works(addition, use):
    result = render(f"{addition};\nconsole.log({use}); ctx.fillRect(0, 0, 2, 2)", (4, 4))
    assert (result.violations, result.console[0].text) == ((), "7")


def test_common_idioms_keep_the_quicker_realms():
    own = "function Dot() {} Object.assign(Dot.prototype, {}); Array.prototype.slice.call(Dot)"
    assert additions_in(own) is None
    assert additions_in(f"{own}; Array.prototype.pick = 1")["arrays"] == ["pick"]
