"""An SVG file as a picture, such as a logo that is to be drawn. It runs in the worker."""

import re
import zlib
from contextlib import suppress

from impasto.imaging import Pixels, Size
from impasto.imaging.svg import values
from impasto.imaging.svg.document import EMBEDDED_PICTURE, Document, stated_size
from impasto.imaging.svg.limits import TARGET_LIMITS, SvgError
from impasto.imaging.svg.outside import has_fallback
from impasto.imaging.svg.parse import Node, parse
from impasto.imaging.svg.rendering import draw, tree_of
from impasto.imaging.svg.values import Viewport

_DEFAULT_SHAPE = (300, 150)


def shape_of(data: bytes) -> Viewport:
    """Only the proportions matter."""
    return _shape(_read(data))


def picture_of(data: bytes, size: Size) -> Pixels:
    """Like any picture, it is stretched if `size` has other proportions."""
    root = _read(data)
    shape = _shape(root)
    fit = values.fitting(
        values.view_box(root.get("viewBox")), root.get("preserveAspectRatio"), shape
    )
    shown = (*fit.inverse().transformPoint((0, 0)), *fit.inverse().transformVector(shape))
    root.attrib |= {"viewBox": " ".join(map(str, shown)), "preserveAspectRatio": "none"}
    return draw(Document(root, size, TARGET_LIMITS, pictures=True))


def _shape(root: Node) -> Viewport:
    if stated := stated_size(root):
        return stated
    if box := values.view_box(root.get("viewBox")):
        return box[2], box[3]
    # Given no size, resvg measures what is drawn.
    document = Document(root, _DEFAULT_SHAPE, TARGET_LIMITS, pictures=True)
    for name in ("width", "height", "viewBox"):
        del document.root.attrib[name]
    return tree_of(document).int_size()


def _read(data: bytes) -> Node:
    root = parse(_decoded(data), TARGET_LIMITS).root
    for node in root.walk():
        href = node.get("href", "#").strip() or "#"
        is_inside = href.startswith("#") or EMBEDDED_PICTURE.match(href)
        if node.tag in ("image", "feImage", "use") and not is_inside:
            raise SvgError(
                f"It shows {href!r:.60}, which is not read; embed that as a PNG or JPEG.", node.line
            )
        has_words = node.tag == "foreignObject" and "".join(node.itertext()).strip()
        if has_words and not has_fallback(node):
            raise SvgError("It holds HTML, which is not drawn; save it as a PNG.", node.line)
    return root


def _decoded(data: bytes) -> str:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, TARGET_LIMITS.source_bytes + 1)
        except zlib.error:
            raise SvgError("Its compressed data is damaged.") from None
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace")
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", data)
    for encoding in ("utf-8-sig", declared[1].decode() if declared else "cp1252"):
        with suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    return data.decode("cp1252", "replace")
