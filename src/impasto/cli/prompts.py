from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from impasto.cli import _options as o
from impasto.errors import InputError, missing_extra


def command(
    out: Annotated[Path, Option("-o", "--out", metavar="FILE", help="The Parquet file to write.")],
    medium: Annotated[str, Option(metavar="NAME", help="The medium to draw in.")] = "ink",
    count: Annotated[
        int | None, o.flag("--count", "N", "How many; by default 1,000, or all your pictures.")
    ] = None,
    size: Annotated[str, Option(metavar="PX|WxH", help="The size of the canvas.")] = "256",
    seed: Annotated[int, Option(metavar="N", help="Each seed gives other tasks.")] = 0,
    tier: Annotated[int | None, o.flag("--tier", "N", "The difficulty, from 1 upward.")] = None,
    where: o.Where = None,
    suite: Annotated[
        str | None, o.flag("--suite", "NAME", "Use the training seeds of this suite.")
    ] = None,
    pictures: Annotated[
        list[Path] | None, o.flag("--pictures", "PATH", "Use your own picture, or a folder.")
    ] = None,
    include_evaluation: Annotated[
        bool, o.flag("--include-evaluation", None, "Keep pictures that are on evaluation lists.")
    ] = False,
    instructions: Annotated[
        Path | None, o.flag("--instructions", "FILE", "Text to add to the briefing.")
    ] = None,
    max_actions: o.MaxActions = None,
    option: o.MediumOptions = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Write training prompts as a Parquet file for verl."""
    if find_spec("pyarrow") is None:
        raise missing_extra("Writing Parquet", "export")
    from impasto.files import check_new, read_text
    from impasto.report.training_data import write_parquet
    from impasto.training.rows import named_tasks, row_of
    from impasto.training.task_names import TaskName
    from impasto.training.verl import SCHEMA, verl_rows

    if out.is_dir() or out.suffix != ".parquet":
        raise InputError(f"--out must name a file that ends in .parquet, not {out}.")
    if count is not None and count < 1:
        raise InputError(f"--count must be at least 1, not {count}.")
    check_new(out, overwrite)
    first = TaskName.of(
        size,
        medium=medium,
        seed=seed,
        suite=suite or "",
        max_actions=max_actions,
        options=o.options_from(option),
    )
    labels = o.labels_from([*(where or []), *([] if tier is None else [f"tier={tier}"])])
    added = read_text(instructions) if instructions else ""
    tasks = named_tasks(first, count, labels, pictures or None, include_evaluation)
    rows = (row_of(name, task, added, multi_turn=False) for name, task in tasks)
    written = write_parquet(verl_rows(rows, medium), SCHEMA, out, rows_in_a_group=256)
    print(f"Wrote {written:,} prompt{'s' * (written != 1)} to {out}.")
