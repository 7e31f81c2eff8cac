"""A rubric as a model writes it. A flat list is easier to get right than a tree."""

from typing import Any

from pydantic import BaseModel

from impasto.errors import suggest
from impasto.judge.ontology import CATEGORIES, ONTOLOGY
from impasto.judge.rubric import Rubric
from impasto.judge.verdicts import json_objects, object_schema


class _DraftCriterion(BaseModel):
    category: str
    element: str | None = None
    crop: str | None = None
    met: str
    partly: str
    unmet: str
    weight: float


class _DraftRegion(BaseModel):
    name: str
    region: Any = None


class _RubricDraft(BaseModel):
    elements: list[_DraftRegion]
    crops: list[_DraftRegion] = []
    criteria: list[_DraftCriterion]


def draft_schema(has_target: bool) -> dict[str, Any]:
    text, number = {"type": "string"}, {"type": "number"}
    # Anthropic's SDK refuses a schema with a field that may be null.
    name = text | {"description": "A name from the list, or an empty string for none."}
    region = {"region": {"type": "array", "items": number}} if has_target else {}
    regions = {"type": "array", "items": object_schema(name=text, **region)}
    criterion = object_schema(
        category=text | {"enum": list(CATEGORIES)},
        element=name,
        **({"crop": name} if has_target else {}),
        met=text,
        partly=text,
        unmet=text,
        weight=number,
    )
    return object_schema(
        elements=regions,
        **({"crops": regions} if has_target else {}),
        criteria={"type": "array", "items": criterion},
    )


def rubric_from(reply: str, heading: dict[str, Any]) -> Rubric:
    """`heading` has the fields that the model does not write. Raises `ValueError`."""
    found = next(json_objects(reply, having="criteria"), None)
    if found is None:
        raise ValueError("The reply is not one whole JSON object with elements and criteria.")
    draft, has_target = _RubricDraft.model_validate(found), "brief" not in heading
    names = {element.name for element in draft.elements}
    sorted_in: dict[str, list[Any]] = {name: [] for name in CATEGORIES}
    for index, criterion in enumerate(draft.criteria):
        category = criterion.category.strip().lower().replace("color", "colour")
        if category not in sorted_in:
            hint = suggest(category, sorted_in)
            raise ValueError(f"criteria[{index}].category: there is no {category[:40]!r}; {hint}")
        sorted_in[category].append(
            criterion.model_dump(include={"weight", "partly", "unmet"})
            | {
                # A criterion stands without its element, and is not worth a whole new reply.
                "element": criterion.element if criterion.element in names else None,
                "crop": (criterion.crop or None) if has_target else None,
                "text": criterion.met,
            }
        )
    tree = [
        {
            "dimension": dimension,
            "categories": [{"category": c, "criteria": sorted_in[c]} for c in own if sorted_in[c]],
        }
        for dimension, own in ONTOLOGY.items()
    ]
    elements = [e.model_dump(exclude=None if has_target else {"region"}) for e in draft.elements]
    crops = [crop.model_dump() for crop in draft.crops] if has_target else None
    parts = {"format": 2, "elements": elements, "crops": crops, "tree": tree}
    return Rubric.model_validate(heading | parts)
