"""What the text of a program gives away, whether or not that part of it runs."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from impasto.media.code.engine import Violation
from impasto.media.code.syntax import line_of, text_of, walk

_PAYLOADS = (
    (
        "no-svg",
        "A string holds an SVG document.",
        re.compile(r"(<|%3C|&lt;|\\x3c|\\u003c)svg([\s>\\]|%20)|image/svg|^\s*PHN2Z[yz]", re.I),
    ),
    (
        "no-raster",
        "A string holds an image as a data URL.",
        re.compile(r"data:image/(?!svg)", re.I),
    ),
    (
        "no-raster",
        "A string holds an encoded image file.",
        # How PNG, JPEG, GIF and WebP files begin, in base64 and then in hexadecimal.
        re.compile(
            r"(^\s*|base64,)(iVBORw0KGg|/9j/[24]|R0lGOD[dl]h|UklGR.{6}XRUJQ"
            r"|(?i:89504e470d0a|ffd8ff(e0|e1|db)00|474946383[79]61))"
        ),
    ),
)
_VARYING = {"Math.random", "Date", "performance.now", "crypto", "Temporal"}


def static_violations(tree: Node) -> Iterator[Violation]:
    for node in walk(tree):
        if node.type in ("import_statement", "import"):
            yield Violation("no-reference", "The program imports a module.", line_of(node))
        elif node.type in ("string", "template_string"):
            content = text_of(node)[1:-1]
            for invariant, message, pattern in _PAYLOADS:
                if pattern.search(content):
                    yield Violation(invariant, message, line_of(node))


def first_varying_line(tree: Node) -> int | None:
    """Where the program first names chance or the clock."""
    for node in walk(tree):
        is_short = node.end_byte - node.start_byte < 20
        if (
            is_short
            and node.type in ("member_expression", "identifier")
            and text_of(node) in _VARYING
        ):
            return line_of(node)
    return None
