"""Numbers, lengths, colours and transforms, as SVG and CSS write them."""

import math
import re
from functools import lru_cache
from typing import Any

import numpy as np
import tinycss2
from fontTools.misc.transform import Transform
from tinycss2.color4 import Color, parse_color

Rgba = tuple[float, float, float, float]
"""Red, green and blue from 0 to 255, and alpha from 0 to 1."""
Bounds = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Viewport = tuple[float, float]
"""The width and height that percentages refer to."""

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_DIMENSION = re.compile(rf"\s*({NUMBER})([a-zA-Z%]*)")
_WITH_UNIT = re.compile(rf"((?>{NUMBER}))([a-zA-Z]+)")
_CALL = re.compile(r"[\s,]*(\w+)\s*\(([^()]*)\)[\s,]*")
_URL = re.compile(r"""url\(\s*["']?\s*#([^"')]*)""", re.IGNORECASE)
_PIXELS = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 4 / 3, "pc": 16}
_PIXELS |= {"em": 16, "rem": 16, "ex": 8, "q": 96 / 101.6}
_RADIANS = {"": math.pi / 180, "deg": math.pi / 180, "rad": 1, "turn": math.tau}
_RADIANS |= {"grad": math.pi / 200}
_LINEAR_FROM_XYZ = {
    "xyz-d65": [[3.2410, -1.5374, -0.4986], [-0.9692, 1.8760, 0.0416], [0.0556, -0.2040, 1.0570]],
    "xyz-d50": [[3.1341, -1.6174, -0.4907], [-0.9788, 1.9163, 0.0334], [0.0720, -0.2290, 1.4054]],
}


def numbers(text: str | None) -> list[float]:
    return [float(number) for number in re.findall(NUMBER, text or "")]


def length(text: str | None, whole: float = 1, default: float = 0) -> float:
    """In user units. A percentage is of `whole`."""
    found = _DIMENSION.match(text or "")
    return _in_pixels(found[1], found[2], whole) if found else default


def lengths(text: str | None, whole: float = 1) -> list[float]:
    return [_in_pixels(number, unit, whole) for number, unit in _DIMENSION.findall(text or "")]


def _in_pixels(number: str, unit: str, whole: float) -> float:
    is_share = unit in ("%", "vw", "vh")
    return float(number) * (whole / 100 if is_share else _PIXELS.get(unit.lower(), 1))


def in_plain_units(text: str, page: Viewport) -> str:
    """The same lengths, in units that resvg knows."""
    sides = {"vw": page[0], "vh": page[1], "vmin": min(page), "vmax": max(page)}

    def plain(found: re.Match[str]) -> str:
        number, unit = found[1], found[2].lower()
        if unit in ("rem", "q", *sides):
            return (
                f"{float(number) * (sides[unit] / 100 if unit in sides else _PIXELS[unit]):.9g}px"
            )
        return number + unit

    return _WITH_UNIT.sub(plain, text)


def plain_filters(text: str, page: Viewport) -> list[str]:
    """Each function of a `filter`, with its address, lengths and colour as resvg reads them."""

    def argument(token: Any) -> str:
        rgba = colour(token.serialize())
        return colour_text(rgba) if rgba else in_plain_units(token.serialize(), page)

    functions = []
    for token in tinycss2.parse_component_value_list(text, True):
        if (linked := linked_id(token.serialize())) is not None:
            functions.append(f"url(#{linked})")
        elif token.type == "function":
            functions.append(f"{token.lower_name}({''.join(map(argument, token.arguments))})")
    return functions


def linked_id(text: str | None) -> str | None:
    """The id in `url(#id)`."""
    found = _URL.match(text or "")
    return found[1].strip() if found else None


@lru_cache(maxsize=4096)
def colour(text: str) -> Rgba | None:
    """None for anything else, which includes `none` and `currentColor`."""
    parsed = parse_color(text)
    if not isinstance(parsed, Color):
        return None
    if parsed.space in ("srgb", "hsl", "hwb"):
        channels = parsed.to("srgb").coordinates
    elif parsed.space in ("lab", "lch", "oklab", "oklch"):
        space = "xyz-d65" if parsed.space.startswith("ok") else "xyz-d50"
        linear = np.dot(_LINEAR_FROM_XYZ[space], parsed.to(space).coordinates).clip(0, 1)
        channels = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    else:
        return None
    red, green, blue = (round(255 * min(1, max(0, float(value)))) for value in channels)
    return red, green, blue, parsed.alpha


def colour_text(rgba: Rgba) -> str:
    *channels, alpha = rgba
    return "#" + bytes(map(round, channels + [255 * alpha] * (alpha < 1))).hex()


def transform(text: str | None, box: Viewport = (1, 1)) -> Transform | None:
    """An attribute's or a CSS property's list of transforms, or None if it is not valid."""
    matrix = Transform()
    if text is None or text.strip() in ("", "none"):
        return matrix
    if _CALL.sub("", text):
        return None
    for name, arguments in _CALL.findall(text):
        try:
            matrix = matrix.transform(_step(name.lower(), _DIMENSION.findall(arguments), box))
        except (KeyError, ValueError):
            return None
    return matrix


def _step(name: str, arguments: list[tuple[str, str]], box: Viewport) -> Transform:
    def angle(index: int) -> float:
        return float(arguments[index][0]) * _RADIANS[arguments[index][1].lower()]

    values = [_in_pixels(*argument, 1) for argument in arguments]
    moves = [_in_pixels(*argument, side) for argument, side in zip(arguments, box, strict=False)]
    match name, len(values):
        case "matrix", 6:
            return Transform(*values)
        case ("translate", 1 | 2) | ("translatex", 1) | ("translate3d", 3):
            return Transform().translate(*moves)
        case "translatey", 1:
            return Transform().translate(0, _in_pixels(*arguments[0], box[1]))
        case "scale", 1 | 2:
            return Transform().scale(*values)
        case "scalex", 1:
            return Transform().scale(values[0], 1)
        case "scaley", 1:
            return Transform().scale(1, values[0])
        case "rotate" | "rotatez", 1:
            return Transform().rotate(angle(0))
        case "rotate", 3:
            _, x, y = values
            return Transform().translate(x, y).rotate(angle(0)).translate(-x, -y)
        case "skewx" | "skew", 1:
            return Transform().skew(angle(0), 0)
        case "skewy", 1:
            return Transform().skew(0, angle(0))
        case "skew", 2:
            return Transform().skew(angle(0), angle(1))
    raise ValueError(name)


def transform_text(matrix: Transform) -> str:
    return f"matrix({' '.join(f'{value:.9g}' for value in matrix)})"


def view_box(text: str | None) -> list[float] | None:
    box = numbers(text)
    return box if len(box) == 4 and all(0 < side < math.inf for side in box[2:]) else None


def fitting(box: list[float] | None, aspect: str | None, viewport: Viewport) -> Transform:
    """From a `viewBox` to its viewport, as `preserveAspectRatio` says."""
    if box is None:
        return Transform()
    left, top, width, height = box
    across, down, aspect = viewport[0] / width, viewport[1] / height, aspect or ""
    if "none" not in aspect:
        across = down = (max if "slice" in aspect else min)(across, down)
    x, y = (0 if f"{axis}Min" in aspect else 1 if f"{axis}Max" in aspect else 0.5 for axis in "xY")
    spare = Transform().translate(
        x * (viewport[0] - width * across), y * (viewport[1] - height * down)
    )
    return spare.scale(across, down).translate(-left, -top)
