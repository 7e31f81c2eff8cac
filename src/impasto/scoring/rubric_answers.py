"""A person's answers to a rubric, stored as the grade of one more judge."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from impasto.core.episode import GRADES, Episode
from impasto.core.events import SCORED
from impasto.core.grade import Grade
from impasto.core.metric import Grader, Measurement
from impasto.errors import InputError
from impasto.judge.choosing import is_drawing, keep_rubric, rubric_of, target_of
from impasto.judge.details import details_of, stored_details, stored_rubric
from impasto.judge.rubric import Rubric
from impasto.judge.verdicts import CREDIT, CriterionVerdict, scores_of
from impasto.scoring.grading import store_grade
from impasto.scoring.judge import JudgeMetric

PERSON = "person:"
MAX_NAME_CHARACTERS = 40


def voter_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split()) if isinstance(text, str) else ""
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or not name.isprintable():
        raise InputError(f"A name must have from 1 to {MAX_NAME_CHARACTERS} printable characters.")
    return name


def questions(episode: Episode) -> dict[str, Any] | None:
    """The details of a grade with no verdicts yet, or None if there is nothing to answer."""
    rubric = _rubric(episode)
    return details_of("", rubric, target_of(episode.task), {}) if rubric else None


def stored_answers(episode: Episode, voter: str) -> dict[str, str]:
    rubric = _rubric(episode)
    basis = rubric and _AnswersMetric(rubric, voter_name(voter), {}).basis(episode, Grader())
    for folder, grade in episode.grades().items():
        if grade.basis == basis and (details := stored_details(folder)):
            return {c["id"]: c["verdict"] for c in details["criteria"] if c["verdict"]}
    return {}


def store_answers(episode: Episode, voter: str, answers: Mapping[str, str]) -> Grade:
    """Add to the voter's earlier answers. There is no score until every criterion has one."""
    if (rubric := _rubric(episode)) is None:
        raise InputError("This picture has no rubric to answer.")
    ids = {leaf.id for leaf in rubric.leaves}
    for key, verdict in answers.items():
        if key not in ids:
            raise InputError(f"The rubric has no criterion {key!r:.40}.")
        if not isinstance(verdict, str) or verdict not in CREDIT:
            raise InputError(f"An answer is met, partly or unmet, not {verdict!r:.40}.")
    voter = voter_name(voter)
    if rubric == rubric_of(episode, Grader()):
        keep_rubric(episode, rubric)
    with FileLock(episode.folder / GRADES / "answers.lock"):
        merged = stored_answers(episode, voter) | dict(answers)
        return store_grade(episode, _AnswersMetric(rubric, voter, merged), Grader())


def _rubric(episode: Episode) -> Rubric | None:
    """The one that a model last judged by, so that the two can be compared."""
    result = episode.result
    if result.status not in SCORED or result.verdict.disqualified or not is_drawing(episode):
        return None
    judged = (folder for folder, g in reversed(episode.grades().items()) if g.metric == "judge")
    return next(filter(None, map(stored_rubric, judged)), None) or rubric_of(episode, Grader())


@dataclass
class _AnswersMetric(JudgeMetric):
    rubric: Rubric
    voter: str
    answers: Mapping[str, str]

    def basis(self, episode: Episode, grader: Grader) -> dict[str, str]:
        return {"judge": PERSON + self.voter, "rubric": self.rubric.id}

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        findings = {
            key: CriterionVerdict.model_validate({"verdict": verdict, "reason": ""})
            for key, verdict in self.answers.items()
        }
        total = len(self.rubric.leaves)
        return Measurement(
            scores_of(self.rubric.leaves, findings),
            details_of(PERSON + self.voter, self.rubric, target_of(episode.task), findings),
            f"{self.voter} has answered {len(findings)} of {total} criteria."
            if len(findings) < total
            else None,
        )
