"""A judging as reports read it: every criterion with its verdict, for one judge or a panel."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean, median_low
from typing import Any

from impasto.files import read_stored_json
from impasto.imaging import Pixels
from impasto.judge.agreement import agreement
from impasto.judge.rubric import Rubric, read_rubric
from impasto.judge.verdicts import CREDIT, CriterionVerdict

RUBRIC = "rubric.json"
Scores = Mapping[str, float | None]


def details_of(
    judge: str, rubric: Rubric, target: Pixels | None, findings: Mapping[str, CriterionVerdict]
) -> dict[str, Any]:
    placed, missing = rubric.placed_on(target), {"verdict": None, "reason": None}
    return {
        "judge": judge,
        "rubric": {"id": rubric.id, **rubric.model_dump(include={"title", "author", "labelling"})},
        "elements": [element.model_dump() for element in placed.elements],
        "criteria": [
            {"id": leaf.id, "dimension": leaf.dimension, "category": leaf.category}
            | dict(leaf.criterion)
            | {"region": placed.region_of(leaf.criterion)}
            | dict(findings.get(leaf.id, missing))
            for leaf in rubric.leaves
        ],
    }


def stored_details(folder: Path) -> dict[str, Any] | None:
    """A grade that needed no verdicts has none."""
    path = folder / "details.json"
    return read_stored_json(path) if path.exists() else None


def stored_rubric(folder: Path) -> Rubric | None:
    """The rubric of a grade. Those of release 0.1.0 have no copy."""
    return read_rubric(folder / RUBRIC) if (folder / RUBRIC).exists() else None


def panel_name(judges: Mapping[str, Any]) -> str:
    return f"panel of {' + '.join(sorted(judges))}"


def panel_scores(scores: Mapping[str, Scores]) -> dict[str, float | None]:
    """The mean of the judges' scores. There is none until every judge has finished."""
    means: dict[str, float | None] = {}
    for name in next(iter(scores.values())):
        known = [score for own in scores.values() if (score := own[name]) is not None]
        means[name] = fmean(known) if len(known) == len(scores) else None
    return means


def panel_details(scores: Mapping[str, Scores], details: Mapping[str, Any]) -> dict[str, Any]:
    """Both arguments are by judge, and every judge has finished."""
    answers = {name: {c["id"]: c for c in own["criteria"]} for name, own in details.items()}
    agreed = agreement(
        {name: {key: c["verdict"] for key, c in own.items()} for name, own in answers.items()}
    )
    first, criteria = next(iter(details.values())), []
    for criterion in first["criteria"]:
        verdicts = {
            name: {key: own[criterion["id"]][key] for key in ("verdict", "reason")}
            for name, own in answers.items()
        }
        credit = median_low(CREDIT[given["verdict"]] for given in verdicts.values())
        middle = next(given for given in verdicts.values() if CREDIT[given["verdict"]] == credit)
        criteria.append(criterion | middle | {"verdicts": verdicts})
    return dict(first) | {
        "judge": panel_name(scores),
        "judges": {name: dict(own) for name, own in scores.items()},
        "agreement": {"share": agreed.share, "alpha": agreed.alpha, "items": agreed.items},
        "disputed": agreed.disputed,
        "criteria": criteria,
    }
