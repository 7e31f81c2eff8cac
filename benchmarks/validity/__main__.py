import argparse
import os
import sys
from pathlib import Path

from benchmarks.validity import pictures
from benchmarks.validity.table import failures, line_art, markdown, measure
from impasto.errors import InputError


def main():
    parser = argparse.ArgumentParser(
        "python -m benchmarks.validity",
        description="Score trivial and honest pictures, and fail if a bound does not hold.",
    )
    parser.add_argument("folder", nargs="?", type=Path, help="pictures to use as targets")
    folder = parser.parse_args().folder
    if folder is None and (shared := os.environ.get("IMPASTO_SHARED")):
        folder = Path(shared) / "paintings"
    try:
        targets = pictures.in_folder(folder) if folder else pictures.bundled()
    except InputError as error:
        parser.exit(2, f"{error}\n")

    missed = []
    for noun, group in ("pictures", targets), ("line drawings", line_art(range(20))):
        table = measure(group)
        print(*markdown(f"Likeness over {len(group)} {noun}", table), "", sep="\n", flush=True)
        missed += failures(table)
    print(*missed or ["Every bound holds."], sep="\n")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
