"""The judge: a vision model gives a verdict on each criterion of a picture's rubric."""

from pathlib import Path
from typing import Any

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.core.metric import Grader, Measurement, Metric
from impasto.imaging import Pixels
from impasto.judge.asking import Judge
from impasto.judge.choosing import is_drawing, rubric_of, target_of
from impasto.judge.rubric import Rubric
from impasto.judge.verdicts import Finding, scores_of


class JudgeMetric(Metric):
    name = "judge"
    always_reported = True
    scales = {  # noqa: RUF012
        "basic": Scale(label="Basic", high=100),
        "reconstruction": Scale(label="Reconstruction", high=100),
        "aesthetic": Scale(label="Aesthetic", high=100),
        "visual": Scale(label="Visual", high=100),
    }

    def applies(self, episode: Episode, grader: Grader) -> bool:
        if grader.judge is None or not is_drawing(episode):
            return False
        return bool(episode.result.verdict.disqualified or rubric_of(episode, grader))

    def basis(self, episode: Episode, grader: Grader) -> dict[str, str]:
        rubric = rubric_of(episode, grader)
        return {"judge": _judge_of(grader).name} | ({"rubric": rubric.id} if rubric else {})

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        judge, rubric = _judge_of(grader), rubric_of(episode, grader)
        assert rubric, "an episode without one is either disqualified or not judged"
        target = target_of(episode.task)
        judged = judge.judge(rubric, rubric.leaves, target, episode.final, folder / "verdicts.json")
        # What a cap cuts off is always the end of the rubric, so the rest is no fair sample.
        scores = {} if judged.paused else scores_of(rubric.leaves, judged.findings)
        error = judged.error
        if not error and None in scores.values():
            missing = len(rubric.leaves) - len(judged.findings)
            error = f"{judge.name} gave no verdict on {missing} of {len(rubric.leaves)} criteria."
        details = {"judge": judge.name, **_details(rubric, target, judged.findings)}
        return Measurement(scores, details, error, judged.cost)


def _judge_of(grader: Grader) -> Judge:
    assert grader.judge
    return Judge(grader.judge, grader.caps)


def _details(rubric: Rubric, target: Pixels | None, findings: dict[str, Finding]) -> dict[str, Any]:
    missing = {"verdict": None, "reason": None}
    return {
        "rubric": {"id": rubric.id, **rubric.model_dump(include={"title", "author", "labelling"})},
        "elements": [element.model_dump() for element in rubric.elements_on(target)],
        "criteria": [
            {"id": leaf.id, "dimension": leaf.dimension, "category": leaf.category}
            | dict(leaf.criterion)
            | dict(findings.get(leaf.id, missing))
            for leaf in rubric.leaves
        ],
    }


METRIC = JudgeMetric()
