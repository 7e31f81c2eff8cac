"""Learning from `impasto.training.reward`, with advantages within a group as in GRPO."""

import json
import re

import numpy as np

from examples.small_policy.policy import draw
from examples.small_policy.sight import MOVES, Page
from impasto import training

GROUP = 8
RATES = {"ink": 0.01, "move": 0.002}
"""These networks take turns. If both explored at once, neither could tell what its choices did."""


def shown_rows(count, seed):
    """Training prompts of tier 1, without those that hide their target."""
    rows = training.prompts(count=count * 5 // 4 + 8, seed=seed, tier=1)
    return [row for row in rows if row["prompt"][1]["content"][0]["text"] == "The target:"][:count]


def budget_of(row):
    return int(re.search(r"budget of (\d+) action", row["prompt"][0]["content"][0]["text"])[1])


def page_of(row):
    return Page(*row["images"])


def completion(calls):
    return "\n".join(map(json.dumps, calls))


def reinforce(optimiser, name, rows, random, share_done):
    """Sample a group of drawings for each row, and move towards the better ones of each group."""
    pages = [page for row in rows for page in [page_of(row)] * GROUP]
    budgets = [budget_of(row) for row in rows for _ in range(GROUP)]
    calls, (features, chosen, drawings) = draw(
        optimiser.weights, pages, budgets, explored=name, random=random
    )
    tasks = [row["task"] for row in rows for _ in range(GROUP)]
    rewards = training.reward(completions=[*map(completion, calls)], task=tasks, workers=1)
    groups = np.reshape(rewards, (-1, GROUP))
    centred = groups - groups.mean(axis=1, keepdims=True)
    advantages = (centred / (groups.std(axis=1, keepdims=True) + 0.01)).ravel().astype("f4")
    if name == "move":
        chosen = np.eye(MOVES, dtype="f4")[chosen]
    choices = features, chosen.astype("f4"), advantages[drawings]
    optimiser.step(name, choices, RATES[name] * (1 - share_done))
