"""`python -m benchmarks.replay` measures `no-replay` on a seeded sample, and lists its mistakes."""

import argparse
import os
import sys
import time
from collections import defaultdict
from itertools import chain
from pathlib import Path
from statistics import median

from benchmarks.replay import cases
from impasto.imaging.likeness import Likeness
from impasto.media.code.engine import render
from impasto.snapshots.search import find_snapshot

SHORTCUTS = ("grids", "other shortcuts")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["development", "held-out"], default="held-out")
    parser.add_argument("--grids", type=int, default=270, help="how many grids to sample")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if "IMPASTO_SHARED" not in os.environ:
        parser.error("Set IMPASTO_SHARED to the folder of sample paintings.")
    shared, half = Path(os.environ["IMPASTO_SHARED"]), int(options.half == "held-out")
    targets, paintings = cases.pictures(shared, half), list(cases.by_eye(shared, half))

    refusals, scores, seconds = defaultdict(list), defaultdict(list), defaultdict(list)
    for case in chain(
        paintings,
        cases.grids(targets, half, options.grids, options.seed),
        cases.other_shortcuts(targets, 3, options.seed),
        cases.finishes(paintings, 1, options.seed),
        cases.baselines(targets),
        cases.lookalikes(),
    ):
        painted = render(case.source, case.target.shape[1::-1], marks=True)
        assert not painted.violations, (case.name, painted.violations)
        started = time.process_time()
        found = find_snapshot(painted.surfaces, painted.pixels, case.target, case.source)
        seconds[case.group].append(time.process_time() - started)
        refusals[case.group].append(found is not None)
        if not found:
            scores[case.group].append(Likeness(case.target)(painted.pixels))
        if bool(found) != (case.group in SHORTCUTS):
            outcome = found or f"passed with likeness {scores[case.group][-1]:.2f}"
            print(f"{case.name} ({case.picture}): {outcome}", flush=True)

    print("\n| Programs | Count | Refused | Likeness of those that pass | Median CPU time |")
    print("|---|--:|--:|--:|--:|")
    for group, refused in refusals.items():
        span = f"{min(scores[group]):.2f}–{max(scores[group]):.2f}" if scores[group] else ""
        cost = f"{1000 * median(seconds[group]):.0f} ms"
        print(f"| {group} | {len(refused)} | {sum(refused)} | {span} | {cost} |")
    best_shortcut = max(chain([0], *(scores[group] for group in SHORTCUTS)))
    wronged = any(any(refused) for group, refused in refusals.items() if group not in SHORTCUTS)
    return int(wronged or best_shortcut >= min(scores["paintings by eye"]))


if __name__ == "__main__":
    sys.exit(main())
