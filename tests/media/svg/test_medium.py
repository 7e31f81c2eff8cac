"""The SVG medium, through the easel."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impasto import Easel, Task
from impasto.core.caps import PausedError
from impasto.core.episode import Episode
from impasto.core.interruption import checked_by
from impasto.core.source_check import cpu_limit
from impasto.media.svg import MEDIUM

NAVY, WHITE = [0, 0, 128], [255, 255, 255]
HALF = '<rect width="50%" height="100%" fill="navy"/>'
SLOW = (
    '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="2000000"/></filter>'
    '<rect width="64" height="64" filter="url(#f)"/>'
)


def svg(body=HALF, root='viewBox="0 0 64 64"'):
    return f"<svg {root}>{body}</svg>"


def check(text, size=(64, 64)):
    return MEDIUM.check(MEDIUM.clean(text), size, None)


def is_half_navy(pixels):
    return (pixels[:, :32] == NAVY).all() and (pixels[:, 32:] == WHITE).all()


def test_an_agent_writes_edits_renders_and_stops(tmp_path):
    with Easel(Task.from_prompt("a flag", "svg", size=64), tmp_path) as easel:
        assert "JavaScript" not in f"{easel.instructions}{easel.tools}"
        easel.call("write_program", {"source": svg(f"{HALF}\n<animate/>")})
        assert is_half_navy(easel.pixels())
        easel.call("edit_program", {"old": "navy", "new": "red"})
        reply = easel.call("render")
        assert "The document keeps all the rules" in reply.text
        assert "line 2: Animation is ignored" in reply.text
        zoomed = easel.call("zoom", {"x1": 0, "y1": 0, "x2": 20, "y2": 20})
        assert "your canvas, from (0, 0) to (20, 20)" in zoomed.text
        assert "no-replay" not in easel.instructions
        easel.call("stop")
    assert Episode(tmp_path).result.status == "finished"
    assert Episode(tmp_path).final[9, 9].tolist() == [255, 0, 0]
    assert 'fill="red"' in (tmp_path / "drawing.svg").read_text()


@pytest.mark.parametrize(
    "reply",
    [
        "Here it is:\n```svg\n{}\n```\nI hope you like it.",
        "```xml\n<?xml version='1.0'?>\n{}\n```",
        "```html\n<!DOCTYPE html><html><body>{}</body></html>\n```",
        "I will use an <svg> element, since 1 < 2.\n\n{}\n\nIt ends with </svg>.",
        "<think>A draft: <svg><g/></svg></think>{}",
        "<answer>{}</answer>",
        "{}\n\nThe left half is navy & the right is white.",
    ],
)
def test_one_shot_finds_the_document_in_a_reply(reply):
    easel = Easel(Task.from_prompt("a flag", "svg", size=64, one_shot=True))
    for call in easel.calls_in(reply.format(svg())):
        easel.call(*call)
    assert easel.result.status == "finished", easel.result.reason
    assert is_half_navy(easel.pixels())


ILLUSTRATOR = """<?xml version="1.0" encoding="iso-8859-1"?>
<!-- Generator: Adobe Illustrator -->
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [
  <!ENTITY ns_svg "http://www.w3.org/2000/svg"> <!ENTITY ns_ai "http://ns.adobe.com/AI/10.0/">
  <!ENTITY st0 "fill:#000080;">
]>
<svg xmlns="&ns_svg;" xmlns:i="&ns_ai;" x="0px" width="8px" height="8px" xml:space="preserve"
  style="enable-background:new 0 0 8 8;"><switch>
<foreignObject requiredExtensions="&ns_ai;"><i:pgfRef xlink:href="#pgf"/></foreignObject>
<g i:extraneous="self"><rect style="&st0;" width="4" height="8"/></g>
</switch><i:pgf id="pgf"><![CDATA[eJzs]]></i:pgf></svg>"""
INKSCAPE = """<svg:svg width="20mm" height="20mm" viewBox="0 0 20 20"
  xmlns:svg="http://www.w3.org/2000/svg" inkscape:export-filename="/home/a/b.png">
<sodipodi:namedview pagecolor="#ffffff"><inkscape:grid/></sodipodi:namedview>
<svg:metadata><rdf:RDF><dc:type rdf:resource="http://purl.org/dc/StillImage"/></rdf:RDF></svg:metadata>
<svg:g inkscape:label="Layer 1">
<svg:path style="fill:#000080;-inkscape-stroke:none;line-height:1.25" d="M0 0H10V20H0Z"/>
</svg:g></svg:svg>"""


@pytest.mark.parametrize(
    "text",
    [
        svg(root=""),
        svg(root='width="100%" height="100%"'),
        svg('<rect width="5mm" height="1cm" fill="navy"/>', 'width="10mm" height="10mm"'),
        svg('<rect width="32" height="64" fill="navy"/>', 'width="100vw" height="100vh"'),
        svg(root='width="90000" height="90000"'),
        svg(root='viewBox="0,0,1,1" width="3" height="900" xmlns="https://www.w3.org/2000/svg"'),
        f'\ufeff\r\n<?xml version="1.0" encoding="UTF-16"?>\r\n{svg()}',
        f"```svg\n<?xml version='1.0'?>\n{svg()}\n```",
        svg(f'<defs><g id="a">{HALF}</g></defs><use xlink:href="#a"/>'),
        svg(f'<a href="https://example.invalid">{HALF}</a><title>&copy;&nbsp;</title>'),
        svg('<rect x="32" width="32" height="64" fill="white"/>', 'style="background: navy"'),
        svg('<style><![CDATA[svg > * {fill: navy}]]></style><rect width="32" height="64"/>'),
        ILLUSTRATOR,
        INKSCAPE,
    ],
)
def test_documents_work_as_models_and_editors_write_them(text):
    checked = check(text)
    assert (checked.violations, checked.render.warnings) == ([], ())
    assert is_half_navy(checked.render.pixels)


def doubling(levels):
    uses = (f'<g id="a{n + 1}"><use href="#a{n}"/><use href="#a{n}"/></g>' for n in range(levels))
    return svg(f'<g id="a0">{HALF}</g>{"".join(uses)}')


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (svg("\n<g>\n<rect>\n</g>"), 4, "<rect> of line 3 must be closed"),
        (svg("\n<text>R & D</text>"), 2, "`&amp;`"),
        (svg("\n\n<!-- sky -- and sea -->"), 3, "comment"),
        (svg("\n<rect width=4/>"), 2, "quotes"),
        (svg('\n<rect x="1" x="2"/>'), 2, "duplicate attribute"),
        ('<svg>\n<g>\n<path d="M0 0', 3, "ends before the <g> of line 2"),
        ("I cannot draw that.", 1, "no <svg>"),
        ("<html></html>", 1, "must be <svg>"),
        (svg(""), None, "blank"),
        (svg("<g>" * 100 + "</g>" * 100), 1, "100 deep"),
        pytest.param(svg("<g/>" * 50_000), 1, "50,000 elements", id="elements"),
        (doubling(30), 1, "`use` copies"),
        (svg('\n<g id="a"><use href="#a"/></g>'), 2, "that same `use`"),
        ('<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><svg/>', 1, "another entity"),
        pytest.param(
            f'<!DOCTYPE svg [<!ENTITY a "{"x" * 9999}">]>{svg("&a;" * 999)}', 1, "expand", id="wide"
        ),
    ],
)
def test_a_malformed_or_oversized_document_gets_its_line_and_cause(text, line, cause):
    (violation,) = check(text).violations
    assert (violation.invariant, violation.line) == ("completes", line)
    assert cause in violation.message


@pytest.mark.parametrize(
    ("invariant", "body"),
    [
        ("offline", "<style>@import 'URL';</style>"),
        ("offline", "<style>@font-face { src: u\\72l( 'URL' ) }</style>"),
        ("offline", '<use xmlns:l="http://www.w3.org/1999/xlink" l:href="URL#a"/>'),
        ("offline", '<?xml-stylesheet href="URL"?>'),
        ("no-reference", '<rect style="fill: URL(FILE#a)"/>'),
        ("no-reference", '<image href="FILE" width="64" height="64"/>'),
        ("no-raster", '<image href="data:image/png;base64,AAAA"/>'),
        ("no-raster", '<filter id="f"><feImage href="#a"/></filter>'),
        ("no-raster", '<rect mask="url(data:image/svg+xml,a)"/>'),
        ("no-script", "<script>1</script>"),
        ("no-script", '<g onload="1"/>'),
        ("no-script", '<a href=" JavaScript:1"/>'),
        ("no-script", "<foreignObject><p>Hello</p></foreignObject>"),
    ],
)
def test_a_document_reads_nothing_and_runs_nothing(invariant, body, target, closed_port):
    body = body.replace("FILE", str(target)).replace("'URL'", f"'{closed_port}'")
    checked = check(svg(HALF + "\n" + body.replace('"URL', f'"{closed_port}')))
    assert (checked.violations[0].invariant, checked.violations[0].line) == (invariant, 2)
    assert is_half_navy(checked.render.pixels)


def test_an_external_entity_is_not_read(tmp_path):
    (tmp_path / "part.xml").write_text('<rect width="64" height="64"/>')
    checked = check(f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{tmp_path}/part.xml">]>{svg(HALF + "&a;")}')
    assert [violation.invariant for violation in checked.violations] == ["no-reference"]
    assert is_half_navy(checked.render.pixels)


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        ("<style>@keyframes spin {}</style>", "Animation"),
        ("<lineargradient/>", "Write it as <linearGradient>"),
        ('<g fill="url(#sky)"/>', "No element has the id 'sky'"),
        ('<g fill="#12"/>', "'#12' is no colour"),
        ('<g style="box-shadow: 1px 1px"/>', "`box-shadow` is ignored"),
        ('<g transform="rotate(1 2)"/>', "is not valid"),
        ('<path d="M0 0L9"/>', "path data has an error"),
        ('<g strokeWidth="2"/>', "Write it as `stroke-width`"),
        ('<svg viewbox="0 0 1 1"/>', "Write it as `viewBox`"),
        ('<path d="M0 0h9" pathLength="1"/>', "`pathLength='1'` is ignored"),
        ('<g style="mix-blend-mode: plus-lighter"/>', "'plus-lighter'` is ignored"),
        ('<linearGradient color-interpolation="linearRGB"/>', "'linearRGB'` is ignored"),
        ("<text>🦆</text>", "No font has"),
    ],
)
def test_what_is_ignored_gets_a_warning(body, warning):
    checked = check(svg(f"{HALF}\n{body}"))
    (message,) = checked.render.warnings
    assert (message.line, checked.violations) == (2, [])
    assert warning in message.text


def test_text_is_set_in_the_shipped_fonts():
    def width(text, font):
        body = f'<text y="50" style="font: {font}">{text}</text>'
        return np.flatnonzero(check(svg(body, ""), (400, 64)).render.pixels.min((0, 2)) < 128)[-1]

    # Courier's letters are 0.6 wide, Arial's m is 0.833, Times's 0.778, and a kanji is 1.
    assert width("mmmmm", "40px monospace") == pytest.approx(120, abs=3)
    assert width("шшшшш", "40px 'Courier New'") == pytest.approx(120, abs=4)
    assert width("mmmmm", "40px Unknown, Helvetica") == pytest.approx(165, abs=3)
    assert width("mmmmm", "40px Unknown") == pytest.approx(155, abs=3)
    assert width("mmmmm", "bold 40px serif") == pytest.approx(165, abs=3)
    assert width("富士山富士", "40px serif") == pytest.approx(198, abs=4)


def test_an_accent_may_be_a_character_of_its_own():
    one, other = (check(svg(f'<text y="50" font-size="50">{e}</text>')) for e in ("é", "e\u0301"))
    assert (one.render.pixels == other.render.pixels).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [SLOW, f"<style>a {'* ' * 30} {{fill: red}}</style>{'<g>' * 90}{'</g>' * 90}"],
    ids=["filter", "selector"],
)
def test_an_endless_render_is_ended_and_the_next_one_works(body):
    with cpu_limit(0.3):
        (violation,) = check(svg(body)).violations
    assert "0.3 seconds of CPU time" in violation.message
    assert is_half_navy(check(svg()).render.pixels)


@pytest.mark.slow
def test_a_pause_does_not_wait_for_a_render():
    def pause():
        if time.monotonic() > deadline:
            raise PausedError("Time is up.")

    deadline = time.monotonic() + 0.5
    with pytest.raises(PausedError), checked_by(pause):
        _ = check(svg(SLOW)).render


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forks_each_get_their_own_picture():
    def red_of(value):
        return check(svg(f'<rect width="9" height="9" fill="rgb({value},0,0)"/>')).render.pixels[
            0, 0, 0
        ]

    assert red_of(1) == 1
    if not (child := os.fork()):
        os._exit(int(red_of(7)))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(red_of, range(20))) == list(range(20))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


TAGS = "g svg use rect circle path polygon text tspan pattern marker mask clipPath symbol filter"
TAGS += " linearGradient radialGradient stop feDisplacementMap feTurbulence feMerge style a switch"
NAMES = "x width height r d points viewBox transform transform-origin style fill stroke href id"
NAMES += " stroke-dasharray marker-mid clip-path mask filter offset font-size font-family scale"
WORDS = [
    "",
    "0",
    "-1",
    "1e999",
    "9",
    "50%",
    "#a",
    "a",
    "url(#a)",
    "M0 0A0 0 0 1 1 9 9z",
    "m",
    "var(--a)",
]
WORDS += [
    "0 0 9 9 9 0 1 1 1 1",
    "scale(0)",
    "rotate(1e999)",
    "--a:var(--a)var(--a);fill:var(--a)",
    "{",
]


def elements(inside):
    attributes = st.dictionaries(st.sampled_from(NAMES.split()), st.sampled_from(WORDS), max_size=6)
    return st.builds(
        lambda tag, own, body: (
            f"<{tag} {' '.join(f'{k}={v!r}' for k, v in own.items())}>{''.join(body)}</{tag}>"
        ),
        st.sampled_from(TAGS.split()),
        attributes,
        st.lists(inside, max_size=3),
    )


@pytest.mark.slow
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.recursive(st.sampled_from(WORDS), elements))
def test_any_document_gets_a_picture_or_a_violation(body):
    with cpu_limit(1):
        checked = check(svg(HALF + body))
    assert checked.render.pixels is not None or checked.violations
