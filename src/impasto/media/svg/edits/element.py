"""The edits to one part of a document: remove it, move it and recolour it."""

import colorsys
import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape

import numpy as np
from fontTools.misc.transform import Transform

from impasto.editability.edit import Change, Edit
from impasto.editability.elements import on_grid
from impasto.editability.medium import ElementSource
from impasto.imaging import Pixels
from impasto.imaging.svg import values
from impasto.imaging.svg.document import Document
from impasto.imaging.svg.parse import Node
from impasto.media.svg.edits.labels import stated
from impasto.media.svg.edits.parts import DocumentPart
from impasto.media.svg.gradients import with_templates

_ATTRIBUTE = re.compile(rb"""\s([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_TAG_NAME = re.compile(rb"<([^\s/>:]+:)?[^\s/>]+")
_PAINTS = ("fill", "stroke", "color", "stop-color")


class DocumentEdits(ElementSource):
    def __init__(
        self,
        text: bytes,
        written: Mapping[int, Node],
        document: Document,
        part: DocumentPart,
        picture: Pixels,
    ) -> None:
        """`written` has the elements as they were parsed, by their offsets."""
        self._text, self._written, self._document = text, written, document
        self._nodes, self._picture = part.nodes, picture
        self.footprint, self.places, self.wholeness = part.footprint, part.places, part.wholeness
        first, others = part.nodes[0], len(part.nodes) - 1
        label = f' id="{first.get("id", ""):.40}"' * ("id" in first.attrib)
        self._name = f"<{first.tag}{label}>" + f" and {others} more" * bool(others)

    def removal(self) -> Edit:
        changes = [Change(node.start, node.end, "") for node in self._nodes]
        return Edit("remove", f"Delete {self._name}", changes)

    def moves(self, shift: int) -> Iterable[Edit]:
        written = [self._written[node.start] for node in self._nodes]
        # Under CSS, a longer list of transforms may not count, or may turn about another origin.
        if not any("transform" in self._document.css.get(node, {}) for node in written):
            step = self._step(shift)
            changes = [
                self._setting(node, "transform", f"{step} {node.get('transform', '')}".strip())
                for node in written
            ]
            yield Edit("move", f"Add {step} to {self._name}", changes)

    def translation(self, shift: int) -> Edit:
        step = self._step(shift)
        changes = self._wrapped(f'transform="{step}"')
        return Edit("move", f"Put {self._name} in a group with {step}", changes)

    def recolourings(self) -> Iterable[Edit]:
        changes = []
        for node, colours in self._new_colours().items():
            written = self._written[node.start]
            if colours.keys() & self._document.css.get(written, {}).keys():
                added = (f"{name}:{value}" for name, value in colours.items())
                style = ";".join(filter(None, [written.get("style", "").rstrip("; "), *added]))
                changes.append(self._setting(written, "style", style))
            else:
                changes += [self._setting(written, *pair) for pair in colours.items()]
        if changes:
            yield Edit("recolour", f"Change the colours of {self._name} to opposite hues", changes)

    def tinting(self) -> Edit:
        usual = np.median(on_grid(self._picture)[self.footprint], axis=0)
        turn = round(colorsys.rgb_to_hls(*usual / 255)[0] * 360 + 140) % 360  # Sepia's hue is 40°.
        tint = f'style="filter:contrast(0.4) sepia(1) saturate(4) hue-rotate({turn}deg)"'
        return Edit("recolour", f"Put {self._name} under a colour filter", self._wrapped(tint))

    def _new_colours(self) -> dict[Node, dict[str, str]]:
        """A colour from a class, a parent or a shared gradient is overridden where it is used."""
        own = self._own_nodes()
        found: dict[Node, dict[str, str]] = {}
        for node in own:
            for name in _PAINTS:
                paint = node.get(name, "")
                if node in self._nodes and name in ("fill", "stroke"):
                    paint = stated(node, name, "#000000" if name == "fill" else "none")
                colour, server = values.colour(paint), self._linked(paint)
                if server is not None and not own.keys() >= set(self._content(server)):
                    stops = [values.colour(s.get("stop-color", "")) for s in self._content(server)]
                    is_solid = all(
                        "stop-opacity" not in stop.attrib for stop in self._content(server)
                    )
                    colour = stops[len(stops) // 2] if stops and is_solid else None
                if colour and colour[3] > 0:
                    found.setdefault(node, {})[name] = values.colour_text(_opposite(colour))
        return found

    def _own_nodes(self) -> dict[Node, None]:
        """The part, with the gradients, patterns and copied elements that nothing else uses."""
        own = dict.fromkeys(each for node in self._nodes for each in node.walk())
        users: dict[Node, set[Node]] = {}
        for node in self._document.root.walk():
            for definition in self._definitions(node):
                users.setdefault(definition, set()).add(node)
        while more := [each for each in users if each not in own and users[each] <= own.keys()]:
            own |= dict.fromkeys(each for node in more for each in node.walk())
        return own

    def _definitions(self, node: Node) -> Iterator[Node]:
        links = [self._linked(node.get(name, "")) for name in ("fill", "stroke")]
        used = self._document.ids.get(node.get("href", "")[1:])
        # An element that is also drawn where it stands is a thing of its own.
        if used is not None and (node.tag != "use" or {"defs", "symbol"} & _tags_round(used)):
            links.append(used)
        return (link for link in links if link is not None)

    def _linked(self, paint: str) -> Node | None:
        return self._document.ids.get(values.linked_id(paint) or "")

    def _content(self, server: Node) -> list[Node]:
        return with_templates(server, self._document.ids)[1].children

    def _step(self, shift: int) -> str:
        """The translation, in the units of the part's parent, that is so many pixels across."""
        matrix = self._document.fit
        for node in reversed(list(self._nodes[0].lineage())[1:]):
            matrix = matrix.transform(values.transform(node.get("transform")) or Transform())
            if node.tag == "svg" and node is not self._document.root:
                width, height = (
                    values.length(node.get(name), whole, whole)
                    for name, whole in zip(
                        ("width", "height"), self._document.viewport, strict=True
                    )
                )
                box, aspect = values.view_box(node.get("viewBox")), node.get("preserveAspectRatio")
                matrix = matrix.transform(values.fitting(box, aspect, (width, height)))
        is_flat = matrix.xx * matrix.yy == matrix.xy * matrix.yx
        across, down = (shift, 0) if is_flat else matrix.inverse().transformVector((shift, 0))
        return f"translate({across + 0:.5g} {down + 0:.5g})"

    def _wrapped(self, attribute: str) -> list[Change]:
        changes = []
        for node in self._nodes:
            tag = (self._tag_name(node)[1] or b"").decode() + "g"
            changes += [
                Change(node.start, node.start + 1, f"<{tag} {attribute}><"),
                Change(node.end - 1, node.end, f"></{tag}>"),
            ]
        return changes

    def _setting(self, node: Node, name: str, value: str) -> Change:
        for found in _ATTRIBUTE.finditer(self._text, node.start, node.head_end):
            if found[1] == name.encode():
                return Change(*found.span(2), f'"{escape(value)}"')
        at = self._tag_name(node).end()
        return Change(at, at, f' {name}="{escape(value)}"')

    def _tag_name(self, node: Node) -> re.Match[bytes]:
        found = _TAG_NAME.match(self._text, node.start)
        assert found
        return found


def _tags_round(node: Node) -> set[str]:
    return {each.tag for each in node.lineage()}


def _opposite(colour: values.Rgba) -> values.Rgba:
    """The opposite hue, made vivid enough that greys, black and white change too."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(value / 255 for value in colour[:3]))
    other = colorsys.hls_to_rgb(
        (hue + 0.5) % 1, min(max(lightness, 0.35), 0.65), max(saturation, 0.6)
    )
    return 255 * other[0], 255 * other[1], 255 * other[2], colour[3]
