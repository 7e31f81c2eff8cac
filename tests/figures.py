"""Tasks of the figures suite, and scripted episodes on them."""

import json
from dataclasses import replace
from functools import cache
from itertools import islice

from impasto import Easel
from impasto.core.plugins import SUITES
from impasto.core.suite import Selection
from impasto.scoring.grading import grade_episode


@cache
def frozen():
    return list(SUITES.find("figures").tasks(Selection()))


def first(count, suite="figures", **selection):
    return list(islice(SUITES.find(suite).tasks(Selection(**selection)), count))


def figure(family, tier, kind="replication", medium="ink"):
    wanted = {"family": family, "tier": tier, "kind": kind}.items()
    return replace(next(task for task in frozen() if wanted <= task.labels.items()), medium=medium)


def ink_calls(parts):
    return [(stroke["tool"], stroke["args"]) for part in parts for stroke in part.strokes]


def moved(call, dx, dy):
    tool, args = call
    if "points" in args:
        return tool, args | {"points": [[x + dx, y + dy] for x, y in args["points"]]}
    shifts = {"x1": dx, "y1": dy, "x2": dx, "y2": dy}
    return tool, args | {name: args[name] + shift for name, shift in shifts.items()}


def graded(task, calls, folder, metric):
    """Make the calls, stop, and return one metric's scores and details."""
    with Easel(task, folder) as easel:
        for call in calls:
            assert not easel.call(*call).error
        easel.call("stop")
    [grade] = grade_episode(folder, [metric])
    assert not grade.error
    return grade.scores, json.loads((folder / "grades" / metric / "details.json").read_text())
