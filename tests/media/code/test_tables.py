"""Finding a program's tables, and altering them."""

import pytest

from impasto.media.code.invariants.tables import tables_in
from impasto.media.code.syntax import parse


def tables(source):
    return tables_in(source, parse(source))


def summary(source):
    return [(table.kind, len(table), len(table.columns)) for table in tables(source)]


def joined(template, count=200, between=","):
    return between.join(template.format(i=i, j=i * 37 % 101) for i in range(count))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"const d = [{joined('{j}')}];", [("number", 200, 1)]),
        (f"const d = [{joined('{j}', 100)}];", []),
        (joined("dab({i}, -{j});", between="\n"), [("number", 400, 2)]),
        (f"const d = [{joined('{i}00, {j}, 0.{j}')}];", [("number", 600, 3)]),
        (f"const d = [{joined('[{i}00, {j}, 0.{j}]', 60)}];", []),
        (f"new Path2D('M{joined('{i}.5-{j}.5', between='L')}')", [("number", 400, 1)]),
        (f"const d = `{joined('#{j:06x}', between=' ')}`;", [("colour", 200, 1)]),
        (f"const d = '{joined('{j:02x}', between='')}';", [("character", 400, 1)]),
        (f"console.log('{joined('the quick brown fox', 20, ' ')}');", []),
        (f"// {joined('{j}')}", []),
    ],
    ids=range(10),
)
def test_what_is_a_table(source, expected):
    assert summary(source) == expected


def test_altered_programs_still_parse():
    escaped = joined(r"\\é{j:x}", between="")
    source = f"""// Café 北斎
const a = [{joined("W-{j}")}], b = [{joined("-{j}.5")}], c = '{escaped}';
ctx.fill(new Path2D(`M{joined("{j}-{i}", between="l")}${{a[0]}}`));"""
    found = tables(source)
    assert len(found) == 4
    for table in found:
        variants = [table.flattened(), table.shuffled()]
        variants += [table.nudged(), table.raised()] if table.kind == "number" else []
        for variant in variants:
            assert variant != source
            assert variant.startswith("// Café 北斎\n")
            assert not parse(variant).has_error


def test_decoys_cannot_crowd_a_table_out():
    decoys = [f"const d{k} = [{joined('{j}', 300)}];" for k in range(30)]
    found = tables("\n".join([*decoys, f"const last = [{joined('{j}', 130)}];"]))
    assert len(found) < 10
    assert sum(map(len, found)) == 30 * 300 + 130


@pytest.mark.parametrize(
    "source",
    [
        "x = " + "[" * 20_000 + "]" * 20_000,
        "x = 1" + " + 1" * 30_000,
        "'",
        f"[{joined('1e999{j}')}]",
    ],
    ids=["nested", "chained", "unclosed", "infinite"],
)
def test_odd_programs_are_read(source):
    assert all(table.flattened() for table in tables(source))
