"""Several strokes in one call."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field, PlainValidator, WithJsonSchema

from impasto.core.action import Action, RefusalError, as_tool
from impasto.core.values import Colour, Number, from_json_text
from impasto.errors import suggest
from impasto.media.ink.strokes import STROKES, Stroke

MAX_STROKES = 200

_TYPES = {tool.removeprefix("draw_"): stroke for tool, stroke in STROKES.items()}


def _read_strokes(given: Any) -> list[Stroke]:
    entries = from_json_text(given)
    if not isinstance(entries, list) or not 1 <= len(entries) <= MAX_STROKES:
        raise RefusalError(f"`strokes` must be a list of 1 to {MAX_STROKES} strokes.")
    strokes = []
    for index, entry in enumerate(entries):
        try:
            strokes.append(_read_stroke(entry))
        except RefusalError as refusal:
            raise refusal_at(index, refusal) from None
    return strokes


def _read_stroke(entry: Any) -> Stroke:
    match entry:
        case {"tool": name, "args": args} if len(entry) == 2:
            pass
        case {"type": name, **rest} | {"tool": name, **rest}:
            args = rest
        case _:
            raise RefusalError(f"It must be an object whose `type` is one of {', '.join(_TYPES)}.")
    kind = str(name)[:40].strip().lower().removeprefix("draw_")
    if kind not in _TYPES:
        raise RefusalError(f"There is no type {kind!r}; {suggest(kind, _TYPES)}")
    return _TYPES[kind].parse(args)


def refusal_at(index: int, refusal: RefusalError) -> RefusalError:
    return RefusalError(f"In strokes[{index}], counting from 0: {refusal}")


def _schema() -> dict[str, Any]:
    """One flat object with every type's arguments, since not all providers accept a union."""
    arguments = {
        name: {key: value for key, value in field.items() if key not in ("description", "default")}
        for stroke in STROKES.values()
        for name, field in as_tool(stroke).parameters["properties"].items()
    }
    properties = {"type": {"type": "string", "enum": list(_TYPES)}, **arguments}
    stroke = {"type": "object", "properties": properties, "required": ["type"]}
    return {"type": "array", "items": stroke, "minItems": 1}


class DrawStrokes(Action):
    """Draw up to 200 strokes in one call, in order.

    Each stroke uses one action, just as if you had called its own tool.
    If any stroke is refused, none is drawn.
    `undo` afterwards removes only one stroke at a time, starting from the end of the list.
    """

    tool = "draw_strokes"
    spellings: ClassVar[Mapping[str, str]] = {"colour": "color"}

    strokes: Annotated[list[Stroke], PlainValidator(_read_strokes), WithJsonSchema(_schema())]
    """Each stroke has a `type`, and the arguments of the tool with that name. For example:
    [{"type": "line", "x1": 0, "y1": 0, "x2": 50, "y2": 20},
    {"type": "circle", "cx": 80, "cy": 60, "radius": 30, "color": "red"}]"""
    color: Colour | None = None
    """The colour of the strokes that do not give their own."""
    width: Number | None = Field(default=None, gt=0)
    """The width of the strokes that do not give their own."""

    def spends(self) -> int:
        return len(self.strokes)

    def styled(self) -> list[Stroke]:
        """The strokes, with the call's colour and width where they have none."""
        return [
            each.model_copy(
                update={"color": each.color or self.color, "width": each.width or self.width}
            )
            for each in self.strokes
        ]
