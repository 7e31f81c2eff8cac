"""The reward of a finished drawing, and what it is made of."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from impasto.core.canvas import Drawing
from impasto.training.prepared import PreparedTask

CPU_SECONDS = 2.0
"""The limit of one render of a program, in place of the longer one of an evaluation."""

Stage = Literal["unusable", "failed", "broken", "valid"]
STAGES: tuple[Stage, ...] = get_args(Stage)

FAILED = 0.01
BROKEN = 0.02
VALID = 0.04
MOST_WITHOUT_LIKENESS = 0.1
CLOSENESS_ENDS = 0.25
"""From this likeness on, closeness no longer counts, and the reward follows likeness alone."""


@dataclass(frozen=True)
class RewardParts:
    reward: float
    stage: Stage
    likeness: float = 0.0
    closeness: float = 0.0
    actions: int = 0
    refused: int = 0
    reason: str = ""
    """Why the drawing is not valid, or else why its first refused call was refused."""

    def numbers(self) -> dict[str, float]:
        """What a trainer can average. Each stage is 1 or 0, so that its mean is a rate."""
        return {
            "likeness": self.likeness,
            "closeness": self.closeness,
            "actions": float(self.actions),
            "refused": float(self.refused),
            **{stage: float(stage == self.stage) for stage in STAGES},
        }


@dataclass
class CallTally:
    """What came of a completion's calls, besides the drawing."""

    tried: bool = False
    """Whether it called any tool that uses the budget."""
    changed: bool = False
    actions: int = 0
    refused: int = 0
    first_refusal: str = ""

    def refuse(self, why: str) -> None:
        self.refused += 1
        self.first_refusal = self.first_refusal or why

    def parts(self, task: PreparedTask, drawing: Drawing, broken_rule: str | None) -> RewardParts:
        def below_valid(reward: float, stage: Stage, reason: str) -> RewardParts:
            return RewardParts(reward, stage, 0.0, 0.0, self.actions, self.refused, reason)

        if not self.tried:
            return below_valid(0.0, "unusable", self.first_refusal or "It holds no drawing.")
        no_mark = below_valid(FAILED, "failed", self.first_refusal or "It left no mark.")
        if not self.changed:
            return no_mark
        if broken_rule and task.is_untouched(drawing):
            return below_valid(FAILED, "failed", broken_rule)
        if broken_rule:
            return below_valid(BROKEN, "broken", broken_rule)
        likeness, closeness = task.scorer.likeness_and_closeness(drawing)
        if not closeness and task.is_untouched(drawing):
            return no_mark
        reward = valid_reward(likeness, closeness)
        return RewardParts(
            reward, "valid", likeness, closeness, self.actions, self.refused, self.first_refusal
        )


def valid_reward(likeness: float, closeness: float) -> float:
    """It rises with both. The root spreads out the very low closeness of early drawings."""
    slope = 1 - (1 - math.sqrt(closeness)) * max(1 - likeness / CLOSENESS_ENDS, 0)
    below = VALID + (MOST_WITHOUT_LIKENESS - VALID) * slope
    return round(below + (1 - MOST_WITHOUT_LIKENESS) * likeness, 9)
