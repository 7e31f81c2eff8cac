"""Why a drawing with true strokes went wrong. Each score is 1 if the fault was found, else 0.

details.json holds `faults`: for each one found, its `mode` (the score's name), its `label`, a
sentence of `evidence`, and the `steps` that show it, counted from 1.
"""

from dataclasses import asdict
from pathlib import Path
from types import MappingProxyType

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.core.metric import Grader, Measurement, Metric
from impasto.scoring.lines import has_true_strokes


class FailureModes(Metric):
    name = "failure-modes"
    version = 2
    automatic = True
    scales = MappingProxyType(
        {
            "spiralling": Scale(label="Spiralling", higher_is_better=False, listed=False),
            "drift": Scale(label="Drift", higher_is_better=False, listed=False),
            "wrong_count": Scale(label="Wrong count", higher_is_better=False, listed=False),
            "imprecision": Scale(label="Imprecision", higher_is_better=False, listed=False),
            "stopped_early": Scale(label="Stopped early", higher_is_better=False, listed=False),
        }
    )

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return has_true_strokes(episode.task)

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        from impasto.scoring.lines.faults import Inspection

        work = Inspection(episode)
        detectors = [work.spiralling, work.drift, work.wrong_count] if work.has_marks else []
        detectors += [work.imprecision, work.stopped_early]
        found = {detect.__name__: detect() for detect in detectors}
        faults = [
            {"mode": mode, "label": self.scales[mode].label, **asdict(fault)}
            for mode, fault in found.items()
            if fault
        ]
        scores = {mode: float(fault is not None) for mode, fault in found.items()}
        return Measurement(scores, {"faults": faults})


METRIC = FailureModes()
