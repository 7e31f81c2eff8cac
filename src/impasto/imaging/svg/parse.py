"""XML text to a tree that knows where each element stands. Nothing outside the text is read."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5
from typing import cast
from xml.etree.ElementTree import Element
from xml.parsers import expat

from impasto.imaging.svg.limits import SvgError, SvgLimits

NAMESPACE = "http://www.w3.org/2000/svg"

_DECLARATION = re.compile(rb"\s*<\?xml\s[^<>]*\?>")
_START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_REFERENCE = re.compile(rb"&([^\s&;<>]{1,100});")


class Node(Element):
    """An element. In SVG's namespace its tag has no prefix, and otherwise it has one."""

    line: int = 0
    start: int = 0
    """Like the other offsets, it counts bytes of UTF-8."""
    head_end: int = 0
    """Just after the start tag."""
    end: int = 0
    parent: "Node | None" = None

    @property
    def children(self) -> list["Node"]:
        return cast(list[Node], self[:])

    def walk(self) -> Iterator["Node"]:
        """Itself and all inside it, in the order of the text."""
        return cast(Iterator[Node], self.iter())

    def lineage(self) -> Iterator["Node"]:
        """Itself, its parent, and so on."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent


@dataclass
class ParsedSvg:
    root: Node
    addresses: list[tuple[str, int]] = field(default_factory=list)
    """What external entities and style sheet instructions name, with their lines."""


def parse(text: str, limits: SvgLimits) -> ParsedSvg:
    data = text.encode(errors="replace")
    if len(data) > limits.source_bytes:
        raise SvgError(
            f"The document has {len(data):,} bytes; the limit is {limits.source_bytes:,}."
        )
    # The text is decoded already, and a declaration after a blank line would be an error.
    if declaration := _DECLARATION.match(data):
        data = re.sub(rb"\S", b" ", declaration[0]) + data[declaration.end() :]
    return _Parser(data, limits).run()


class _Parser:
    def __init__(self, data: bytes, limits: SvgLimits) -> None:
        self._data, self._limits = data, limits
        self._root: Node | None = None
        self._addresses: list[tuple[str, int]] = []
        self._open: list[tuple[Node, dict[str, str]]] = []
        self._characters: list[str] = []
        self._own_namespaces = {NAMESPACE, ""}
        self._entities: dict[bytes, int] = {}
        self._count = 0
        # Namespaces are resolved here, since models use `xlink:` without declaring it.
        self._expat = parser = expat.ParserCreate("utf-8")
        parser.specified_attributes = True
        parser.UseForeignDTD(True)
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters.append
        parser.EntityDeclHandler = self._entity
        parser.EndDoctypeDeclHandler = self._limit_expansion
        parser.SkippedEntityHandler = self._html_entity
        parser.ProcessingInstructionHandler = self._instruction

    def run(self) -> ParsedSvg:
        try:
            self._expat.Parse(self._data, True)
        except expat.ExpatError as error:
            message = f"The document is not well-formed XML: {self._cause(error)}."
            raise SvgError(message, error.lineno) from None
        assert self._root is not None
        return ParsedSvg(self._root, self._addresses)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        parent, namespaces = self._open[-1] if self._open else (None, {})
        if declared := {key[6:]: attributes[key] for key in attributes if key[:5] == "xmlns"}:
            namespaces = namespaces | declared
        prefix, _, local = name.rpartition(":")
        namespace = namespaces.get(prefix, prefix)
        if parent is None:
            if local != "svg":
                raise self._error(f"The outermost element is <{name:.40}>, and must be <svg>.")
            self._own_namespaces.add(namespace)
        self._count += 1
        if self._count > self._limits.elements:
            raise self._error(f"The document has more than {self._limits.elements:,} elements.")
        if len(self._open) == self._limits.depth:
            raise self._error(f"Elements are nested more than {self._limits.depth} deep.")
        for key in [key for key in attributes if key.endswith(":href")]:
            attributes.setdefault("href", attributes[key])
        tag = local if namespace in self._own_namespaces else f"{prefix}:{local}"
        node = Node(tag, attributes)
        node.line, node.start = self._expat.CurrentLineNumber, self._expat.CurrentByteIndex
        head = _START_TAG.match(self._data, node.start)
        assert head
        node.head_end, node.parent = head.end(), parent
        self._keep_characters()
        if parent is None:
            self._root = node
        else:
            parent.append(node)
        self._open.append((node, namespaces))

    def _end(self, name: str) -> None:
        self._keep_characters()
        node, _ = self._open.pop()
        is_empty = self._data[node.head_end - 2] == ord("/")
        at = node.head_end - 1 if is_empty else self._expat.CurrentByteIndex
        node.end = self._data.index(b">", at) + 1

    def _keep_characters(self) -> None:
        if self._characters and self._open:
            node = self._open[-1][0]
            if len(node):
                node[-1].tail = "".join(self._characters)
            else:
                node.text = "".join(self._characters)
        self._characters.clear()

    def _entity(
        self,
        name: str,
        is_parameter: bool,
        value: str | None,
        base: str | None,
        address: str | None,
        *_: str | None,
    ) -> None:
        if value is None:
            self._addresses.append((address or "", self._expat.CurrentLineNumber))
        elif is_parameter or "&" in value or "<" in value:
            raise self._error(f"The entity `{name:.40}` holds markup or another entity.")
        self._entities.setdefault(name.encode(), len(value or ""))
        if len(self._entities) > self._limits.entities:
            raise self._error(f"The document has more than {self._limits.entities:,} entities.")

    def _limit_expansion(self) -> None:
        uses = Counter(_REFERENCE.findall(self._data))
        limit = self._limits.source_bytes
        if sum(uses[name] * length for name, length in self._entities.items()) > limit:
            raise self._error(f"The entities expand to more than {limit:,} bytes.")

    def _html_entity(self, name: str, is_parameter: bool) -> None:
        if f"{name};" not in html5:
            raise self._error(f"The entity `&{name:.40};` is not defined.")
        self._characters.append(html5[f"{name};"])

    def _instruction(self, target: str, content: str) -> None:
        if target == "xml-stylesheet" and (found := re.search(r"""href=["']([^"']*)""", content)):
            self._addresses.append((found[1], self._expat.CurrentLineNumber))

    def _error(self, message: str) -> SvgError:
        return SvgError(message, self._expat.CurrentLineNumber)

    def _cause(self, error: expat.ExpatError) -> str:
        at, cause = self._expat.ErrorByteIndex, expat.ErrorString(error.code)
        before = self._data[: max(at, 0)]
        near = self._data[max(at - 30, before.rfind(b"\n") + 1) : at + 30].partition(b"\n")[0]
        if self._open and cause == expat.errors.XML_ERROR_TAG_MISMATCH:
            node = self._open[-1][0]
            return f"the <{node.tag:.40}> of line {node.line} must be closed before this end tag"
        if self._open and cause.startswith(("no element", "unclosed")):
            node = self._open[-1][0]
            return f"it ends before the <{node.tag:.40}> of line {node.line} is closed"
        if self._root is None and b"<" not in self._data:
            return "it has no <svg> element"
        if before.rfind(b"<!--") > before.rfind(b"-->"):
            cause = "a comment may not hold `--`, and must end with `-->`"
        elif cause == expat.errors.XML_ERROR_INVALID_TOKEN:
            if re.search(rb"&[^\s;]*\Z", before[-100:]):
                cause = "write `&` as `&amp;`"
            elif before.rstrip().endswith(b"="):
                cause = "an attribute's value needs quotes"
            else:
                cause = "this character is not allowed here"
        return f"{cause} (column {error.offset + 1}, near `{near.decode(errors='ignore').strip()}`)"
