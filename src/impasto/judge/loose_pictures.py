"""Judging pictures that belong to no run. Their verdicts are kept in the user's cache."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.options import medium_for_target
from impasto.core.task import Task
from impasto.files import cache_folder, slug
from impasto.imaging import Pixels
from impasto.judge.asking import Judge, Judgement, add_costs
from impasto.judge.choosing import chosen_rubric, target_of
from impasto.judge.details import details_of, panel_details, panel_name, panel_scores
from impasto.judge.ontology import DIMENSIONS
from impasto.judge.question import JudgeQuestion
from impasto.judge.verdicts import scores_of
from impasto.judge.writing import write_rubric, writing_estimate

JUDGED_AT_ONCE = 8


class LoosePictures:
    """A picture that is None or blank scores 0 without a request."""

    def __init__(
        self,
        target: Path,
        pictures: Sequence[Pixels | None],
        judges: Sequence[AgentSpec],
        rubric: Path | None = None,
        batch_size: int | None = None,
    ) -> None:
        self._task = task = Task.from_image(target, medium_for_target(target))
        self._rubric = chosen_rubric(rubric, task, str(target))
        self._judges = [Judge(spec, Caps(), batch_size) for spec in judges]
        self._keys: list[str | None] = []
        self._drawn: dict[str, Pixels] = {}
        for picture in pictures:
            self._keys.append(
                None if picture is None or picture.min() == 255 else self._add(picture)
            )
        self.folder = cache_folder() / "verdicts" / slug(task.id, 80)
        self.work = [*(judge.name for judge in self._judges), *self._drawn]
        self.cost: float | None = 0.0

    def estimates(self) -> list[float | None]:
        """Dollars for each picture. The first bears the cost of a rubric that is lacking."""
        costs = [
            reduce(add_costs, (self._estimate(judge, key) for judge in self._judges))
            for key in self._drawn
        ]
        if costs and not self._rubric:
            costs[0] = add_costs(costs[0], writing_estimate(self._task, self._judges[0]))
        return costs

    def judge(self, caps: Caps) -> list[dict[str, Any]]:
        """The scores and verdicts of each picture. Writing a rubric may raise as it does."""
        judges = [replace(judge, caps=caps) for judge in self._judges]
        if self._drawn and not self._rubric:
            judges[0].preflight()
            written = write_rubric(self._task, judges[0])
            self._rubric, self.cost = written.rubric, written.cost
        rows = {}
        if self._drawn:
            judges = [
                judge.checked(self._job(judge, key) for key in self._drawn) for judge in judges
            ]
            with ThreadPoolExecutor(JUDGED_AT_ONCE) as pool:
                asked = {
                    key: {j.name: pool.submit(j.judge, *self._job(j, key)) for j in judges}
                    for key in self._drawn
                }
                for key, futures in asked.items():
                    rows[key] = self._row({name: f.result() for name, f in futures.items()})
        zeros = dict.fromkeys([*DIMENSIONS, "visual"], 0.0)
        return [rows[key] if key else zeros for key in self._keys]

    def _add(self, picture: Pixels) -> str:
        fitted = Image.fromarray(picture).resize(self._task.size, Image.Resampling.LANCZOS)
        key = hashlib.sha256(fitted.tobytes()).hexdigest()
        self._drawn[key] = np.asarray(fitted)
        return key

    def _estimate(self, judge: Judge, key: str) -> float | None:
        return judge.estimate(*self._job(judge, key)) if self._rubric else judge.typical_cost()

    def _job(self, judge: Judge, key: str) -> tuple[JudgeQuestion, Path]:
        assert self._rubric
        question = JudgeQuestion(self._rubric, target_of(self._task), self._drawn[key])
        return question, self.folder / f"{question.digest(judge.name)[:24]}.json"

    def _row(self, judged: dict[str, Judgement]) -> dict[str, Any]:
        assert self._rubric
        rubric, target = self._rubric, target_of(self._task)
        scores = {name: scores_of(rubric.leaves, own.findings) for name, own in judged.items()}
        details = {
            name: details_of(name, rubric, target, own.findings) for name, own in judged.items()
        }
        errors = [own.error for own in judged.values() if own.error]
        self.cost = reduce(add_costs, (own.cost for own in judged.values()), self.cost)
        if len(judged) == 1:
            (row,) = details.values()
        elif errors:
            row = {"judge": panel_name(scores), "judges": scores}
        else:
            row = panel_details(scores, details)
        row.pop("elements", None)
        return panel_scores(scores) | row | {"rubric": rubric.id, "errors": errors}
