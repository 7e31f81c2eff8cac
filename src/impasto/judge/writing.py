"""Having a model write the rubric for a picture or a brief."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from impasto.core.agent import AgentError
from impasto.core.task import Task
from impasto.errors import suggest
from impasto.files import cache_folder, slug, write_atomically
from impasto.imaging.fingerprint import Scan
from impasto.judge.asking import ASKS, Judge, add_costs, shown
from impasto.judge.ontology import CATEGORIES, ONTOLOGY
from impasto.judge.rubric import Rubric, first_problem
from impasto.judge.rubric_library import cache_rubric
from impasto.judge.verdicts import json_objects, object_schema
from impasto.models.client import Client
from impasto.models.messages import Prompt, UserMessage
from impasto.templates import fill

MIN_CRITERIA = 18


@dataclass(frozen=True)
class Written:
    rubric: Rubric
    path: Path
    cost: float | None


class _Criterion(BaseModel):
    category: str
    element: str | None = None
    text: str
    weight: float


class _Element(BaseModel):
    name: str
    region: Any = None


class _Draft(BaseModel):
    """A flat list is easier for a model to get right than a tree."""

    elements: list[_Element]
    criteria: list[_Criterion] = Field(min_length=MIN_CRITERIA)


def write_rubric(task: Task, author: Judge, version: int = 1) -> Written:
    """Write and cache a rubric. Raises `AgentError`, or the caps's `PausedError`."""
    return asyncio.run(_write(task, author, version))


async def _write(task: Task, author: Judge, version: int) -> Written:
    target = task.target.pixels if task.target else None
    title = task.title.strip()[:200] or task.id
    heading = {
        "name": slug(title),
        "version": version,
        "title": title,
        "author": author.name,
        "labelling": "model-labelled",
        **(
            {"brief": task.brief} if target is None else {"fingerprint": Scan(target).fingerprint()}
        ),
    }
    said = UserMessage([f"BRIEF: {task.brief}"] if target is None else ["PICTURE:", shown(target)])
    terms = {"has_target": target is not None, "ontology": ONTOLOGY, "minimum": MIN_CRITERIA}
    rejected = cache_folder() / "rubrics" / f"{slug(task.id, 80)}.rejected.txt"
    client, problem = Client(author.spec), ""
    cost: float | None = 0.0
    try:
        for _ in range(ASKS):
            instructions = fill(__package__, "writer.md.jinja", problem=problem, **terms)
            prompt = Prompt(instructions, [said], schema=_schema(placed=target is not None))
            turn = await client.ask(prompt, author.caps)
            cost = add_costs(cost, turn.cost)
            try:
                rubric = _rubric_from(turn.text, heading)
            except ValueError as error:
                problem = first_problem(error) if isinstance(error, ValidationError) else str(error)
                write_atomically(rejected, turn.text.encode(errors="replace"))
            else:
                rejected.unlink(missing_ok=True)
                return Written(rubric, cache_rubric(rubric), cost)
    finally:
        await client.close()
    raise AgentError(
        f"{author.name} wrote no valid rubric in {ASKS} tries; the last, kept in {rejected}, "
        f"fails at {problem}"
    )


def _schema(placed: bool) -> dict[str, Any]:
    text, number = {"type": "string"}, {"type": "number"}
    region = {"region": {"type": "array", "items": number}} if placed else {}
    criterion = object_schema(
        category=text | {"enum": list(CATEGORIES)},
        element={"anyOf": [text, {"type": "null"}]},
        text=text,
        weight=number,
    )
    return object_schema(
        elements={"type": "array", "items": object_schema(name=text, **region)},
        criteria={"type": "array", "items": criterion},
    )


def _rubric_from(reply: str, heading: dict[str, Any]) -> Rubric:
    found = next(json_objects(reply, having="criteria"), None)
    if found is None:
        raise ValueError("its root: it is not one whole JSON object with elements and criteria.")
    draft = _Draft.model_validate(found)
    names = {element.name for element in draft.elements}
    sorted_in: dict[str, list[Any]] = {name: [] for name in CATEGORIES}
    for index, criterion in enumerate(draft.criteria):
        category = criterion.category.strip().lower().replace("color", "colour")
        if category not in sorted_in:
            hint = suggest(category, sorted_in)
            raise ValueError(f"criteria[{index}].category: there is no {category[:40]!r}; {hint}")
        # A criterion stands without its element, and is not worth paying for a whole new reply.
        element = criterion.element if criterion.element in names else None
        sorted_in[category].append(
            {"weight": criterion.weight, "element": element, "text": criterion.text}
        )
    tree = [
        {
            "dimension": dimension,
            "categories": [{"category": c, "criteria": sorted_in[c]} for c in own if sorted_in[c]],
        }
        for dimension, own in ONTOLOGY.items()
    ]
    unplaced = {"region"} if "brief" in heading else set()
    elements = [element.model_dump(exclude=unplaced) for element in draft.elements]
    return Rubric.model_validate({**heading, "elements": elements, "tree": tree})
