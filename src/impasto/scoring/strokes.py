"""The lines of the final picture against the task's true strokes, in any medium.

details.json holds:

- `tolerance`, in pixels.
- `parts`: for each part of the answer key, its `name`, `group`, `box`, the `share` of it that was
  drawn, and its `status`: `drawn`, `missed`, `given`, or `hidden` if other lines cover all of it.
- `added`: the boxes of the longest runs of line that match nothing.

A box is [left, top, right, bottom], in pixels.
"""

from collections import Counter
from pathlib import Path
from types import MappingProxyType

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.core.metric import Grader, Measurement, Metric
from impasto.scoring.lines import has_true_strokes, tolerance_of

MAX_BOXES = 50


class StrokeScores(Metric):
    name = "strokes"
    automatic = True
    scales = MappingProxyType(
        {
            "stroke_f": Scale(label="Stroke F"),
            "stroke_precision": Scale(label="Stroke precision", listed=False),
            "stroke_recall": Scale(label="Stroke recall", listed=False),
            "stroke_displacement": Scale(
                label="Displacement, %", high=None, higher_is_better=False, listed=False
            ),
            "stroke_damage": Scale(
                label="Given lines damaged", higher_is_better=False, listed=False
            ),
            "parts_drawn": Scale(label="Parts drawn", high=None, listed=False),
            "parts_missed": Scale(
                label="Parts missed", high=None, higher_is_better=False, listed=False
            ),
            "parts_added": Scale(
                label="Parts added", high=None, higher_is_better=False, listed=False
            ),
        }
    )

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return has_true_strokes(episode.task)

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        from impasto.scoring.lines.match import match_episode

        match = match_episode(episode)
        statuses = Counter(part["status"] for part in match.parts)
        scores = {
            "stroke_f": match.f,
            "stroke_precision": match.precision,
            "stroke_recall": match.recall,
            "stroke_displacement": match.displacement
            and 100 * match.displacement / min(episode.task.size),
            "stroke_damage": match.damage,
            "parts_drawn": statuses["drawn"],
            "parts_missed": statuses["missed"],
            "parts_added": len(match.added),
        }
        details = {
            "tolerance": tolerance_of(episode.task),
            "parts": match.parts,
            "added": match.added[:MAX_BOXES],
        }
        return Measurement(scores, details)


METRIC = StrokeScores()
