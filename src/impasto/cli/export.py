import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from impasto.cli._options import flag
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
        int, Option(min=0, metavar="N", help="Show the canvas after up to N strokes of each.")
    ] = 16,
) -> None:
    """Write episodes as training data. Hugging Face datasets loads it."""
    if find_spec("pyarrow") is None:
        raise missing_extra("Exporting", "export")
    from impasto.core.episode import Episode
    from impasto.report.training_data import example_of, write_dataset
    from impasto.runs.results import read_results

    rows, _ = read_results(folder)
    if score not in (known := {name for row in rows for name in row.scores}):
        raise InputError(f"No episode has the score {score!r}; {suggest(score, known)}")
    name = "peak_likeness" if cut_at_peak and score == "likeness" else score
    kept = [
        (row, value)
        for row in rows
        if row.status == "finished" and Episode(row.episode).replays_exactly
        for value in [row.scores.get(name)]
        if min_score is None or (value is not None and value >= min_score)
    ]
    if not kept:
        bar = "" if min_score is None else f" with {name} of at least {min_score:g}"
        raise InputError(f"{folder} holds no finished episode{bar} that can be replayed.")
    suites = {row.suite for row, _ in kept if row.suite and not row.suite.startswith("training-")}
    if suites:
        warning = "a model trained on this cannot be fairly scored there"
        print(f"Episodes of {', '.join(sorted(suites))} are included: {warning}.", file=sys.stderr)

    def last_step(peak: float | None) -> int | None:
        return int(peak) if cut_at_peak and peak is not None else None

    examples = (
        example_of(row, value, last_step(row.scores.get("peak_step")), glances)
        for row, value in kept
    )
    count = write_dataset(examples, out / "train.parquet")
    print(f"Wrote {count:,} of {len(rows):,} episodes to {out / 'train.parquet'}.")
