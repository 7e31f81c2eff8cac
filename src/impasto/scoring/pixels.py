"""Likeness, and whatever else the medium's scorer gives, for the final drawing."""

from pathlib import Path

from impasto.core.episode import Episode
from impasto.core.medium import scorer_for
from impasto.core.metric import Grader, Measurement, Metric
from impasto.core.picture_scorer import PictureScorer
from impasto.core.scorer import Scorer


class FinalScores(Metric):
    name = "pixels"
    automatic = always_reported = True

    def __init__(self, scorer: type[Scorer] = PictureScorer) -> None:
        self.version, self.scales = scorer.version, scorer.scales

    def for_episode(self, episode: Episode) -> Metric:
        return FinalScores(episode.medium.scorer) if episode.medium else self

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return episode.medium is not None

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        scorer = scorer_for(episode.task)
        return Measurement(scorer.scores(episode.drawing) if scorer else {})


METRIC = FinalScores()
