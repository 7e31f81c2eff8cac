"""Scoring a picture or a source file that was made outside a run."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from impasto.core.canvas import Drawing
from impasto.core.easel import Easel
from impasto.core.grade import Grade
from impasto.core.medium import find_medium, scorer_for
from impasto.core.options import DEFAULT_MEDIUM
from impasto.core.picture_scorer import PictureScorer
from impasto.core.plugins import MEDIA
from impasto.core.source_actions import WriteProgram
from impasto.core.task import Task, file_task
from impasto.files import read_text
from impasto.imaging import Pixels
from impasto.imaging.read import DEFAULT_SIDE, MAX_SIDE, MIN_SIDE, image_size, read_image


@dataclass(frozen=True)
class _Picture(Drawing):
    image: Pixels

    def pixels(self) -> Pixels:
        return self.image


def score_candidate(
    target: Path | bytes, candidate: Path | bytes, size: int | tuple[int, int] | None = None
) -> dict[str, Any]:
    """A source file runs on a canvas of `size`, or as in a run. A picture is taken as it is."""
    return scored_picture(target, candidate, size)[0]


def scored_picture(
    target: Path | bytes, candidate: Path | bytes, size: int | tuple[int, int] | None = None
) -> tuple[dict[str, Any], Pixels | None]:
    """The scores, with the picture that they are of. Work that breaks the rules has none."""
    if isinstance(candidate, Path) and (medium := _medium_of(candidate.suffix.lower())):
        return _score_source(file_task(target, medium, size or DEFAULT_SIDE), candidate)
    task = file_task(target, DEFAULT_MEDIUM, min(max(*image_size(target), MIN_SIDE), MAX_SIDE))
    picture = read_image(candidate)
    return dict(PictureScorer(task).scores(_Picture(picture))), picture


def _score_source(task: Task, path: Path) -> tuple[dict[str, Any], Pixels | None]:
    """As in a run, work that breaks the medium's rules scores 0."""
    easel, scorer = Easel(task), scorer_for(task)
    assert scorer
    refusal = easel.call(WriteProgram.tool, {"source": read_text(path)}).error
    scores = dict(scorer.scores(easel.drawing))
    if why := refusal or easel.verdict().disqualified:
        grade = Grade(metric="", version=0, scales=dict(scorer.scales), scores=scores)
        return {**grade.as_disqualified().scores, "disqualified": why}, None
    return scores, easel.pixels()


@lru_cache
def _medium_of(suffix: str) -> str | None:
    sources = {name: find_medium(name).source for name in MEDIA.names()}
    return next((n for n, s in sources.items() if s and Path(s.file).suffix == suffix), None)
