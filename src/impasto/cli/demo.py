import shlex
from pathlib import Path
from typing import Annotated

from typer import Exit, Option


def command(
    out: Annotated[Path, Option("--out", metavar="DIR", help="The run's folder.")] = Path("demo"),
) -> None:
    """Make an example run and its gallery. It needs no API key and no network."""
    from impasto.cli._running import run_with_progress
    from impasto.cli._signals import INTERRUPTED
    from impasto.cli._site import write_report
    from impasto.cli._tables import print_summary
    from impasto.runs.demo import demo_sweeps

    rows, worst = [], 0
    for sweep in demo_sweeps(out):
        more, code = run_with_progress(sweep, sweep.jobs)
        if code == INTERRUPTED:
            raise Exit(code)
        rows += more
        worst = max(worst, code)
    print_summary(rows)
    front = write_report(out)
    view = f"impasto view {shlex.quote(str(out))}"
    print(f"\nTo vote on unnamed drawings, run `{view}`. To see the gallery, open:\n{front}")
    raise Exit(worst)
