"""A Gymnasium ink step with dense reward, and memory over many of them."""

import gc

import gymnasium
import psutil
from skimage.metrics import structural_similarity

from benchmarks.measure import Comparison, side_by_side

BATCH = 200


def stepper():
    """Random curves over endless tasks, with the resets that they need."""
    env = gymnasium.make("impasto.gym:Impasto/InkCurves-v1", size=256, max_actions=100)
    env.action_space.seed(0)
    env.reset(seed=0)

    def take(steps):
        for _ in range(steps):
            observation, _, ended, _, _ = env.step(env.action_space.sample())
            if ended:
                env.reset()
        return observation

    return take


def megabytes():
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def comparisons():
    take = stepper()
    seen = take(50)

    def ssims():
        for _ in range(BATCH):
            structural_similarity(seen["target"], seen["canvas"], channel_axis=2)

    ours, theirs = side_by_side(lambda: take(BATCH), ssims, rounds=3)
    work = "A Gymnasium ink step at 256², dense reward"
    yield Comparison(work, "scikit-image's SSIM at 256²", ours / BATCH, theirs / BATCH, 2.5)
    take(10_000)
    early = megabytes()
    take(90_000)
    yield Comparison("Memory after 100,000 steps", "after 10,000", megabytes(), early, 1.1, "MB")
