import errno
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from impasto.cli._options import flag
from impasto.cli._site import OneJudge, RankBy, SiteFolder
from impasto.errors import InputError

_USUAL_PORT = 8642


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder, finished or not.")],
    port: Annotated[
        int | None,
        Option(
            "--port",
            metavar="N",
            min=0,
            max=65535,
            help=f"The port; by default {_USUAL_PORT}, or any free one.",
        ),
    ] = None,
    browse: Annotated[bool, flag("--open", None, "Open it in a browser.")] = False,
    out: SiteFolder = None,
    judge: OneJudge = None,
    rank_by: RankBy = None,
) -> None:
    """Show a run's report in a browser as it grows, and collect blind votes."""
    from impasto.report.boards import Choices
    from impasto.report.server import Viewer
    from impasto.report.site import Site

    site = Site(folder, out, judge, Choices(rank_by))
    try:
        viewer = Viewer(site, _USUAL_PORT if port is None else port)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        if port is not None:
            raise InputError(f"Port {port} is in use; choose another with --port.") from None
        viewer = Viewer(site, 0)
    with viewer, suppress(KeyboardInterrupt):
        waiting = "" if site.records else f"{folder} holds no episodes yet. "
        print(f"{waiting}Press Ctrl-C to stop serving {viewer.url}", flush=True)
        if browse:
            webbrowser.open(viewer.url)
        viewer.serve_forever()
