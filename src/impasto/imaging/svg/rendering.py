"""Drawing a rebuilt document with resvg. Call it only in the worker."""

import io
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import resvg
from PIL import Image

from impasto.imaging import Pixels
from impasto.imaging.svg import fonts
from impasto.imaging.svg.document import Document
from impasto.imaging.svg.limits import SvgError
from impasto.imaging.svg.parse import NAMESPACE, Node
from impasto.imaging.svg.turned_filters import with_turned_filters
from impasto.imaging.svg.vocabulary import ONLY_IN_CSS

_IDENTITY = (1, 0, 0, 0, 1, 0)


def draw(document: Document) -> Pixels:
    """Over the root's background, which is over white."""
    *colour, alpha = document.background or (0, 0, 0, 0)
    red, green, blue = (round(255 + (value - 255) * alpha) for value in colour)
    try:
        png = resvg.render(tree_of(document), _IDENTITY, bg_color=(red, green, blue, 255))
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        raise SvgError(f"The renderer cannot draw the document ({error}).") from None
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def tree_of(document: Document) -> resvg.usvg.Tree:
    options = resvg.usvg.Options.default()
    options.font_family, options.font_size = fonts.DEFAULT_FAMILY, 16
    for file in _font_files(document):
        options.load_font_data(file)
    parts: list[str] = []
    _write(with_turned_filters(document), parts, f' xmlns="{NAMESPACE}"')
    try:
        return resvg.usvg.Tree.from_str("".join(parts), options)
    except (ValueError, RuntimeError) as error:
        raise SvgError(f"The renderer cannot read the document ({error}).") from None


def _font_files(document: Document) -> Iterator[bytes]:
    if not document.font_subsets:
        return
    families, weights, slants = (
        {node.get(f"font-{name}", plain) for node in document.root.walk()} - {plain}
        for name, plain in (("family", ""), ("weight", "normal"), ("style", "normal"))
    )
    styles = {
        f"{weight}-{slant}"
        for weight in (400, 700)[: 1 + bool(weights)]
        for slant in ("normal", "italic")[: 1 + bool(slants)]
    }
    for name in sorted(document.font_subsets | families):
        yield from fonts.font_files(name, styles)


def _write(node: Node, parts: list[str], more: str = "") -> None:
    if css := sorted(ONLY_IN_CSS & node.attrib.keys()):
        style = ";".join(f"{name}:{node.attrib[name].partition(';')[0]}" for name in css)
        more += f" style={quoteattr(style)}"
    attributes = "".join(f" {name}={quoteattr(value)}" for name, value in node.items())
    parts.append(f"<{node.tag}{attributes}{more}>{escape(node.text or '')}")
    for child in node.children:
        _write(child, parts)
    parts.append(f"</{node.tag}>")
