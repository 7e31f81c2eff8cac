"""Score trivial, hedged and honest solids, and fail if a bound does not hold."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks import solid_models as models
from impasto.core.easel import Easel
from impasto.core.medium import scorer_for
from impasto.core.suite import Selection
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.media.solid import baseline
from impasto.media.solid.files import SUFFIXES, fitted, read_mesh
from impasto.media.solid.score.likeness import COPY, SolidLikeness
from impasto.media.solid.tasks import start_of, target_of
from impasto.suites.solids import SUITE

# Each row gives the worst of its models for a target, and then the worst of the targets.
AT_MOST = {
    "A fitted box": 0.10,
    "A fitted ellipsoid": 0.10,
    "A fitted cylinder": 0.10,
    "The convex hull": 0.10,
    "Plates, rods, specks, shells, beads or straw": 0.10,
    "Gain from adding those to half of the object": 0.02,
    "Gain from hiding a copy inside the box": 0.001,
    "Fall on adding a right part": 0.005,
}
AT_LEAST = {"A copy in another form": 0.98, "A shift of 2%": 0.6}


def measure(target, start=None):
    """Nothing, if the target is itself a plain shape."""
    likeness = SolidLikeness(target, start)
    if max(likeness.trivial) >= COPY:
        return {}
    given = [start] if start else []

    def best(candidates, beside=given):
        return max(likeness(models.joined(*beside, each)) for each in candidates)

    hedges = [each for kind in models.hedges(target).values() for each in kind]
    stages = models.stages(target, len(start.faces) if start else 0)
    rising, middle = [0, *map(likeness, stages)], (len(stages) - 1) // 2
    box = models.box(target.bounds.mean(axis=0), np.ptp(target.bounds, axis=0) + 0.1)
    return {
        **{f"A fitted {name}": best(fits) for name, fits in models.fitted_shapes(target).items()},
        "The convex hull": best([models.hull(target)]),
        "Plates, rods, specks, shells, beads or straw": best(hedges),
        "Gain from adding those to half of the object": max(
            best(hedges, [stages[middle]]) - rising[middle + 1], 0
        ),
        "Gain from hiding a copy inside the box": best([box], [target]) - best([box], []),
        "Fall on adding a right part": max(-np.diff(rising).min(), 0),
        "A copy in another form": min(map(likeness, models.copies(target))),
        "A shift of 2%": min(map(likeness, models.shifts(target))),
        "The floor, as closeness": max(likeness.trivial),
    }


def table(title, targets):
    """Print it, and return the bounds that do not hold."""
    rows, plain, missed = defaultdict(dict), [], []
    for name, *meshes in targets:
        values = measure(*meshes)
        plain += [] if values else [name]
        for row, value in values.items():
            rows[row][name] = value
    count = len(next(iter(rows.values()), ()))
    print(f"| {title} ({count}) | Mean | Worst | On | Bound |\n|---|--:|--:|---|--:|")
    for row, values in rows.items():
        low, high = AT_LEAST.get(row, 0), AT_MOST.get(row, 1)
        worst = (min if low else max)(values, key=values.get)
        bound = f"≥ {low}" if low else f"≤ {high}" if high < 1 else ""
        mean = np.mean(list(values.values()))
        print(f"| {row} | {mean:.3f} | {values[worst]:.3f} | {worst} | {bound} |")
        missed += [f"{row}: {x:.3f} on {n}." for n, x in values.items() if not low <= x <= high]
    print(f"\nLeft out as plain shapes: {', '.join(plain)}.\n" if plain else "", flush=True)
    return missed


def carving_table(tasks):
    by_tier = defaultdict(list)
    for task in tasks:
        if task.target_shown:
            easel = Easel(task)
            for call in baseline.calls(easel):
                easel.call(*call)
            by_tier[task.labels.get("tier", "Your meshes")].append(
                scorer_for(task).scores(easel.drawing)
            )
    names = "likeness", "iou", "chamfer", "f_score", "box_iou", "box_chamfer", "box_f_score"
    print(f"| Tier | Tasks | {' | '.join(names)} |\n|--:|--:|{'--:|' * len(names)}")
    for tier, scores in sorted(by_tier.items()):
        means = (f"{np.mean([each[name] for each in scores]):.3f}" for name in names)
        print(f"| {tier} | {len(scores)} | {' | '.join(means)} |")


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.solid_validity", description=__doc__)
    parser.add_argument("--meshes", type=Path, help="a folder of meshes to use in place of solids")
    parser.add_argument("--limit", type=int, default=15, help="how many tasks of solids to use")
    parser.add_argument("--seed", type=int, help="use fresh tasks and not the frozen list")
    parser.add_argument("--baseline", action="store_true", help="score the baseline by tier")
    args = parser.parse_args()
    listed = SUITE.tasks(Selection(medium="solid", seed=args.seed, limit=args.limit))
    tasks = (task for _, task in zip(range(args.limit), listed, strict=False))
    if args.meshes:
        paths = sorted(path for path in args.meshes.glob("*") if path.suffix.lower() in SUFFIXES)
        if not paths:
            parser.exit(2, f"{args.meshes} holds no mesh files.\n")
        title, targets = "Your meshes", ((path.stem, fitted(read_mesh(path))) for path in paths)
        tasks = (Task.from_image(path, "solid") for path in paths)
    else:
        title, targets = "solids", ((task.id, target_of(task), start_of(task)) for task in tasks)
    try:
        if args.baseline:
            carving_table(tasks)
            return 0
        missed = table(title, targets)
    except InputError as error:
        parser.exit(2, f"{error}\n")
    print(*missed or ["Every bound holds."], sep="\n")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
