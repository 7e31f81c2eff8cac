"""The document that resvg is given, rebuilt from the one that was written."""

import re
from collections.abc import Mapping

from fontTools.misc.transform import Transform

from impasto.imaging import Size
from impasto.imaging.svg import fonts, values
from impasto.imaging.svg import vocabulary as known
from impasto.imaging.svg.cascade import cascade, with_variables
from impasto.imaging.svg.geometry import SHAPES, bounds_of
from impasto.imaging.svg.limits import SvgError, SvgLimits
from impasto.imaging.svg.parse import Node
from impasto.imaging.svg.repairs import repair
from impasto.imaging.svg.values import Viewport

EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,")
_KEYWORDS = {word.lower(): word for word in ("none", "inherit", "currentColor")}
_KEYWORDS |= {word: word for word in ("context-fill", "context-stroke")}
_ORIGINS = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9-]*|xml:space")


class Document:
    """In `root`, CSS has become attributes, and colours and transforms have one plain form.

    Each element keeps the line and the offsets of the one that it was made from.
    """

    def __init__(self, written: Node, size: Size, limits: SvgLimits, *, pictures: bool) -> None:
        """`pictures` keeps the pictures that data URLs hold."""
        self.size = size
        self.warnings: dict[str, int] = {}
        """Each with the first line that it is about."""
        self.font_subsets: set[str] = set()
        self._limits, self._pictures = limits, pictures
        self._written_ids = _by_id(written)
        self._extents: dict[Node, tuple[int, int] | None] = {}
        self._extent(written, 1)
        self.css = cascade(written, self.warn)
        self._copies: list[Node] = []
        self._copy_ids: dict[tuple[Node, frozenset[tuple[str, str]]], str] = {}
        self._has_variables = any(name[:2] == "--" for own in self.css.values() for name in own)

        box = values.view_box(written.get("viewBox"))
        if box is None and (stated := stated_size(written)):
            box = [0, 0, *stated]
        self.viewport: Viewport = (box[2], box[3]) if box else size
        self.fit = values.fitting(box, written.get("preserveAspectRatio"), size)
        """From the root's user space to pixels."""
        self.background: values.Rgba | None = None
        self.root = self._built(written, {}, fonts.DEFAULT_FAMILY, self.viewport)
        self.root.attrib |= {"width": str(size[0]), "height": str(size[1])}
        self.root.set("viewBox", " ".join(map(str, box or (0, 0, *size))))
        self.root.append(copies := Node("defs"))
        copies.extend(self._copies)
        self.ids = _by_id(self.root)
        self._check_links()
        repair(self.root, self.ids)

    def warn(self, message: str, line: int) -> None:
        self.warnings.setdefault(message, line)

    def _extent(self, node: Node, depth: int) -> tuple[int, int]:
        """The elements in one, and their depth, with each `use` expanded."""
        if node not in self._extents and depth <= self._limits.depth:
            self._extents[node] = None
            used = self._used_by(node)
            inside = node.children if used is None else [used]
            extents = [self._extent(child, depth + 1) for child in inside]
            deepest = max((levels for _, levels in extents), default=0)
            self._extents[node] = 1 + sum(count for count, _ in extents), 1 + deepest
        if (extent := self._extents.get(node, (1, 1))) is None:
            raise SvgError("A `use` copies an element that holds that same `use`.", node.line)
        if extent[0] > self._limits.elements:
            limit = f"more than {self._limits.elements:,} elements"
            raise SvgError(f"With all that `use` copies, the document has {limit}.", node.line)
        if depth + extent[1] - 1 > self._limits.depth:
            limit = f"more than {self._limits.depth} deep"
            raise SvgError(f"With all that `use` copies, elements are nested {limit}.", node.line)
        return extent

    def _used_by(self, node: Node) -> Node | None:
        href = node.get("href", "").strip()
        return self._written_ids.get(href[1:]) if node.tag == "use" and href[:1] == "#" else None

    def _built(
        self, written: Node, variables: Mapping[str, str], family: str, viewport: Viewport
    ) -> Node:
        css = self.css.get(written, {})
        if own := {name: value for name, value in css.items() if name.startswith("--")}:
            variables = {**variables, **own}
        is_link_in_text = written.tag == "a" and any(up.tag == "text" for up in written.lineage())
        node = Node("tspan" if is_link_in_text else "g" if written.tag == "a" else written.tag)
        node.line, node.start, node.end = written.line, written.start, written.end
        node.head_end = written.head_end
        for name, value in written.items():
            if _PLAIN_NAME.fullmatch(name) and name not in ("style", "xmlns", *known.ONLY_IN_CSS):
                self._set(node, name, with_variables(value, variables))
        for name, value in css.items():
            self._declare(node, name, with_variables(value, variables), written.parent is None)
        family = node.get("font-family", family)

        if self._has_variables and (used := self._used_by(written)) is not None:
            node.set("href", f"#{self._copy_of(used, variables, family, viewport)}")
        inner = viewport
        if node.tag in ("svg", "symbol") and (box := values.view_box(node.get("viewBox"))):
            inner = box[2], box[3]
        self._add_text(node, written.text, family)
        for child in written.children:
            if self._is_drawn(child):
                node.append(built := self._built(child, variables, family, inner))
                built.parent = node
            self._add_text(node, child.tail, family)
        if "transform" in node.attrib:
            self._settle_transform(node, viewport)
        node.attrib.pop("transform-origin", None)
        return node

    def _copy_of(
        self, used: Node, variables: Mapping[str, str], family: str, viewport: Viewport
    ) -> str:
        """What a `use` copies takes its CSS variables from the `use`."""
        key = used, frozenset(variables.items())
        if key not in self._copy_ids:
            name = self._copy_ids[key] = f"impasto-copy-{len(self._copy_ids)}"
            built = self._built(used, variables, family, viewport)
            for each in built.walk():
                each.attrib.pop("id", None)
            built.set("id", name)
            self._copies += [built] * self._is_drawn(used)
        return self._copy_ids[key]

    def _is_drawn(self, node: Node) -> bool:
        if node.tag in known.ELEMENTS:
            return self._pictures or node.tag not in ("image", "feImage")
        if node.tag in known.ANIMATIONS:
            self.warn("Animation is ignored: the picture is drawn without it.", node.line)
        elif node.tag not in known.QUIET_ELEMENTS and ":" not in node.tag:
            same = [tag for tag in known.ELEMENTS if tag.lower() == node.tag.lower()]
            hint = f" Write it as <{same[0]}>." if same else ""
            self.warn(f"<{node.tag:.40}> is ignored, with all that it holds.{hint}", node.line)
        return False

    def _declare(self, node: Node, name: str, value: str, is_root: bool) -> None:
        if is_root and name in ("background", "background-color") and values.colour(value):
            self.background = values.colour(value)
        elif name in known.PROPERTIES:
            self._set(node, name, value)
        elif name in known.GEOMETRY and node.tag in SHAPES:
            node.set(name, re.sub(r"""^path\(\s*["']|["']\s*\)$""", "", value))
        elif name.startswith("animation"):
            self.warn("Animation is ignored: the picture is drawn without it.", node.line)
        elif name[0] != "-" and name not in known.QUIET_PROPERTIES and value != "normal":
            self.warn(f"The CSS property `{name:.40}` is ignored.", node.line)

    def _set(self, node: Node, name: str, value: str) -> None:
        value = value.strip()
        if name == "href":
            if value.startswith("#") or (self._pictures and EMBEDDED_PICTURE.match(value)):
                node.set(name, value)
        elif name == "filter" and "(" in value:
            node.set(name, " ".join(values.plain_filters(value, self.size)))
        elif name in known.LINKS and (linked := values.linked_id(value)) is not None:
            node.set(name, f"url(#{linked}){value.partition(')')[2]}")
        elif name in known.COLOURS:
            if rgba := values.colour(value):
                node.set(name, values.colour_text(rgba))
            elif value.lower() in _KEYWORDS:
                node.set(name, _KEYWORDS[value.lower()])
            else:
                self.warn(f"`{name}` is ignored, since {value!r:.60} is no colour.", node.line)
        elif name == "font-family":
            if value != "inherit":
                node.set(name, fonts.shipped_family(value))
        elif name in ("clip-path", "mask") and value not in ("none", "inherit"):
            self.warn(f"`{name}` is ignored unless it has the form url(#id).", node.line)
        elif name in known.ONLY_VALUES and value not in known.ONLY_VALUES[name]:
            self.warn(f"`{name}={value!r:.40}` is ignored.", node.line)
        elif (spelt := known.SPELLINGS.get(name.replace("-", "").lower(), name)) != name:
            self.warn(f"`{name:.40}` is ignored. Write it as `{spelt}`.", node.line)
        elif "calc(" in value:
            self.warn(f"`{name}` is ignored, since it uses calc().", node.line)
        elif name in known.LENGTHS:
            node.set(name, values.in_plain_units(value, self.size))
        else:
            node.set(name, value)

    def _settle_transform(self, node: Node, viewport: Viewport) -> None:
        """One matrix, which includes the origin."""
        left, top, right, bottom = 0.0, 0.0, *viewport
        if node.get("transform-box", "view-box") != "view-box":
            left, top, right, bottom = bounds_of(node, viewport)
        text = node.attrib.pop("transform")
        if (matrix := values.transform(text, (right - left, bottom - top))) is None:
            self.warn(f"The transform {text!r:.60} is not valid, and is ignored.", node.line)
            return
        across, down, *_ = [*node.get("transform-origin", "0 0").split(), "center", "center"]
        if across in ("top", "bottom") or down in ("left", "right"):
            across, down = down, across
        x = left + values.length(_ORIGINS.get(across, across), right - left)
        y = top + values.length(_ORIGINS.get(down, down), bottom - top)
        matrix = Transform().translate(x, y).transform(matrix).translate(-x, -y)
        node.set("transform", values.transform_text(matrix))

    def _add_text(self, node: Node, text: str | None, family: str) -> None:
        for subset, run in fonts.runs(text, family) if text and node.tag in known.TEXT else ():
            if subset is None:
                self.warn(f"No font has the characters {run!r:.20}.", node.line)
            self.font_subsets.add(subset or family)
            node.append(span := Node("tspan"))
            span.text, span.parent, span.line = run, node, node.line
            if subset and subset != family:
                span.set("font-family", subset)

    def _check_links(self) -> None:
        for node in self.root.walk():
            links = [values.linked_id(node.get(name)) for name in known.LINKS & node.attrib.keys()]
            if (href := node.get("href", "")).startswith("#"):
                links.append(href[1:])
                # resvg would take it for the name of a file.
                if node.tag == "image" or href[1:] not in self.ids:
                    del node.attrib["href"]
            for name in sorted(link for link in links if link and link not in self.ids):
                self.warn(f"No element has the id {name!r:.60}.", node.line)
                # resvg would hide an element whose filter is missing.
                if values.linked_id(node.get("filter")) == name:
                    del node.attrib["filter"]


def stated_size(root: Node) -> Viewport | None:
    """The width and height in pixels, unless one is missing or is a percentage."""
    width, height = (values.length(root.get(name), 0) for name in ("width", "height"))
    return (width, height) if 0 < min(width, height) <= max(width, height) < 1e9 else None


def _by_id(root: Node) -> dict[str, Node]:
    """As in a browser, the first element with an id has it."""
    return {node.attrib["id"]: node for node in reversed([*root.walk()]) if "id" in node.attrib}
