"""Edits that give an element another colour."""

import colorsys
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import ImageColor
from tree_sitter import Node

from impasto.editability.edit import Change, Edit, changed
from impasto.media.code.edits.changes import replace_node
from impasto.media.code.edits.element import Floats, ProgramElement
from impasto.media.code.edits.literals import NumberLiteral, number_lists
from impasto.media.code.edits.parts import PATH_METHODS
from impasto.media.code.edits.program import children, field, method_of
from impasto.media.code.edits.rows import TextLine
from impasto.media.code.syntax import text_of, walk

MOST_COLOURS = 12
_NEAR = 70
"""How far in RGB a stated colour may be from one that shows, after jitter and shading."""
_GEOMETRY = (
    *PATH_METHODS,
    *("fillRect", "strokeRect", "clearRect", "translate", "drawImage"),
    *("createLinearGradient", "createRadialGradient"),
)
_NUMBER = r"(\d+(?:\.\d+)?)"
_HEX = re.compile(rb"#([\da-f]{6}|[\da-f]{3}(?=[\da-f]?\b))", re.I)
_RGB = re.compile(rf"(?:rgba?\(\s*|^){_NUMBER}[, ]+{_NUMBER}[, ]+{_NUMBER}".encode())
_HSL = re.compile(rf"hsla?\(\s*{_NUMBER}(?:(?:deg)?[, ]+{_NUMBER}%[, ]+{_NUMBER}%)?".encode())

Rgb = Sequence[float]


@dataclass(frozen=True)
class _StatedColour:
    """A colour that the source may be stating, and the changes that make it another."""

    colour: Rgb
    changes: tuple[Change, ...]
    doubt: float = 0
    """Bare numbers may be anything, so they have to match more closely."""


def recolourings(painted: ProgramElement) -> Iterator[Edit]:
    """Changes to the stated colours that are nearest to those that show, the likeliest first."""
    usual = np.median(painted.colours, axis=0).tolist()
    tried: set[_StatedColour] = set()
    for stated in _stated(painted, usual):
        distances = {paint: at for paint, at in stated.items() if paint not in tried}
        while distances and (chosen := _explaining(painted.colours, distances)):
            tried.update(chosen)
            changes = {change.start: change for paint in chosen for change in paint.changes}
            old = _hex([round(value) for value in chosen[0].colour])
            others = f", and {len(chosen) - 1} more of its colours" * (len(chosen) > 1)
            yield Edit("recolour", f"Change {old} to the opposite hue{others}", [*changes.values()])
            distances = {paint: at for paint, at in distances.items() if paint not in tried}


def tinting(painted: ProgramElement) -> Edit:
    """For a part that computes its colours, or states many, this does what changing all would."""
    hue, _, _ = colorsys.rgb_to_hls(*np.median(painted.colours, axis=0) / 255)
    turn = round(hue * 360 + 140) % 360  # Sepia's own hue is 40°.
    tint = f"filter = 'contrast(0.4) sepia(1) saturate(4) hue-rotate({turn}deg)'"
    return Edit(
        "recolour", "Paint it under a colour filter", painted.between(["save()", tint], "restore()")
    )


def _stated(painted: ProgramElement, usual: Rgb) -> Iterator[dict[_StatedColour, int]]:
    """Colours and their distances: first those that the part names, then those that ran with it."""
    if painted.part.row and isinstance(line := painted.part.row.entry, TextLine):
        yield dict.fromkeys(_in_text(line.text.encode(), line.start, usual), 0)
        return
    hues = "hsl" in painted.program.source
    # The marks on a guessed row's element may belong to anything, so they lead nowhere.
    functions = [] if painted.part.is_guess else painted.functions
    for roots, steps in (painted.own_source, 3), (functions, 2):
        distances = dict.fromkeys(_overrides(painted, usual), 0)
        for node, distance in painted.declarations.of(roots, steps).items():
            for paint in [*_in_strings(node, usual), *_in_numbers(node, usual, hues)]:
                distances[paint] = min(distance, distances.get(paint, distance))
        yield distances


def _overrides(painted: ProgramElement, usual: Rgb) -> Iterator[_StatedColour]:
    """A colour in place of a name that the part uses. Other users of that name keep theirs."""
    for root in painted.declarations.of(painted.own_source, 0):
        for use in (node for node in walk(root) if node.type == "identifier"):
            declaration = painted.declarations.declaration_of(use)
            value = field(declaration, "value") or declaration
            if not value or root.start_byte <= value.start_byte < root.end_byte:
                continue
            while use.parent and field(use.parent, "object") == use:
                use = use.parent
            is_triple = [each.type for each in children(value)] == ["number"] * 3
            if value.type == "string" or (value.type == "array" and is_triple):
                for paint in [*_in_strings(value, usual), *_in_numbers(value, usual, False)]:
                    at = value.start_byte
                    inside = [
                        Change(start - at, end - at, new) for start, end, new in paint.changes
                    ]
                    override = replace_node(use, changed(text_of(value), inside))
                    yield _StatedColour(paint.colour, (override,), paint.doubt)


def _explaining(shown: Floats, distances: dict[_StatedColour, int]) -> list[_StatedColour]:
    """Each colour that shows votes for the paint nearest to it, in colour and in the source."""
    paints = list(distances)
    costs = np.linalg.norm(shown[:, None] - [paint.colour for paint in paints], axis=2)
    costs += [paint.doubt + 8 * distances[paint] for paint in paints]
    best = costs.min(axis=1, keepdims=True)
    voted = (costs <= best + 4) & (best < _NEAR)
    votes = voted.sum(axis=0)
    if (best < _NEAR).mean() < 0.4:
        return []
    ranked = np.argsort(-votes, kind="stable")[:MOST_COLOURS]
    kept = [index for index in ranked if votes[index] > 0.03 * len(shown)]
    # A colour further away in the source is likelier to be shared, so it is left if it can be.
    for distance in sorted({distances[paints[index]] for index in kept}):
        near = [index for index in kept if distances[paints[index]] <= distance]
        if voted[:, near].any(axis=1).mean() > 0.6:
            kept = near
            break
    chosen = [paints[index] for index in kept]
    return [*chosen[:1], *(paint for paint in chosen[1:] if paint.doubt < 10)]


def _in_strings(root: Node, usual: Rgb) -> Iterator[_StatedColour]:
    for node in walk(root):
        if node.type != "string_fragment" or not node.text:
            continue
        if (name := text_of(node).lower()) in ImageColor.colormap:
            named = ImageColor.getrgb(name)
            yield _StatedColour(named, (replace_node(node, _hex(_opposite(named))),))
        yield from _in_text(node.text, node.start_byte, usual)


def _in_text(text: bytes, start: int, usual: Rgb) -> Iterator[_StatedColour]:
    for found in _HEX.finditer(text):
        colour = ImageColor.getrgb(found[0].decode())
        digits = _hex(_opposite(colour))[1:]
        yield _StatedColour(
            colour, _groups(start, found, [digits[::2] if len(found[1]) == 3 else digits])
        )
    for found in _RGB.finditer(text):
        rgb = tuple(min(float(value), 255) for value in found.groups())
        yield _StatedColour(rgb, _groups(start, found, _opposite(rgb)))
    for found in _HSL.finditer(text):
        stated = [float(value) for value in found.groups() if value]
        hsl = _from_hsl(stated, usual)
        yield _StatedColour(hsl, _groups(start, found, _to_hsl(_opposite(hsl))[: len(stated)]))


def _in_numbers(root: Node, usual: Rgb, hues: bool) -> Iterator[_StatedColour]:
    for holder, numbers in number_lists(root):
        if holder.type == "arguments" and holder.parent and method_of(holder.parent) in _GEOMETRY:
            continue
        for index, first in enumerate(numbers):
            if first is None or first.value < 0:
                continue
            trio = [each for each in numbers[index : index + 3] if each and each.value >= 0]
            values = tuple(each.value for each in trio)
            if len(trio) == 3 and max(values) <= 255:
                yield _StatedColour(
                    values, _each(trio, _opposite(values)), 5 if len(numbers) == 3 else 20
                )
            if hues and first.value <= 360:
                hsl = _from_hsl(values[:1], usual)
                yield _StatedColour(hsl, _each([first], [(first.value + 180) % 360]), 40)
            if hues and len(trio) == 3 and values[0] <= 360 and max(values[1:]) <= 100:
                hsl = _from_hsl(values, usual)
                yield _StatedColour(hsl, _each(trio, _to_hsl(_opposite(hsl))), 20)
            if 0xFFF < first.value <= 0xFFFFFF:
                packed = tuple(int(first.value).to_bytes(3))
                yield _StatedColour(
                    packed, (replace_node(first.node, f"0x{_hex(_opposite(packed))[1:]}"),), 20
                )


def _groups(start: int, found: re.Match[bytes], values: Sequence[object]) -> tuple[Change, ...]:
    return tuple(
        Change(start + found.start(group), start + found.end(group), str(value))
        for group, value in enumerate(values, 1)
    )


def _each(numbers: Sequence[NumberLiteral], values: Sequence[float]) -> tuple[Change, ...]:
    return tuple(number.becoming(value) for number, value in zip(numbers, values, strict=True))


def _opposite(colour: Rgb) -> list[int]:
    """The opposite hue, made vivid enough that greys, black and white change too."""
    hue, saturation, lightness = _to_hsl(colour)
    other = _from_hsl([hue + 180, max(saturation, 60), min(max(lightness, 35), 65)], colour)
    return [round(value) for value in other]


def _to_hsl(colour: Rgb) -> list[int]:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(value / 255 for value in colour[:3]))
    return [round(hue * 360), round(saturation * 100), round(lightness * 100)]


def _from_hsl(stated: Sequence[float], usual: Rgb) -> tuple[float, ...]:
    """What is not stated is taken from the usual colour."""
    filled = [*stated, *_to_hsl(usual)[len(stated) :]]
    hue, saturation, lightness = filled
    rgb = colorsys.hls_to_rgb(hue / 360 % 1, min(lightness / 100, 1), min(saturation / 100, 1))
    return tuple(value * 255 for value in rgb)


def _hex(colour: Sequence[int]) -> str:
    return f"#{bytes(colour).hex()}"
