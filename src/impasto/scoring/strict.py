"""Whether the final picture has exactly the lines that were asked for, in any medium.

details.json holds:

- `tolerance`, in pixels.
- `parts`: for each part that was to be drawn, and each given part that was damaged, its `name`,
  the `share` of it that is right, some points that are wrong (`wrong_at`), and its `status`:
  `right`, `wrong place`, `wrong width`, `wrong colour` or `damaged`.
- `added`: boxes round ink that is far from every true line, as [left, top, right, bottom].
"""

from pathlib import Path
from types import MappingProxyType

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.core.metric import Grader, Measurement, Metric
from impasto.scoring.lines import has_true_strokes, strict_tolerance_of


class StrictScores(Metric):
    name = "strict"
    automatic = True
    scales = MappingProxyType(
        {
            "solved": Scale(label="Solved", listed=True),
            "strict_f": Scale(label="Strict F", listed=True),
        }
    )

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return has_true_strokes(episode.task)

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        from impasto.scoring.lines.strict import StrictMatcher

        match = StrictMatcher(episode.task)(episode.final)
        details = {
            "tolerance": strict_tolerance_of(episode.task),
            "parts": match.parts,
            "added": match.added,
        }
        return Measurement({"solved": float(match.solved), "strict_f": match.f}, details)


METRIC = StrictScores()
