"""A rubric: the weighted tree of criteria by which drawings of one work are judged."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from impasto.errors import InputError, suggest
from impasto.files import read_json
from impasto.imaging import Pixels
from impasto.imaging.fingerprint import FORMAT, Scan
from impasto.judge.ontology import DIMENSIONS, ONTOLOGY

MAX_CRITERIA = 500
MAX_ELEMENTS = 100
MAX_CROPS = 4

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Box = tuple[float, float, float, float]


def _check_region(region: Box) -> Box:
    left, top, right, bottom = region
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise ValueError(
            "a region is [left, top, right, bottom] in fractions from 0 to 1, with left < right "
            f"and top < bottom, not {list(region)}"
        )
    return region


def _check_fingerprint(fingerprint: str) -> str:
    if not re.fullmatch(FORMAT, fingerprint):
        raise ValueError("this is not a fingerprint as `impasto rubric` writes them")
    return fingerprint


class _Node(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Element(_Node):
    """Something depicted. A brief places nothing, so its rubric's elements have no region."""

    name: Name
    region: Annotated[Box, AfterValidator(_check_region)] | None = None
    """Left, top, right and bottom, in fractions of the picture."""


class Crop(_Node):
    """A region that the judge is also shown enlarged, in both pictures."""

    name: Name
    region: Annotated[Box, AfterValidator(_check_region)]


Placed = TypeVar("Placed", Element, Crop)


class Criterion(_Node):
    weight: float = Field(gt=0, le=100, strict=True)
    element: Name | None = None
    crop: Name | None = None
    """The crop on which it is judged."""
    text: Sentence
    """What `met` means."""
    partly: Sentence | None = None
    unmet: Sentence | None = None


class Category(_Node):
    category: str
    criteria: tuple[Criterion, ...]


class Dimension(_Node):
    dimension: str
    categories: tuple[Category, ...]


class Leaf(NamedTuple):
    """A criterion with its place in the tree. Its id is like `brushwork-3`."""

    id: str
    dimension: str
    category: str
    criterion: Criterion


class Rubric(_Node):
    format: Literal[1, 2] = 1
    """In format 2, every criterion says what each of the three verdicts means."""
    name: Name
    version: int = Field(default=1, ge=1, strict=True)
    title: Name
    work: Name | None = None
    """The museum's reference, such as `met:436532`."""
    author: Name
    labelling: Literal["model-labelled", "human-labelled"]
    fingerprint: Annotated[str, AfterValidator(_check_fingerprint)] | None = None
    brief: str | None = None
    elements: tuple[Element, ...] = Field(max_length=MAX_ELEMENTS)
    crops: tuple[Crop, ...] | None = Field(default=None, max_length=MAX_CROPS)
    tree: tuple[Dimension, ...]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.fingerprint is None) == (self.brief is None):
            raise ValueError("fingerprint: give either a picture's fingerprint or a brief")
        names = [element.name for element in self.elements]
        _check_names("elements", "name", names, names)
        for index, element in enumerate(self.elements):
            if self.fingerprint and element.region is None:
                raise ValueError(f"elements[{index}].region: a picture's element needs a region")
        _check_names("tree", "dimension", [node.dimension for node in self.tree], DIMENSIONS)
        crops = [crop.name for crop in self.crops or ()]
        _check_names("crops", "name", crops, crops)
        if crops and (self.format == 1 or self.brief):
            raise ValueError("crops: only a picture's rubric of format 2 has crops")
        for index, dimension in enumerate(self.tree):
            _check_dimension(f"tree[{index}].categories", dimension, self)
        leaves = self.leaves
        for name in DIMENSIONS:
            if not any(leaf.dimension == name for leaf in leaves):
                raise ValueError(f"tree: the dimension {name!r} has no criteria")
        if len(leaves) > MAX_CRITERIA:
            raise ValueError(f"tree: {len(leaves)} criteria are above the limit of {MAX_CRITERIA}")
        return self

    @property
    def leaves(self) -> list[Leaf]:
        return [
            Leaf(f"{node.category}-{number}", dimension.dimension, node.category, criterion)
            for dimension in self.tree
            for node in dimension.categories
            for number, criterion in enumerate(node.criteria, 1)
        ]

    @property
    def id(self) -> str:
        """Name, version and a hash of the content: an edit shows even if the version stays."""
        digest = hashlib.sha256(self.to_json().encode()).hexdigest()
        return f"{self.name}@{self.version}+{digest[:10]}"

    def fits(self, target: Pixels | None, brief: str) -> bool:
        """Whether this rubric was written for the target or, with no target, for the brief."""
        if target is None:
            return self.brief is not None and self.brief.split() == brief.split()
        return self.fingerprint is not None and Scan(target).match(self.fingerprint) is not None

    def placed_on(self, target: Pixels | None) -> Self:
        """A copy whose regions are moved to allow for this scan's trimming or border."""
        if target is None or self.fingerprint is None:
            return self
        if (match := Scan(target).match(self.fingerprint)) is None:
            return self
        elements = tuple(_reframed(element, match.frame) for element in self.elements)
        crops = self.crops and tuple(_reframed(crop, match.frame) for crop in self.crops)
        return self.model_copy(update={"elements": elements, "crops": crops})

    def elements_on(self, target: Pixels | None) -> tuple[Element, ...]:
        return self.placed_on(target).elements

    def elements_named_by(self, criterion: Criterion) -> list[Element]:
        """Its own element, and any other whose name is in its text."""
        return [
            element
            for element in self.elements
            if element.name == criterion.element
            or re.search(rf"\b{re.escape(element.name)}\b", criterion.text, re.IGNORECASE)
        ]

    def region_of(self, criterion: Criterion) -> Box | None:
        """Its crop, or else the box around every element that it names."""
        named = [crop for crop in self.crops or () if crop.name == criterion.crop]
        boxes = [part.region for part in named or self.elements_named_by(criterion) if part.region]
        if not boxes:
            return None
        left, top, right, bottom = zip(*boxes, strict=True)
        return min(left), min(top), max(right), max(bottom)

    def to_json(self) -> str:
        """JSON with one line for each element and criterion, so that edits diff well."""
        return _layout(self.model_dump(mode="json", exclude_none=True), "") + "\n"


def parse_rubric(data: Any, source: str = "The rubric") -> Rubric:
    """Validate JSON text or its parsed value. The error gives the path of the first bad node."""
    try:
        if isinstance(data, str):
            return Rubric.model_validate_json(data)
        return Rubric.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{source} is refused at {first_problem(error)}") from None


def read_rubric(path: Path) -> Rubric:
    return parse_rubric(read_json(path), f"The rubric {path}")


def first_problem(error: ValidationError) -> str:
    """Word a validation error as `path.of[2].node: what is wrong.`"""
    problem = error.errors()[0]
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"])
    if problem["type"] == "value_error":
        message = str(problem["ctx"]["error"])
    else:
        message = problem["msg"][0].lower() + problem["msg"][1:]
        path = path or "its root"
        if path.endswith(".weight") and problem["type"] != "missing":
            message = f"a weight is a number above 0 and at most 100, not {problem['input']!r:.40}"
    sentence = f"{path.lstrip('.')}: {message}" if path else message
    return sentence if sentence.endswith((".", "?")) else f"{sentence}."


def _check_names(path: str, field: str, names: list[str], allowed: Iterable[str]) -> None:
    for index, name in enumerate(names):
        where = f"{path}[{index}].{field}"
        if name not in allowed:
            raise ValueError(f"{where}: {name!r} does not belong here; {suggest(name, allowed)}")
        if name in names[:index]:
            raise ValueError(f"{where}: {name!r} appears twice")


def _check_dimension(path: str, dimension: Dimension, rubric: Rubric) -> None:
    categories = [node.category for node in dimension.categories]
    _check_names(path, "category", categories, ONTOLOGY[dimension.dimension])
    for index, node in enumerate(dimension.categories):
        for number, criterion in enumerate(node.criteria):
            where = f"{path}[{index}].criteria[{number}]"
            for kind, parts in (("element", rubric.elements), ("crop", rubric.crops or ())):
                name, names = getattr(criterion, kind), [part.name for part in parts]
                if name is not None and name not in names:
                    hint = suggest(name, names)
                    raise ValueError(f"{where}.{kind}: no {kind} is named {name!r}; {hint}")
            for verdict in ("partly", "unmet"):
                if (getattr(criterion, verdict) is None) == (rubric.format == 2):
                    raise ValueError(
                        f"{where}.{verdict}: every criterion has this in format 2, "
                        "and none in format 1"
                    )


def _reframed(element: Placed, frame: Box) -> Placed:
    """Move an element into a frame. One that the frame pushes out of the picture stays put."""
    if element.region is None:
        return element
    left, top, right, bottom = (
        round(min(max(frame[axis] + value * (frame[axis + 2] - frame[axis]), 0), 1), 3)
        for axis, value in zip((0, 1, 0, 1), element.region, strict=True)
    )
    if left >= right or top >= bottom:
        return element
    return element.model_copy(update={"region": (left, top, right, bottom)})


def _layout(value: Any, indent: str) -> str:
    inner = indent + " "
    if isinstance(value, list):
        return "[" + ",".join(f"\n{inner}{_layout(item, inner)}" for item in value) + f"\n{indent}]"
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    if "tree" in value:
        lines = (f'{inner}"{key}": {_layout(item, inner)}' for key, item in value.items())
        return "{\n" + ",\n".join(lines) + "\n}"
    if "categories" in value or "criteria" in value:
        pairs = (f'"{key}": {_layout(item, indent)}' for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if "weight" in value and value["weight"].is_integer():
        value = {**value, "weight": int(value["weight"])}
    return json.dumps(value, ensure_ascii=False)
