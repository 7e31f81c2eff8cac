import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from impasto.cli._options import AsJson, flag


def command(
    sources: Annotated[list[Path], Argument(metavar="DIR...", help="Runs, or folders of them.")],
    out: Annotated[Path, flag("--out", "DIR", "Where to put the episodes.")] = Path("runs"),
    as_json: AsJson = False,
) -> None:
    """Turn runs of the Printing Machines harness into episodes."""
    from impasto.cli._running import conclude
    from impasto.core.episode import Episode
    from impasto.errors import InputError
    from impasto.runs.importing import import_run, run_folders
    from impasto.runs.results import read_row
    from impasto.scoring.grading import grade_episode

    folders = [folder for source in sources for folder in run_folders(source)]
    rows = []
    for folder in folders:
        try:
            episode = import_run(folder, out)
        except InputError as error:
            if len(folders) == 1:
                raise
            print(f"impasto: {error}", file=sys.stderr)
            continue
        grade_episode(episode)
        rows.append(read_row(Episode(episode)))
    conclude(rows, int(len(rows) < len(folders)), as_json)
