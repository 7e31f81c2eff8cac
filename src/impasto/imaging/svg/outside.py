"""What a document holds or names that is not vector drawing: addresses, pictures and scripts."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

import tinycss2

from impasto.imaging.svg.parse import Node, ParsedSvg

_NETWORK = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+://|//", re.IGNORECASE)
_MAY_HOLD_A_URL = re.compile(r"url\((?!#)|\\|@import|image-set", re.IGNORECASE)
_SCRIPTS = ("script", "handler", "iframe", "embed", "object")


class OutsideContent(NamedTuple):
    kind: Literal["network", "file", "raster", "script"]
    message: str
    line: int


def outside_content(parsed: ParsedSvg) -> Iterator[OutsideContent]:
    """It looks everywhere, including the parts that are never drawn."""
    for address, line in parsed.addresses:
        yield from _of_address(address, line)
    for node in parsed.root.walk():
        for name, value in node.items():
            if name in ("href", "src") or name.endswith(":href"):
                # A link is never followed, so it reads nothing.
                if node.tag != "a" or value.strip().lower().startswith(("javascript:", "data:")):
                    yield from _of_address(value, node.line)
            elif re.fullmatch("on[a-z]{3,}", name, re.IGNORECASE):
                yield OutsideContent("script", f"`{name:.40}` is a script.", node.line)
            elif ":" not in name and not name.startswith(("data-", "aria-")):
                yield from _of_css(value, node.line)
        if node.tag == "style":
            yield from _of_css("".join(node.itertext()), node.line)
        elif node.tag in ("image", "feImage"):
            yield OutsideContent("raster", f"<{node.tag}> is not allowed.", node.line)
        elif node.tag.rpartition(":")[2].lower() in _SCRIPTS:
            yield OutsideContent(
                "script", f"<{node.tag.lstrip(':'):.40}> is not allowed.", node.line
            )
        elif node.tag == "foreignObject" and not has_fallback(node):
            yield OutsideContent(
                "script", "<foreignObject> holds HTML, which is not allowed.", node.line
            )


def has_fallback(node: Node) -> bool:
    """Illustrator and draw.io put one in a `switch`, before the drawing itself."""
    return node.parent is not None and node.parent.tag == "switch" and node.parent[-1] is not node


def _of_address(address: str, line: int) -> Iterator[OutsideContent]:
    address = address.strip()
    if address.lower().startswith("data:"):
        yield OutsideContent("raster", "The document holds a file as a data URL.", line)
    elif address.lower().startswith("javascript:"):
        yield OutsideContent("script", "A link holds a script.", line)
    elif _NETWORK.match(address):
        yield OutsideContent("network", f"The document names the address {address!r:.100}.", line)
    elif address and not address.startswith("#"):
        yield OutsideContent("file", f"The document names the file {address!r:.100}.", line)


def _of_css(text: str, line: int) -> Iterator[OutsideContent]:
    if _MAY_HOLD_A_URL.search(text):
        for token in _addresses(tinycss2.parse_component_value_list(text, True), False):
            yield from _of_address(token.value, line + token.source_line - 1)


def _addresses(tokens: Iterable[Any], strings_count: bool) -> Iterator[Any]:
    rule = ""
    for token in tokens:
        if token.type == "at-keyword" or token == ";":
            rule = getattr(token, "lower_value", "")
        elif rule == "namespace":
            continue
        elif token.type == "url" or (
            token.type == "string" and (strings_count or rule == "import")
        ):
            yield token
        elif token.type == "function":
            yield from _addresses(token.arguments, token.lower_name in ("url", "image-set", "src"))
        elif token.type.endswith("block"):
            yield from _addresses(token.content, False)
