"""Learning from `impasto.training.reward`, with advantages within a group as in GRPO."""

import json
import re

import numpy as np

from examples.small_policy.policy import draw
from examples.small_policy.sight import MOVES, PLACES, Page
from impasto import training

GROUP = 8
RATES = {"start": 0.01, "move": 0.004, "ink": 0.003}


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


def reinforce(optimiser, rows, random, share_done):
    """Sample a group of drawings for each row, and move towards the better ones of each group."""
    pages = [page for row in rows for page in [page_of(row)] * GROUP]
    budgets = [budget_of(row) for row in rows for _ in range(GROUP)]
    calls, log = draw(optimiser.weights, pages, budgets, random, explore=True)
    tasks = [row["task"] for row in rows for _ in range(GROUP)]
    rewards = training.reward(completions=[*map(completion, calls)], task=tasks, workers=1)
    groups = np.reshape(rewards, (-1, GROUP))
    centred = groups - groups.mean(axis=1, keepdims=True)
    advantages = (centred / (groups.std(axis=1, keepdims=True) + 0.01)).ravel().astype("f4")
    for name, (features, chosen, drawings) in log.items():
        if name != "ink":
            chosen = np.eye(MOVES if name == "move" else PLACES, dtype="f4")[chosen]
        choices = features, chosen.astype("f4"), advantages[drawings]
        optimiser.step(name, choices, RATES[name] * (1 - share_done))
    return groups.mean()
