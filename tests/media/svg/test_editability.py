"""The probe, on one scene written in several ways."""

import json
import random

import pytest

from impasto.editability.probe import probe
from impasto.media.svg import MEDIUM
from tests.helpers import invoke

pytestmark = pytest.mark.slow

SIZE = 320, 240
THINGS = [(60, 60, "#c32"), (170, 70, "#25a"), (260, 150, "#283"), (110, 175, "#839")]
PETALS = [(18, 0), (13, 13), (0, 18), (-13, 13), (-18, 0), (-13, -13), (0, -18), (13, -13), (0, 0)]


def petals(x=0, y=0, more=""):
    return [f'<circle cx="{x + dx}" cy="{y + dy}" r="11" {more}/>' for dx, dy in PETALS]


def page(parts, root='viewBox="0 0 320 240"'):
    ground = '<rect width="100%" height="100%" fill="#eed"/>'
    return f"<svg {root}><title>É</title>{ground}{''.join(parts)}</svg>"


def flowers(write):
    return [write(n, x, y, colour) for n, (x, y, colour) in enumerate(THINGS)]


def loose():
    return [each for x, y, colour in THINGS for each in petals(x, y, f'fill="{colour}"')]


BODY = "".join(petals())
GRAIN = '<filter id="f"><feTurbulence baseFrequency=".9"/></filter>'
GRAIN += '<rect width="320" height="240" opacity=".15" filter="url(#f)"/>'
GROUPS = flowers(lambda n, x, y, c: f'<g fill="{c}">{"".join(petals(x, y))}</g>')
GROUPED = {
    "groups": page(GROUPS),
    "under grain": page([*GROUPS, GRAIN]),
    "no viewBox": page(GROUPS, ""),
    "mirrored and scaled": page(
        ['<g transform="matrix(-10 0 0 10 3200 0)">', *GROUPS, "</g>"], 'viewBox="0 0 3200 2400"'
    ),
    "uses": page(
        [
            f'<defs><g id="a">{BODY}</g></defs>',
            *flowers(lambda n, x, y, c: f'<use href="#a" x="{x}" y="{y}" fill="{c}"/>'),
        ]
    ),
    "one use of the scene": page(['<defs><g id="a">', *GROUPS, '</g></defs><use href="#a"/>']),
    "classes": page(
        flowers(
            lambda n, x, y, c: (
                f"<style>#t{n}{{transform:translate({x}px,{y}px)}} "
                f'#t{n} > circle{{fill:{c}}}</style><g id="t{n}">{BODY}</g>'
            )
        )
    ),
    "gradients": page(
        flowers(
            lambda n, x, y, c: (
                f'<linearGradient id="g{n}"><stop stop-color="{c}"/></linearGradient>'
                f'<g transform="translate({x} {y})" style="fill:url(#g{n})">{BODY}</g>'
            )
        )
    ),
}
SOUPS = {
    "in order": page(loose()),
    "shuffled": page(random.Random(0).sample(loose(), len(loose()))),
    "grouped by petal": page(f"<g>{''.join(loose()[n :: len(PETALS)])}</g>" for n in range(9)),
}


@pytest.mark.parametrize("name", GROUPED)
def test_a_drawing_grouped_by_object_scores_high(name):
    assert probe(MEDIUM, GROUPED[name], SIZE).editability > 0.9


@pytest.mark.parametrize("name", SOUPS)
def test_a_soup_of_shapes_scores_low(name):
    assert probe(MEDIUM, SOUPS[name], SIZE).editability < 0.15


def test_the_command_keeps_each_edit_as_a_diff(tmp_path):
    (tmp_path / "a.svg").write_text(GROUPED["uses"], encoding="utf-8")
    done = invoke("probe", tmp_path / "a.svg", "--size", "320x240", "--json", "--out", tmp_path)
    diffs = {edit["kind"]: edit["diff"] for edit in json.loads(done.stdout)["edits"]}
    assert '<use transform="translate(' in diffs["move"]
    assert diffs["remove"].startswith("--- drawing.svg")
