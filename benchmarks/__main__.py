"""`python -m benchmarks [NAME...]` prints a Markdown table, and fails if a goal is missed."""

import importlib
import pkgutil
import sys

import benchmarks


def amount(value: float, unit: str) -> str:
    return f"{value * 1000:.3g} ms" if unit == "s" and value < 1 else f"{value:.4g} {unit}"


def main() -> int:
    modules = pkgutil.iter_modules(benchmarks.__path__)
    names = sys.argv[1:] or [module.name for module in modules if not module.name.startswith("_")]
    print("| Work | Time | Beside | Time | Ratio | Goal |\n|---|--:|---|--:|--:|--:|")
    missed = False
    for name in names:
        for row in getattr(importlib.import_module(f"benchmarks.{name}"), "comparisons", list)():
            missed |= row.ratio > row.goal
            goal = f"{row.goal:g}" + (" (missed)" if row.ratio > row.goal else "")
            ours, theirs = amount(row.ours, row.unit), amount(row.theirs, row.unit)
            cells = [row.work, ours, row.beside, theirs, f"{row.ratio:.3g}", goal]
            print(f"| {' | '.join(cells)} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
