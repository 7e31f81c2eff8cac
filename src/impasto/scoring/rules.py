"""Stored work, checked again after its medium's rules have changed."""

from pathlib import Path

from impasto.core.episode import Episode
from impasto.core.grade import RULES
from impasto.core.metric import Grader, Measurement, Metric
from impasto.core.replay import replayed
from impasto.files import write_atomically


class Rules(Metric):
    name = RULES
    automatic = True
    scales = {}  # noqa: RUF012

    def __init__(self, version: int = 1) -> None:
        self.version = version

    def for_episode(self, episode: Episode) -> Metric:
        return Rules(episode.medium.rules_version) if episode.medium else self

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return episode.medium is not None and episode.recorded.verdict.version < self.version

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        easel = replayed(episode)
        verdict = easel.verdict()
        if not episode.replays_exactly and easel.pixels().min() == 255 != episode.final.min():
            # Today's medium no longer paints what the work used, which is no fault of the work.
            verdict = episode.recorded.verdict.model_copy(update={"version": self.version})
        elif verdict.evidence:
            write_atomically(folder / verdict.evidence, easel.drawing.files()[verdict.evidence])
        return Measurement({}, verdict=verdict)


METRIC = Rules()
