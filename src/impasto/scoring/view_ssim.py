"""SSIM each time that the agent saw its canvas. It is slow, so it runs only when asked for.

details.json holds `views`: a [step, SSIM] for each view, and then one for the final picture.
"""

from pathlib import Path
from types import MappingProxyType

from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.events import Step, Turn
from impasto.core.grade import Scale
from impasto.core.metric import Grader, Measurement, Metric
from impasto.core.views import shows_canvas


class ViewSsim(Metric):
    name = "view-ssim"
    scales = MappingProxyType(
        {
            "peak_ssim": Scale(label="Peak SSIM", low=-1, listed=False),
            "peak_ssim_view": Scale(label="View of the peak", high=None, higher_is_better=None),
        }
    )

    def applies(self, episode: Episode, grader: Grader) -> bool:
        task = episode.task
        return episode.replays_exactly and task.target is not None and not task.is_question

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        from impasto.imaging.classic import ssim

        assert episode.task.target
        easel, target = Easel(episode.task), episode.task.target.pixels
        views: list[tuple[int, float]] = []
        has_changed = True
        for event in [*episode.events(), None]:
            if isinstance(event, Step):
                easel.redo(event)
                has_changed |= event.changed
            if event is None or (isinstance(event, Step | Turn) and shows_canvas(event.shown)):
                score = ssim(target, easel.pixels()) if has_changed else views[-1][1]
                views.append((len(easel.steps), round(score, 6)))
                has_changed = False
        peak = max(range(len(views)), key=lambda index: views[index][1])
        scores = {"peak_ssim": views[peak][1], "peak_ssim_view": peak + 1}
        return Measurement(scores, {"views": views})


METRIC = ViewSsim()
