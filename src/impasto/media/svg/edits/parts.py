"""The part of a document that draws an element of the picture: a group, or a few neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from impasto.editability.elements import Mask, PictureElement
from impasto.editability.medium import MOST_PLACES
from impasto.imaging.svg.parse import Node
from impasto.media.svg.edits.labels import MARKS, Labels

_CANDIDATES = 40
_SHORTLIST = 6
_GROUPS = ("g", "svg", "switch")


@dataclass(frozen=True, eq=False)
class DocumentPart:
    nodes: tuple[Node, ...]
    footprint: Mask
    places: int = 1
    """How many of its siblings, with itself, draw the element."""

    @property
    def wholeness(self) -> float:
        return 1 if self.places <= MOST_PLACES else len(self.nodes) / self.places


def find_parts(root: Node, layers: Sequence[Labels], element: PictureElement) -> list[DocumentPart]:
    """The likeliest first. Of two that fit alike, the larger and then the outer one wins."""
    labels = np.stack(layers)

    def part_of(nodes: Sequence[Node], places: int = 1) -> DocumentPart:
        own = [(labels >= node.start) & (labels < node.end) for node in nodes]
        return DocumentPart(tuple(nodes), np.any(own, axis=(0, 1)), places)

    def ranked(parts: Sequence[DocumentPart]) -> list[DocumentPart]:
        fits = {
            part: element.fit(part.footprint) * (1 if part.wholeness == 1 else 0.6)
            for part in parts
        }
        good = 0.9 * max(fits.values(), default=0)

        def standing(part: DocumentPart) -> tuple[float, int]:
            return min(fits[part], good), sum(node.end - node.start for node in part.nodes)

        return sorted(filter(fits.__getitem__, parts), key=standing, reverse=True)

    # A window lies in a hole of its wall, and belongs to the same house.
    enclosed = ndimage.binary_fill_holes(element.core)
    everywhere, on_core, within = (
        np.sort(cells, axis=None)
        for cells in (labels, labels[:, element.core], labels[:, enclosed])
    )

    def is_on_element(node: Node) -> bool:
        # What has been made a group, or is placed by `use`, is a thing of its own.
        cells = on_core if node.tag in (*_GROUPS, "use") else within
        return _count(cells, node) > _count(everywhere, node) / 2

    drawn = [node for node in root.walk() if _is_drawing(node) and node.parent is not None]
    drawn.sort(key=lambda node: -(_count(on_core, node) ** 2) / (_count(everywhere, node) + 1))
    parts = []
    for part in ranked([part_of([node]) for node in drawn[:_CANDIDATES]])[:_SHORTLIST]:
        (node,) = part.nodes
        assert node.parent is not None
        siblings = filter(_is_drawing, node.parent.children)
        own = [each for each in siblings if each is node or is_on_element(each)]
        parts.append(DocumentPart(part.nodes, part.footprint, len(own)))
        if 1 < len(own) <= MOST_PLACES:
            parts.append(part_of(own, len(own)))
    return ranked(parts)


def _is_drawing(node: Node) -> bool:
    return node.tag in MARKS or node.tag in _GROUPS


def _count(ordered: Labels, node: Node) -> int:
    """How many of some sorted labels are those of an element, or of one inside it."""
    first, last = np.searchsorted(ordered, np.array((node.start, node.end), ordered.dtype))
    return int(last - first)
