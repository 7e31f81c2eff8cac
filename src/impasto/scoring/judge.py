"""The judge: a vision model gives a verdict on each criterion of a picture's rubric."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from impasto.core.episode import Episode
from impasto.core.grade import Grade, Scale
from impasto.core.metric import Grader, Measurement, Metric
from impasto.errors import InputError
from impasto.files import write_atomically
from impasto.judge.asking import Judge, add_costs
from impasto.judge.choosing import is_drawing, needs_verdicts, rubric_of, target_of
from impasto.judge.details import (
    RUBRIC,
    details_of,
    panel_details,
    panel_name,
    panel_scores,
    stored_details,
)
from impasto.judge.question import JudgeQuestion
from impasto.judge.verdicts import scores_of
from impasto.scoring.grading import store_grade

VERDICTS = "verdicts.json"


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
        return bool(rubric_of(episode, grader)) or not needs_verdicts(episode)

    def basis(self, episode: Episode, grader: Grader) -> dict[str, str]:
        rubric = rubric_of(episode, grader)
        return {"judge": judge_of(grader).name} | ({"rubric": rubric.id} if rubric else {})

    def estimate(self, episode: Episode, grader: Grader, folder: Path) -> float | None:
        if not needs_verdicts(episode):
            return 0.0
        return judge_of(grader).estimate(_question(episode, grader), folder / VERDICTS)

    def is_complete(self, folder: Path) -> bool:
        """Release 0.1.0 gave a score when a few verdicts were missing."""
        with suppress(InputError):
            if details := stored_details(folder):
                return all(criterion["verdict"] for criterion in details["criteria"])
        return True

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        if not needs_verdicts(episode):
            return Measurement(dict.fromkeys(self.scales, 0.0))
        judge, question = judge_of(grader), _question(episode, grader)
        write_atomically(folder / RUBRIC, question.rubric.to_json())
        judged = judge.judge(question, folder / VERDICTS)
        return Measurement(
            scores_of(question.leaves, judged.findings),
            details_of(judge.name, question.rubric, question.target, judged.findings),
            judged.error,
            judged.cost,
            served=judged.served,
        )


@dataclass
class _PanelMetric(JudgeMetric):
    members: Mapping[str, Grade]

    def basis(self, episode: Episode, grader: Grader) -> dict[str, str]:
        return next(iter(self.members.values())).basis | {"judge": panel_name(self.members)}

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        scores = {name: grade.scores for name, grade in self.members.items()}
        details = {
            grade.basis["judge"]: stored_details(home)
            for home, grade in episode.grades().items()
            if any(grade.basis == member.basis for member in self.members.values())
        }
        return Measurement(
            panel_scores(scores),
            panel_details(scores, details) if all(details.values()) else None,
            cost=reduce(add_costs, (grade.cost for grade in self.members.values())),
        )


def store_panel_grade(folder: Path, members: list[Grade]) -> Grade:
    """Add up the finished grades that several judges gave one episode."""
    panel = _PanelMetric({grade.basis["judge"]: grade for grade in members})
    return store_grade(Episode(folder), panel, Grader())


def judge_of(grader: Grader) -> Judge:
    assert grader.judge
    name = Judge(grader.judge, grader.caps).name
    return Judge(grader.judge, grader.caps, grader.batch_size, grader.servers.get(name))


def _question(episode: Episode, grader: Grader) -> JudgeQuestion:
    rubric = rubric_of(episode, grader)
    assert rubric, "an episode without one either needs no verdicts or is not judged"
    return JudgeQuestion(rubric, target_of(episode.task), episode.final)


METRIC = JudgeMetric()
