"""How a drawing came about: its score curve, its peak, what harmed it, and how it was worked."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any

from impasto.core.episode import BEST_PNG, Episode
from impasto.core.events import Step, Turn
from impasto.core.grade import Scale
from impasto.core.medium import scorer_for
from impasto.core.metric import Grader, Measurement, Metric
from impasto.core.picture_scorer import PictureScorer
from impasto.core.scorer import Scorer
from impasto.core.views import shows_canvas
from impasto.files import write_atomically
from impasto.imaging.png import encode_png
from impasto.scoring.curve import Curve


def _figure(label: str) -> Scale:
    return Scale(label=label, high=None, higher_is_better=None)


class Process(Metric):
    name = "process"
    automatic = True
    scales = MappingProxyType(
        {
            "peak_likeness": Scale(label="Peak likeness", listed=False),
            "below_peak": Scale(label="Final below peak", higher_is_better=False, listed=False),
            "peak_step": _figure("Step of the peak"),
            "plateau_step": _figure("Step of the plateau"),
            "worst_step": _figure("Step that did most harm"),
            "views": _figure("Views of the canvas"),
            "steps": _figure("Steps"),
            "seconds": _figure("Wall time in seconds"),
        }
    )

    def __init__(self, scorer: type[Scorer] = PictureScorer) -> None:
        self.version = scorer.version

    def for_episode(self, episode: Episode) -> Metric:
        return Process(episode.medium.scorer) if episode.medium else self

    def applies(self, episode: Episode, grader: Grader) -> bool:
        """Grading again must not displace a curve that can no longer be drawn."""
        if episode.replays_exactly or episode.medium is None:
            return episode.replays_exactly
        return not any(g.metric == self.name and not g.error for g in episode.grades().values())

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        work = _Work.of(episode)
        scores: dict[str, float | None] = {
            "views": len(work.views),
            "steps": len(work.tools),
            "seconds": episode.result.seconds,
        }
        details: dict[str, Any] = {"tools": dict(Counter(work.tools).most_common())}
        scorer = scorer_for(episode.task)
        if scorer is None:
            return Measurement(scores, details)
        if not episode.replays_exactly:
            drawn_by = f"version {episode.spec.medium_version} of {episode.spec.medium}"
            return Measurement(scores, details | {"note": f"A curve needs {drawn_by}."})

        curve = Curve(episode, scorer, work.changes, [seen for _, seen in work.views])
        write_atomically(episode.folder / BEST_PNG, encode_png(curve.best))
        harms = curve.harms()
        scores |= {
            "peak_likeness": curve.peak,
            "below_peak": round(curve.peak - curve.final, 9),
            "peak_step": curve.peak_step,
            "plateau_step": curve.plateau_step,
            "worst_step": harms[0].step if harms else None,
        }
        details |= {
            "curve": [[step, round(score, 6)] for step, score in curve.points.items()],
            "views": [[step, round(curve.points[seen], 6)] for step, seen in work.views],
            "harms": [{"tool": work.tools[harm.step - 1], **asdict(harm)} for harm in harms],
        }
        return Measurement(scores, details)


@dataclass
class _Work:
    tools: list[str] = field(default_factory=list)
    changes: list[int] = field(default_factory=list)
    views: list[tuple[int, int]] = field(default_factory=list)
    """For each sight of the canvas, asked for or not: the step, and the last change by then."""

    @classmethod
    def of(cls, episode: Episode) -> "_Work":
        work = cls()
        for event in episode.events():
            if isinstance(event, Step):
                work.tools.append(event.tool)
                if event.changed:
                    work.changes.append(len(work.tools))
            if isinstance(event, Step | Turn) and shows_canvas(event.shown):
                work.views.append((len(work.tools), work.changes[-1] if work.changes else 0))
        return work


METRIC = Process()
