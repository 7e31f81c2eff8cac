"""The Python interface to what the commands `run`, `results` and `score` do."""

import hashlib
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from impasto.files import write_atomically
from impasto.imaging.sources import ImageSource, path_or_bytes

if TYPE_CHECKING:
    from impasto.runs.listener import Listener

T = TypeVar("T")

logger = logging.getLogger(__name__)


def run(source: str | os.PathLike[str] | None = None, /, **flags: Any) -> list[dict[str, Any]]:
    """Have agents draw, as `impasto run` does, and return a row for each episode.

    `source` is a suite, a folder of pictures or a plan file. The keywords are the command's flags,
    such as `agents=["baseline"]`, `targets=[picture]`, `size=256` and `out="runs"`. After an
    interruption, the same call goes on where it stopped.
    """
    from impasto.runs.dry_run import planned_rows
    from impasto.runs.plan_file import plans_from
    from impasto.runs.progress import Progress
    from impasto.runs.schedule import run_sweep
    from impasto.runs.sweep import Sweep, shard_of

    is_dry_run = flags.pop("dry_run", False)
    for name in flags.keys() & {"target", "targets", "mask"}:
        flags[name] = _as_files(flags[name], Path(flags.get("out") or "runs"))
    sweep = Sweep.of(plans_from(source, flags))
    jobs = shard_of(sweep.jobs, sweep.plan.shard)
    if is_dry_run:
        return planned_rows(sweep, jobs)
    with Progress() as progress:
        rows = _in_own_thread(lambda: run_sweep(sweep, jobs, progress), progress)
    return [row.model_dump(mode="json") for row in rows]


def load_results(
    *folders: str | os.PathLike[str], summary: bool = False, judge: str | None = None
) -> list[dict[str, Any]]:
    """A row for each episode under the folders, or with `summary`, for each line of the tables."""
    from impasto.report.summary import summary_of, summary_rows
    from impasto.runs.results import read_results

    rows, damaged = read_results(
        [Path(folder).expanduser() for folder in folders or ["runs"]], judge
    )
    for problem in damaged.values():
        logger.warning(problem)
    if summary:
        return summary_rows(summary_of(rows))
    return [row.model_dump(mode="json") for row in rows]


def score(target: ImageSource, picture: ImageSource) -> dict[str, Any]:
    """Likeness and the other scores of a picture, a program or a mesh, against a target."""
    from impasto.scoring.candidates import scored_picture

    return scored_picture(path_or_bytes(target), path_or_bytes(picture))[0]


def _as_files(given: Any, out: Path) -> Any:
    """A picture in memory is kept in the run's folder, where every worker can read it."""
    if isinstance(given, list | tuple):
        return [_as_files(each, out) for each in given]
    if given is None or isinstance(given, str):
        return given
    if isinstance(source := path_or_bytes(given), Path):
        return str(source)
    path = out.expanduser() / "inputs" / hashlib.sha256(source).hexdigest()[:16] / "picture.png"
    write_atomically(path, source)
    return str(path)


def _in_own_thread(work: Callable[[], T], listener: "Listener") -> T:
    """A notebook's thread already runs an event loop. An interruption waits for paid replies."""
    thread = ThreadPoolExecutor(1, "impasto")
    future = thread.submit(work)
    thread.shutdown(wait=False)
    try:
        # Waiting in short spells lets an interruption through on every platform.
        while not wait([future], 0.2).done:
            pass
    except BaseException:
        listener.interrupt()
        while not wait([future], 0.2).done:
            pass
        raise
    return future.result()
