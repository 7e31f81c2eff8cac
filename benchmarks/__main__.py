"""`python -m benchmarks [--write] [NAME...]` prints Markdown tables, and fails if a goal is missed.

With --write, each table also replaces the one in docs/performance.md.
"""

import argparse
import importlib
import subprocess
import sys
import time

from benchmarks import page


def measure(name: str, write: bool) -> bool:
    """Whether every goal is met."""
    began, rows = time.perf_counter(), []
    print(f"\n{page.marker(name)}\n{page.HEAD}", flush=True)
    for row in importlib.import_module(f"benchmarks.{name}").comparisons():
        rows.append(row)
        print(page.line(row), flush=True)
    if write:
        text = page.PAGE.read_text(encoding="utf-8")
        page.PAGE.write_text(page.with_table(text, name, rows), encoding="utf-8")
    print(f"{name} took {time.perf_counter() - began:.0f} s.", file=sys.stderr)
    return not any(row.is_missed for row in rows)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(page.names()))
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    for name in set(given.names) - set(page.names()):
        parser.error(f"There is no benchmark {name!r}; choose from {', '.join(page.names())}.")
    if len(given.names) == 1:
        return int(not measure(given.names[0], given.write))
    # In a process of its own, a module meets no workers or memory of another, and fails alone.
    command = [sys.executable, "-m", "benchmarks", *["--write"] * given.write]
    failed = [name for name in given.names or page.names() if subprocess.call([*command, name])]
    if failed:
        print(f"These missed a goal or failed: {', '.join(failed)}.", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
