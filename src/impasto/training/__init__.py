"""Prompts and rewards for training a model to draw, in the forms that TRL and verl expect."""

from impasto.training.environment import environment_factory
from impasto.training.rewards import compute_score, reward, reward_parts
from impasto.training.rows import prompts

__all__ = ["compute_score", "environment_factory", "prompts", "reward", "reward_parts"]
