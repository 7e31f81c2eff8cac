"""Scoring a picture, a source file or a mesh that was made outside a run."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from impasto.core.easel import Easel
from impasto.core.grade import Grade
from impasto.core.medium import find_medium, scorer_for
from impasto.core.options import DEFAULT_MEDIUM, medium_for_target, parsed_options
from impasto.core.plugins import MEDIA
from impasto.core.source_actions import WriteProgram
from impasto.core.task import Task, file_task
from impasto.files import read_text
from impasto.imaging import Pixels, Size
from impasto.imaging.read import MAX_SIDE, MIN_SIDE, image_size


def scored_picture(
    target: Path | bytes,
    candidate: Path | bytes,
    size: int | Size | None = None,
    options: Mapping[str, Any] = {},
) -> tuple[dict[str, Any], Pixels | None]:
    """The scores, with the picture that they are of. Work that breaks the rules has none.

    A source file runs on a canvas of `size`, or as in a run. A picture is taken as it is.
    """
    name = medium_for_target(target) if isinstance(target, Path) else DEFAULT_MEDIUM
    medium = find_medium(name)
    if medium.target_suffixes:
        task = file_task(target, name, None, options)
    elif isinstance(candidate, Path) and (name_of_source := _medium_of(candidate.suffix.lower())):
        return _score_source(file_task(target, name_of_source, size, options), candidate)
    else:
        side = min(max(*image_size(target), MIN_SIDE), MAX_SIDE)
        task = file_task(target, name, side, options)
    drawing = medium.read_drawing(candidate, target, parsed_options(name, options))
    return dict(medium.scorer(task).scores(drawing)), drawing.pixels()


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
