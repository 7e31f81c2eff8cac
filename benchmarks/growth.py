"""The CPU time of ten times the work: more strokes, more turns and more episodes."""

import shutil
import tempfile
import time
from functools import partial
from itertools import count
from pathlib import Path
from statistics import fmean

from benchmarks.measure import Comparison
from benchmarks.runs import drawing
from benchmarks.server import a_line, serving
from impasto import Easel, Task
from impasto.core.episode import SPEC, Episode, episode_folders
from tests.helpers import invoke

EPISODES = 1000
BLANK = ("--prompt", "nothing", "--agent", "blank", "--size", 16)


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def command(*args):
    """One that was paused or failed has not done the work, so its time must not count."""
    done = invoke(*args)
    assert not done.exit_code, done.output


def tenfold(name, work, usual, goal):
    """The long run is timed once. The short ones come before and after it, after a warm-up."""
    short, long = partial(work, usual), partial(work, 10 * usual)
    short()
    before, ours, after = map(cpu_seconds, (short, long, short))
    return Comparison(f"{10 * usual:,} {name}", f"{usual:,}", ours, fmean([before, after]), goal)


def strokes(folders, number):
    with Easel(Task.from_prompt("lines", max_actions=number), next(folders)) as easel:
        for _ in range(number):
            easel.call("draw_line", a_line())


def turns(folders, name, line):
    def episode(number):
        command(*drawing(server, next(folders), "--max-actions", number))

    with serving(line=line) as server:
        return tenfold(name, episode, 200, 11)


def copy_as_repeats(out, number):
    """Copying a run's one episode is far quicker than drawing and grading each repeat."""
    (first,) = map(Episode, episode_folders(out))
    for spec in map(first.spec.repeated, range(2, number + 1)):
        folder = shutil.copytree(first.folder, spec.folder_in(out))
        (folder / SPEC).write_text(spec.model_dump_json(indent=1), encoding="utf-8")


def episodes(folders):
    def run(number):
        command("run", *BLANK, "--repeats", number, "--out", stored[number])
        assert len(list((stored[number] / "episodes").iterdir())) == number

    def publish(number):
        command("report", stored[number], "--out", next(folders))

    stored = {number: next(folders) for number in (EPISODES, 10 * EPISODES)}
    for number, out in stored.items():
        command("run", *BLANK, "--out", out)
        copy_as_repeats(out, number)
    yield tenfold("episodes, resumed", run, EPISODES, 11)
    yield tenfold(
        "episodes, listed", lambda n: command("results", stored[n], "--json"), EPISODES, 12
    )
    yield tenfold("episodes, published (main process)", publish, EPISODES, 12)


def comparisons():
    with tempfile.TemporaryDirectory() as scratch:
        folders = (Path(scratch, str(number)) for number in count())
        yield tenfold("recorded strokes", partial(strokes, folders), 2000, 12)
        yield turns(folders, "turns of random lines", a_line)
        # The picture that is sent stays the same size, so only the number of turns counts.
        yield turns(folders, "turns of the same line", a_line().copy)
        yield from episodes(folders)
