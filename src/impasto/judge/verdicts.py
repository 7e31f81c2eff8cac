"""A judge's verdicts: reading them from its reply, and adding them up."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from impasto.judge.ontology import DIMENSIONS
from impasto.judge.rubric import Leaf

CREDIT = {"met": 1.0, "partly": 0.5, "unmet": 0.0}
MAX_REASON_CHARACTERS = 500


class CriterionVerdict(BaseModel, frozen=True):
    verdict: Literal["met", "partly", "unmet"]
    reason: str


def reply_schema(ids: Sequence[str]) -> dict[str, Any]:
    entry = object_schema(
        id={"type": "string", "enum": list(ids)},
        reason={"type": "string"},
        verdict={"type": "string", "enum": list(CREDIT)},
    )
    return object_schema(verdicts={"type": "array", "items": entry})


def object_schema(**properties: Any) -> dict[str, Any]:
    """An object in the strict form of JSON Schema that providers accept."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def read_findings(reply: str, ids: Collection[str]) -> dict[str, CriterionVerdict]:
    """Keep every sound verdict, even of a reply that is cut off or wrapped in prose.

    A criterion that is given two different verdicts has none.
    """
    found: dict[str, CriterionVerdict] = {}
    contradicted = set()
    for entry in json_objects(reply, having="verdict"):
        name, reason = str(entry.get("id")).strip(), entry.get("reason")
        if name not in ids or not isinstance(reason, str) or not reason.strip():
            continue
        reason = reason.strip()[:MAX_REASON_CHARACTERS].encode(errors="replace").decode()
        try:
            finding = CriterionVerdict.model_validate(
                {"verdict": str(entry["verdict"]).strip().lower(), "reason": reason}
            )
        except ValidationError:
            continue
        if found.setdefault(name, finding).verdict != finding.verdict:
            contradicted.add(name)
    return {name: finding for name, finding in found.items() if name not in contradicted}


def json_objects(text: str, *, having: str) -> Iterator[dict[str, Any]]:
    """The whole JSON objects in a text that have a certain key, at any depth."""
    decoder, position = json.JSONDecoder(strict=False), 0
    while (start := text.find("{", position)) >= 0:
        position = start + 1
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            continue
        if having in value:
            position = end
            yield value


def scores_of(
    leaves: Sequence[Leaf], findings: Mapping[str, CriterionVerdict]
) -> dict[str, float | None]:
    """Each dimension's weighted share of credit, of 100, and their mean as `visual`.

    There is no score until every criterion has a verdict: those left out are no fair sample.
    """
    if any(leaf.id not in findings for leaf in leaves):
        return dict.fromkeys([*DIMENSIONS, "visual"])
    scores = {
        dimension: _score([leaf for leaf in leaves if leaf.dimension == dimension], findings)
        for dimension in DIMENSIONS
    }
    return {**scores, "visual": fmean(scores.values())}


def _score(leaves: Sequence[Leaf], findings: Mapping[str, CriterionVerdict]) -> float:
    credits = [CREDIT[findings[leaf.id].verdict] for leaf in leaves]
    return 100 * fmean(credits, [leaf.criterion.weight for leaf in leaves])
