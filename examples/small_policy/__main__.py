"""Train a small policy, and have it play the frozen `figures` list.

Run it from the repository's root: python -m examples.small_policy
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The matrices are too small for threads.

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import numpy as np

import impasto
from examples.small_policy import agent, imitation, network, reinforcement, report
from examples.small_policy.policy import draw
from examples.small_policy.sight import SIDE
from impasto import training

STAGES = "untrained", "imitated", "rewarded"
TASKS_IN_A_STEP = 4
UNUSED_METRICS = ["process", "failure-modes", "strict"]


@dataclass(frozen=True)
class Settings:
    demonstrations: int = 1
    imitation_steps: int = 600
    reward_steps: int = 180
    checks: int = 10
    """Points of the learning curve in each of the two stages."""
    checked_tasks: int = 60
    played_tasks: int | None = None
    played_size: int = 1024


QUICK = Settings(1, 100, 12, checks=1, checked_tasks=12, played_tasks=4, played_size=SIDE)


def export_demonstrations(folder, count, seed):
    impasto.run(
        "training",
        agents=["oracle"],
        where={"tier": "1", "kind": "replication"},
        limit=count,
        seed=seed,
        size=SIDE,
        no_metrics=[*UNUSED_METRICS, "strokes"],
        out=folder,
    )
    command = "export", folder, "-o", folder / "data", "--glances", "0"
    subprocess.run([sys.executable, "-m", "impasto", *command], check=True)
    return folder / "data" / "train.parquet"


def train(folder, settings, seed):
    """Saves the weights of each stage, and returns the learning curve."""
    random = np.random.default_rng(seed)
    # Demonstrations, rewards and the curve each have their own seed, so they share no task.
    demonstrations = export_demonstrations(folder / "demos", settings.demonstrations, 3 * seed)
    choices = imitation.demonstrated_choices(demonstrations, random, passes=8)
    rows = reinforcement.shown_rows(TASKS_IN_A_STEP * settings.reward_steps, 3 * seed + 1)
    checked = reinforcement.shown_rows(settings.checked_tasks, 3 * seed + 2)
    pages = [reinforcement.page_of(row) for row in checked]
    budgets = [reinforcement.budget_of(row) for row in checked]
    weights, curve = network.untrained(random), []

    def check(stage, step):
        calls, _ = draw(weights, pages, budgets)
        texts, tasks = map(reinforcement.completion, calls), [row["task"] for row in checked]
        likeness = [each["likeness"] for each in training.reward_parts([*texts], tasks, workers=1)]
        curve.append({"stage": stage, "step": step, "likeness": likeness})
        print(f"{stage:>9} step {step:>5}: likeness {np.mean(likeness):.3f}", flush=True)
        network.save(weights, folder / f"{stage}.npy")

    check("untrained", 0)
    optimiser, steps = network.Adam(weights), settings.imitation_steps
    for step in range(steps):
        imitation.imitate(optimiser, choices, random, step / steps)
        if (step + 1) % (steps // settings.checks) == 0:
            check("imitated", step + 1)
    optimiser, steps = network.Adam(weights), settings.reward_steps
    for step, name in zip(range(steps), cycle(reinforcement.RATES)):
        reinforcement.reinforce(optimiser, name, rows[step::steps], random, step / steps)
        if (step + 1) % (steps // settings.checks) == 0:
            check("rewarded", step + 1)
    return curve


def play(folder, settings):
    os.environ[agent.FOLDER_VARIABLE] = str(folder)
    return impasto.run(
        "figures",
        agents=[f"python:{agent.__name__}:{stage}" for stage in STAGES],
        where={"tier": "1"},
        limit=settings.played_tasks,
        size=settings.played_size,
        no_metrics=UNUSED_METRICS,
        out=folder / "figures",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=agent.DEFAULT_FOLDER, help="A new folder.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="A form that takes seconds.")
    parser.add_argument("--demonstrations", type=int, default=1, help="How many to imitate.")
    args = parser.parse_args()
    if args.demonstrations < 1 or args.seed < 0:
        parser.error("It needs at least 1 demonstration, and a seed of at least 0.")
    if args.out.exists():
        # A run resumes, so it would take the drawings of earlier weights for these.
        parser.error(f"{args.out} exists already; remove it, or choose another folder with --out.")
    folder, settings = args.out.absolute(), QUICK if args.quick else Settings()
    settings = replace(settings, demonstrations=args.demonstrations)
    curve = train(folder, settings, args.seed)
    (folder / "curve.json").write_text(json.dumps(curve))
    report.plot_curve(curve, TASKS_IN_A_STEP * reinforcement.GROUP, folder / "curve.webp")
    played = report.by_stage(play(folder, settings), STAGES)
    report.show_drawings(played, folder / "drawings.webp")
    print(report.table(played))
    print(f"The curve and the drawings are in {folder}.")


if __name__ == "__main__":
    main()
