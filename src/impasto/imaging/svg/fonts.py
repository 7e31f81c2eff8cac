"""Text in the shipped fonts only, so that it is the same on every machine.

The fonts come as WOFF2 files, one for each alphabet. resvg reads only TrueType, and cannot choose
among such files, so each is converted, gets a name of its own, and is named on its run of text.
"""

import io
import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any, NamedTuple

from impasto.errors import EngineError

DEFAULT_FAMILY = "tinos"
_ASSETS = files("impasto") / "media/code/engine/assets"
_FAMILIES = {
    "cousine": re.compile("mono|courier|cousine|consolas|menlo"),
    "arimo": re.compile("sans|arial|arimo|helvetica|verdana|system-ui"),
    "tinos": re.compile("serif|times|tinos|georgia"),
}
"""Cousine, Arimo and Tinos have the widths of Courier, Arial and Times."""


class Subset(NamedTuple):
    name: str
    """The family name that resvg is given. The first subset of a family has the family's own."""
    family: str
    spans: tuple[range, ...]
    styles: dict[str, slice]
    """Where the file of each style lies in fonts.bin."""


def shipped_family(names: str) -> str:
    """The nearest shipped family to the first name that is known."""
    for name in names.lower().split(","):
        for family, pattern in _FAMILIES.items():
            if pattern.search(name):
                return family
    return DEFAULT_FAMILY


def runs(text: str, family: str) -> Iterator[tuple[str | None, str]]:
    """Each stretch of text with the subset that holds it, or None if no font has it."""
    for name, characters in groupby(text, lambda character: _subset_for(character, family)):
        yield name, "".join(characters)


def font_files(name: str, styles: set[str]) -> Iterator[bytes]:
    return (_truetype(name, style) for style in _subsets()[name].styles if style in styles)


@cache
def _subset_for(character: str, family: str) -> str | None:
    code = ord(character)
    if code < 128 or character.isspace():
        return family
    for name, subset in _subsets().items():
        is_usable = subset.family == family or subset.family not in _FAMILIES
        if is_usable and any(code in span for span in subset.spans) and code in _codes(name):
            return name
    return None


@cache
def _subsets() -> dict[str, Subset]:
    found: dict[tuple[str, str], Subset] = {}
    for face in json.loads(_asset("fonts.json")):
        family, key = face["family"], (face["family"], face["ranges"])
        if key not in found:
            is_first = all(family != other for other, _ in found)
            ends = [span.strip()[2:].split("-") for span in face["ranges"].split(",")]
            spans = tuple(range(int(each[0], 16), int(each[-1], 16) + 1) for each in ends)
            found[key] = Subset(family if is_first else f"{family}-{len(found)}", family, spans, {})
        found[key].styles[face["style"]] = slice(face["start"], face["end"])
    return {subset.name: subset for subset in found.values()}


@cache
def _codes(name: str) -> frozenset[int]:
    return frozenset(_font(name, "400-normal").getBestCmap())


@cache
def _truetype(name: str, style: str) -> bytes:
    font, file = _font(name, style), io.BytesIO()
    for record in font["name"].names:
        if record.nameID in (1, 16):
            record.string = name
    font.flavor = None
    font.save(file)
    return file.getvalue()


def _font(name: str, style: str) -> Any:
    from fontTools.ttLib import TTFont

    data = _asset("fonts.bin")[_subsets()[name].styles[style]]
    return TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)


@cache
def _asset(name: str) -> bytes:
    try:
        return (_ASSETS / name).read_bytes()
    except OSError:
        raise EngineError("The fonts are missing; install Impasto again.") from None
