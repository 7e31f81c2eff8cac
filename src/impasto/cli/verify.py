from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from impasto.cli import _options as o


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder, or one episode.")],
    metrics: o.Metrics = None,
    no_metrics: o.NoMetrics = None,
    as_json: o.AsJson = False,
) -> None:
    """Replay each episode, and check its pictures and scores. Nothing is changed."""
    import asyncio

    from rich.console import Console
    from rich.progress import Progress

    from impasto.cli._tables import print_json
    from impasto.runs.verify import folders_to_verify, verify_all
    from impasto.scoring.grading import chosen_metrics
    from impasto.text import counted, printable

    chosen, folders = chosen_metrics(metrics or [], no_metrics or []), folders_to_verify(folder)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Verifying", total=len(folders))
        results = asyncio.run(verify_all(folders, chosen, lambda: progress.advance(bar)))
    failed = [each for each in results if not each.ok]
    if as_json:
        print_json([vars(each) | {"episode": str(each.episode), "ok": each.ok} for each in results])
    else:
        for each in failed:
            print(printable(str(each.episode)), *map(printable, each.problems), sep="\n  ")
        unchecked = Counter(text for each in results for text in dict.fromkeys(each.unchecked))
        if unchecked:
            print("Could not be checked:")
        for text, count in unchecked.most_common():
            print(f"  {printable(text)} ({counted(count, 'episode')})")
        passed = f"{len(results) - len(failed):,} of {counted(len(results), 'episode')} passed"
        partly = sum(each.ok and bool(each.unchecked) for each in results)
        print(f"{passed}, but {partly:,} could be only partly checked." if partly else f"{passed}.")
    if failed:
        raise Exit(1)
