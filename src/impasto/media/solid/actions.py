"""The tools of the solid medium. Their docstrings are what the agent reads."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from impasto.core.action import Action
from impasto.core.common_actions import Undo
from impasto.core.values import Colour, Number, Points, from_json_text, to_number

FARTHEST = 1000
"""No part of a model may be farther than this from the origin, along any axis."""
SMALLEST = 0.01
MAX_SHAPES = 3000
MAX_TRIANGLES = 500_000
MAX_OUTLINE_POINTS = 256
MAX_PATH_POINTS = 64
MAX_COPIES = 100
CLAY = (196, 170, 140)

Vector = tuple[float, float, float]
ORIGIN: Vector = (0, 0, 0)


def _to_vector(value: Any) -> Vector:
    if isinstance(value := from_json_text(value), str):
        value = value.strip("() ").replace(",", " ").split()
    match value:
        case [x, y, z] | {"x": x, "y": y, "z": z}:
            return to_number(x), to_number(y), to_number(z)
    raise ValueError("must be three numbers, as [x, y, z]")


def _to_lengths(value: Any) -> Vector:
    try:
        lengths = (to_number(value),) * 3
    except ValueError:
        lengths = _to_vector(value)
    if not SMALLEST <= min(lengths) <= max(lengths) <= 2 * FARTHEST:
        raise ValueError(f"must hold only lengths from {SMALLEST} to {2 * FARTHEST}")
    return lengths


def _to_name(value: Any) -> str:
    name = " ".join(str(value).split()) if type(value) in (str, int) else ""
    if not (0 < len(name) <= 60 and name.isprintable()):
        raise ValueError('must be a name of 1 to 60 characters, such as "left leg"')
    return name


_TRIPLE = WithJsonSchema(
    {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3}
)
Triple = Annotated[Vector, PlainValidator(_to_vector), _TRIPLE]
Lengths = Annotated[Vector, PlainValidator(_to_lengths), _TRIPLE]
Length = Annotated[Number, Field(ge=SMALLEST, le=FARTHEST)]
Name = Annotated[str, PlainValidator(_to_name), WithJsonSchema({"type": "string"})]
Axis = Annotated[
    Literal["x", "y", "z"], BeforeValidator(lambda v: v.lower() if isinstance(v, str) else v)
]


class SolidAction(Action):
    spellings: ClassVar[Mapping[str, str]] = {
        "centre": "center",
        "colour": "color",
        "part": "name",
        "rotate": "rotation",
        "subtract": "cut",
    }


class AddShape(SolidAction):
    name: Name | None = None
    """The part that the shape belongs to. Shapes with the same name form one part."""
    color: Colour = Field(default_factory=lambda: CLAY)
    cut: bool = False
    """If true, remove the shape from everything that you added before."""
    rotation: Triple = Field(default_factory=lambda: ORIGIN)
    """Degrees about x, then y, then z, through the centre of the shape's bounding box."""


class AddBox(AddShape):
    """Add a box, or cut one out."""

    tool = "add_box"

    center: Triple
    size: Lengths
    """Its whole lengths along x, y and z."""


class AddSphere(AddShape):
    """Add a sphere or an ellipsoid, or cut one out."""

    tool = "add_sphere"

    center: Triple
    radius: Annotated[Lengths, WithJsonSchema({"anyOf": [{"type": "number"}, _TRIPLE.json_schema]})]
    """One number, or [x, y, z] for an ellipsoid."""


class AddCylinder(AddShape):
    """Add a cylinder with flat ends, or cut one out."""

    tool = "add_cylinder"

    start: Triple
    """The centre of one end."""
    end: Triple
    """The centre of the other end."""
    radius: Length


class AddCone(AddCylinder):
    """Add a cone, or cut one out. `radius` is its radius at `start`."""

    tool = "add_cone"

    end_radius: Number = Field(default=0, ge=0, le=FARTHEST)
    """Its radius at `end`. 0 makes a point."""


class AddTorus(AddShape):
    """Add a ring, or cut one out."""

    tool = "add_torus"

    center: Triple
    radius: Length
    """From the centre of the ring to the middle of its tube."""
    tube_radius: Length
    axis: Axis = "z"
    """The axis that passes through the hole."""


class AddTube(AddShape):
    """Add a solid round rod with rounded ends that passes through the points, or cut one out."""

    tool = "add_tube"

    points: Annotated[list[Triple], BeforeValidator(from_json_text)] = Field(
        min_length=2, max_length=MAX_PATH_POINTS
    )
    radius: Length
    end_radius: Length | None = None
    """If given, the radius changes evenly along the path, and is this at the last point."""
    smooth: bool = False
    """If true, it follows a smooth curve through the points. Otherwise its pieces are straight."""
    closed: bool = False
    """If true, the last point is joined to the first."""


class AddExtrusion(AddShape):
    """Add a flat outline that is given a thickness along an axis, or cut one out."""

    tool = "add_extrusion"

    outline: Points = Field(min_length=3, max_length=MAX_OUTLINE_POINTS)
    """Its corners in order: [x, y] if the axis is z, [x, z] if it is y, and [y, z] if it is x."""
    axis: Axis = "z"
    start: Number
    """Where the shape starts along the axis."""
    end: Number
    """Where it ends along the axis."""


class AddRevolution(AddShape):
    """Add a profile that is turned about an axis, as on a lathe, or cut one out."""

    tool = "add_revolution"

    profile: Points = Field(min_length=3, max_length=MAX_OUTLINE_POINTS)
    """A closed outline of [radius, height] points; the last is joined to the first.
    For a filled shape, start and end at radius 0. For a vessel, go up outside and down inside."""
    center: Triple = Field(default_factory=lambda: ORIGIN)
    """The point at radius 0 and height 0."""
    axis: Axis = "z"


class PartAction(SolidAction):
    name: Name
    """The name of the part."""


class MovePart(PartAction):
    """Turn a part and then move it."""

    tool = "move_part"

    offset: Triple = Field(default_factory=lambda: ORIGIN)
    """How far to move it along x, y and z."""
    rotation: Triple = Field(default_factory=lambda: ORIGIN)
    """Degrees about x, then y, then z."""
    pivot: Triple | None = None
    """The point to turn about. By default it is the centre of the part's bounding box."""


class CopyPart(PartAction):
    new_name: Name | None = None
    """The part that the copies belong to. By default they join the part that is copied."""
    color: Colour | None = None
    """The colour of the copies. By default they keep the part's colours."""


class MirrorPart(CopyPart):
    """Add a mirror image of a part. The part itself stays."""

    tool = "mirror_part"

    axis: Axis
    """The coordinate that is reversed: "x" copies from the left to the right."""
    at: Number = 0
    """Where the mirror crosses that axis."""


class RepeatPart(CopyPart):
    """Add copies of a part in a row, a ring or a spiral.

    Copy n is turned by n times `angle`, and then moved by n times `offset`.
    """

    tool = "repeat_part"

    count: int = Field(ge=1, le=MAX_COPIES)
    """How many copies to add. The part itself is not counted."""
    offset: Triple = Field(default_factory=lambda: ORIGIN)
    angle: Number = 0
    """Degrees about a line that passes through `pivot` along `axis`."""
    axis: Axis = "z"
    pivot: Triple = Field(default_factory=lambda: ORIGIN)
    """By default it is the origin."""


class RemovePart(PartAction):
    """Remove a part. Whatever its cuts removed comes back."""

    tool = "remove_part"


class UndoChange(Undo):
    """Take back the last call that changed the model. This uses one action."""

    noun = "change"


class Look(SolidAction):
    """Look at the target or your model from any angle. This is free.

    A view straight along an axis has rulers, from which you can read coordinates. At zoom 1 it is
    125 units across, and any other view is 180.
    """

    tool = "look"
    cost = 0

    picture: Literal["both", "target", "canvas"] = "both"
    """"canvas" is your model. "both" gives the target and then your model."""
    azimuth: Number = 35
    """Degrees round the z axis: 0 is from the front (-y), 90 from +x, and 180 from the back."""
    elevation: Number = Field(default=25, ge=-90, le=90)
    """Degrees above level: 90 is from the top, and -90 from below."""
    zoom: Number = Field(default=1, ge=0.25, le=16)
    center: Triple = Field(default_factory=lambda: ORIGIN)
    """The point in the middle of the picture. By default it is the origin."""
    axes: bool = True
    """If false, the picture has a white background and no grid or labels."""


class LookAtModel(Look):
    """Look at your model from any angle. This is free.

    A view straight along an axis has rulers, from which you can read coordinates. At zoom 1 it is
    125 units across, and any other view is 180.
    """

    picture: SkipJsonSchema[Literal["canvas"]] = "canvas"


SHAPES = (AddBox, AddSphere, AddCylinder, AddCone, AddTorus, AddTube, AddExtrusion, AddRevolution)
EDITS = (MovePart, MirrorPart, RepeatPart, RemovePart)
