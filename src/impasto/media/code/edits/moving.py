"""Edits that move an element sideways, towards the middle of the picture."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from tree_sitter import Node

from impasto.editability.edit import Change, Edit
from impasto.media.code.edits.changes import replace_node
from impasto.media.code.edits.element import ProgramElement
from impasto.media.code.edits.literals import NumberLiteral, leading_number, number_lists
from impasto.media.code.edits.program import children, method_of
from impasto.media.code.edits.rows import TextLine
from impasto.media.code.syntax import text_of, walk

MOST_POINTS = 40
_NOT_PLACING = (
    *("scale", "setTransform", "transform", "addColorStop", "setLineDash"),
    *("moveTo", "lineTo", "quadraticCurveTo", "bezierCurveTo", "arcTo"),
)
_PATH = re.compile(r"\s*M[-\d\s.,]+[-\d\s.,MLHVCSQTAZmlhvcsqtaz]+")
_PATH_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")
_NUMBER_IN_TEXT = re.compile(r"(?<![\w#.])-?\d+(?:\.\d+)?\b")


def moves(painted: ProgramElement, shift: int) -> list[Edit]:
    """Changes to the coordinates that the source states, the likeliest first."""
    place = _ElementPosition(painted, shift)
    if painted.part.row and isinstance(line := painted.part.row.entry, TextLine):
        return _line_moves(line, place)
    reached = painted.declarations.of(painted.own_source, 2)
    own = [leading_number(step) for step in painted.own_source]
    lists = [
        (0, own),
        *(
            (at, each)
            for node, at in reached.items()
            for holder, each in number_lists(node)
            if _may_place(holder)
        ),
    ]
    ranked = []
    for distance, numbers in lists:
        pairs = [(x, y) for x, y in pairwise(numbers) if x and y]
        for order, (x, y) in enumerate(pairs):
            miss, scale = place.fit(x.value, y.value)
            # A number that is not the part's own, nor where the element is, places something else.
            if distance == 0 or miss < 0.5:
                change = x.becoming(x.value + place.shift / scale)
                edit = Edit("move", f"Change {text_of(x.node)} to {change.text}", [change])
                ranked.append((0.01 + miss + 0.15 * min(order, 4) + 0.2 * distance, edit))
    if changes := _shifted_outlines([n for root in painted.own_source for n in walk(root)], place):
        if len(changes) > 2:  # To move one corner is to reshape.
            corners = {change.start for change in changes}
            ranked = [pair for pair in ranked if pair[1].changes[0].start not in corners]
        edit = Edit("move", f"Add {place.units():g} to each x of its outline", changes)
        ranked.append((0 if len(changes) > 2 else 0.1, edit))
    ranked.sort(key=lambda pair: pair[0])
    edits = list({tuple(edit.changes): edit for _, edit in ranked}.values())
    if painted.part.row:
        return edits
    # A translation does all that a second guess among the part's own numbers could do.
    first, last = painted.own_source[0].start_byte, painted.part.nodes[-1].end_byte
    return edits[:1] + [edit for edit in edits[1:] if not first <= edit.changes[0].start < last]


def translation(painted: ProgramElement, shift: int) -> Edit:
    """For a part that states many coordinates, this does what changing them all would do."""
    amount = float(f"{shift / painted.scale[0]:.2g}")
    there, back = f"translate({amount:g}, 0)", f"translate({-amount:g}, 0)"
    return Edit("move", f"Paint it under {there}", painted.between([there], back))


class _ElementPosition:
    def __init__(self, painted: ProgramElement, shift: int) -> None:
        height, width, _ = painted.program.pixels.shape
        self._size = width, height
        self.shift = shift
        self._box = painted.box
        self._scale = painted.scale

    def units(self) -> float:
        return float(f"{self.shift / self._scale[0]:.2g}")

    def miss(self, x: float, y: float, scale: Sequence[float] | None = None) -> float:
        """How far outside the part's marks a point lies, in their own half-widths."""
        left, top, right, bottom = self._box
        across, down = scale or self._scale
        beyond = np.array([x * across - (left + right) / 2, y * down - (top + bottom) / 2])
        halves = np.array([right - left, bottom - top]) / 2 + 0.01 * self._size[0]
        return max(float(np.abs(beyond / halves).max()) - 1, 0)

    def fit(self, x: float, y: float) -> tuple[float, float]:
        """How badly two numbers fit as its position, and the scale at which they fit best."""
        left, top, right, bottom = self._box
        width, height = self._size
        sheet = math.hypot(left + right, top + bottom) / 2 / (math.hypot(x, y) or 1)
        scales = [(0, self._scale), (0.3, (width / 100, height / 100))]
        scales += [(0, self._size)] * (0 < max(x, y) <= 1)
        scales += [(0.5, (sheet, sheet))] * (0.1 < sheet < 4)
        miss, scale = min((cost + self.miss(x, y, scale), scale[0]) for cost, scale in scales)
        return (miss, scale) if miss < 2 else (2, self._scale[0])


def _may_place(holder: Node) -> bool:
    """The arguments of `scale` are no position, and those of `lineTo` are only one corner."""
    return holder.parent is None or method_of(holder.parent) not in _NOT_PLACING


def _line_moves(line: TextLine, place: _ElementPosition) -> list[Edit]:
    """A line of text holds a path, or else numbers of which two may be its position."""
    if path := _PATH.search(line.text):
        moved = line.text.replace(path[0], _shifted_path(path[0], place.units()))
        return [
            Edit("move", f"Add {place.units():g} to each x of its outline", [line.becoming(moved)])
        ]
    ranked = []
    for x, y in pairwise(_NUMBER_IN_TEXT.finditer(line.text)):
        miss, scale = place.fit(float(x[0]), float(y[0]))
        new = f"{float(x[0]) + place.shift / scale:.4g}"
        change = line.becoming(line.text[: x.start()] + new + line.text[x.end() :])
        ranked.append((miss, Edit("move", f"Change {x[0]} to {new}", [change])))
    return [edit for _, edit in sorted(ranked, key=lambda pair: pair[0])]


def _shifted_outlines(nodes: Sequence[Node], place: _ElementPosition) -> list[Change]:
    """Lists of points, and path strings, that lie where the element is."""
    amount = place.units()
    changes, points = [], 0
    for node in nodes:
        if node.type == "string_fragment" and _PATH.fullmatch(text_of(node)):
            changes.append(replace_node(node, _shifted_path(text_of(node), amount)))
        elif node.type == "array":
            outline = _outline_in(node, place)
            changes += [x.becoming(x.value + amount) for x in outline]
            points += len(outline)
    return list(dict.fromkeys(changes)) if points <= MOST_POINTS else []


def _outline_in(array: Node, place: _ElementPosition) -> list[NumberLiteral]:
    """Each x of a list that is mostly points. A width or a colour may come before or after them."""
    members = children(array)
    if all(each.type in ("array", "object") and len(children(each)) == 2 for each in members):
        members = [value for each in members for value in children(each)]
    numbers = list(map(leading_number, members))
    longest: list[NumberLiteral] = []
    for first in range(min(len(numbers), 4)):
        run = []
        for x, y in zip(numbers[first::2], numbers[first + 1 :: 2], strict=False):
            if not (x and y and place.miss(x.value, y.value) < 0.3):
                break
            run.append(x)
        longest = max(longest, run, key=len)
    is_outline = len(longest) > 1 and len(numbers) - 2 * len(longest) <= min(len(longest) - 2, 4)
    return longest if is_outline else []


def _shifted_path(path: str, amount: float) -> str:
    def shifted(segment: re.Match[str]) -> str:
        command, values = segment[1], list(map(float, _PATH_NUMBER.findall(segment[2])))
        first, step = {"H": (0, 1), "A": (5, 7)}.get(command, (0, 2))
        values[first::step] = [value + amount for value in values[first::step]]
        return command + " ".join(f"{value:g}" for value in values)

    return re.sub(r"([MLHCSQTA])([-\d\s.,]+)", shifted, path)
