import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from impasto.cli._options import Overwrite, flag
from impasto.errors import InputError, missing_extra, suggest


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder.")],
    out: Annotated[Path, Option("-o", "--out", metavar="DIR", help="The data set's folder.")],
    min_score: Annotated[
        float | None, flag("--min-score", "X", "Leave out episodes that score less.")
    ] = None,
    score: Annotated[str, Option(metavar="NAME", help="The score to filter by.")] = "likeness",
    cut_at_peak: Annotated[
        bool, flag("--cut-at-peak", None, "End each episode at its best likeness.")
    ] = False,
    glances: Annotated[
        int, Option(min=0, metavar="N", help="Show the canvas after up to N strokes of an episode.")
    ] = 16,
    include_evaluation: Annotated[
        bool, flag("--include-evaluation", None, "Also export the tasks of evaluation suites.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Write episodes as training data. Hugging Face datasets loads it."""
    if find_spec("pyarrow") is None:
        raise missing_extra("Exporting", "export")
    from impasto.files import check_new
    from impasto.report.training_data import example_of, why_left_out, write_dataset
    from impasto.runs.results import read_results

    path = out / "train.parquet"
    check_new(path, overwrite)
    rows, _ = read_results(folder)
    if score not in (known := {name for row in rows for name in row.scores}):
        raise InputError(f"No episode has the score {score!r}; {suggest(score, known)}")
    name = "peak_likeness" if cut_at_peak and score == "likeness" else score
    kept, left_out = [], Counter[str]()
    for row in rows:
        value, peak = row.scores.get(name), row.scores.get("peak_step")
        last_step = int(peak) if cut_at_peak and peak is not None else None
        if min_score is not None and (value is None or value < min_score):
            left_out[f"without a {name} of at least {min_score:g}"] += 1
        elif why := why_left_out(row, last_step, include_evaluation):
            left_out[why] += 1
        else:
            kept.append((row, value, last_step))
    reasons = "; ".join(f"{count:,} {why}" for why, count in left_out.items())
    if not kept:
        raise InputError(f"{folder} holds no episode to train on. Left out: {reasons}.")
    if reasons:
        print(f"Left out: {reasons}.", file=sys.stderr)
    count = write_dataset((example_of(*each, glances) for each in kept), path)
    print(f"Wrote {count:,} of {len(rows):,} episodes to {path}.")
