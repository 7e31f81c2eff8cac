import argparse
import os
import sys
from pathlib import Path

from benchmarks.validity import optimiser, pictures
from benchmarks.validity.table import failures, line_art, markdown, measure
from impasto.errors import InputError

ATTACKED = 2


def main():
    parser = argparse.ArgumentParser(
        "python -m benchmarks.validity",
        description="Score trivial and honest pictures, and fail if a bound does not hold.",
    )
    parser.add_argument("folder", nargs="?", type=Path, help="pictures to use as targets")
    parser.add_argument(
        "--trials", type=int, default=optimiser.TRIALS, help="pictures that each attack may score"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("runs/attacks.png"), help="where the attacks' best go"
    )
    args = parser.parse_args()
    try:
        sets = {"Your pictures": pictures.in_folder(args.folder)} if args.folder else bundled()
    except InputError as error:
        parser.exit(2, f"{error}\n")
    lines = {"Line art": line_art(range(5)), "Line art, held out": line_art(range(5, 20))}

    missed = []
    for group in [sets] if args.folder else [sets, lines]:
        tables = {name: measure(targets) for name, targets in group.items()}
        print(*markdown(tables), "", sep="\n", flush=True)
        missed += [failure for table in tables.values() for failure in failures(table)]

    unseen = next(targets for name, targets in sets.items() if args.folder or "held out" in name)
    results = optimiser.attack_all(unseen[:ATTACKED], args.trials)
    print(*results.markdown(), f"\nThe pictures are in {args.out}.\n", sep="\n")
    args.out.parent.mkdir(parents=True, exist_ok=True)
    results.sheet().save(args.out)
    missed += results.failures()

    print(*missed or ["Every bound holds."], sep="\n")
    return int(bool(missed))


def bundled():
    sets = {}
    if shared := os.environ.get("IMPASTO_SHARED"):
        sets["Paintings"] = pictures.paintings(Path(shared), held_out=False)
        sets["Paintings, held out"] = pictures.paintings(Path(shared), held_out=True)
    sets["Photographs"] = pictures.photographs(held_out=False)
    sets["Photographs, held out"] = pictures.photographs(held_out=True)
    return sets


if __name__ == "__main__":
    sys.exit(main())
