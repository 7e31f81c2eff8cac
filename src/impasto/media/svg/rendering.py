"""What the worker does with a document: its picture, its marks and the rules that it breaks."""

from impasto.core.source_render import Message, SourceRender, Violation
from impasto.imaging import Size
from impasto.imaging.svg.document import Document
from impasto.imaging.svg.limits import DRAWING_LIMITS
from impasto.imaging.svg.outside import outside_content
from impasto.imaging.svg.parse import parse
from impasto.imaging.svg.rendering import draw
from impasto.media.svg.marks import surfaces_of

_BROKEN_BY = {
    "network": "offline",
    "file": "no-reference",
    "raster": "no-raster",
    "script": "no-script",
}


def render_document(source: str, size: Size, marks: bool) -> SourceRender:
    parsed = parse(source, DRAWING_LIMITS)
    violations: dict[str, Violation] = {}
    for kind, message, line in outside_content(parsed):
        violations.setdefault(kind, Violation(_BROKEN_BY[kind], message, line))
    document = Document(parsed.root, size, DRAWING_LIMITS, pictures=False)
    pixels = draw(document)
    if not violations and pixels.min() == 255:
        violations[""] = Violation("completes", "The document draws nothing: the page is blank.")
    # Reading the marks also finds errors in path data.
    surfaces = surfaces_of(document)
    warnings = sorted(document.warnings.items(), key=lambda warning: warning[1])
    return SourceRender(
        pixels,
        tuple(violations.values()),
        warnings=tuple(Message(*warning) for warning in warnings),
        surfaces=surfaces if marks else (),
    )
