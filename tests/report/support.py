"""Small runs, and results with no pictures behind them."""

import threading
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from PIL import Image, ImageDraw

from impasto import Easel, Task
from impasto.core.events import Result, Tokens, Turn
from impasto.core.grade import Scale
from impasto.core.picture_scorer import PictureScorer
from impasto.core.spec import Identity, Spec
from impasto.files import digest_of
from impasto.report.entries import Entry, key_of
from impasto.report.server import Viewer
from impasto.report.site import Site
from impasto.runs.results import Row, row_of
from impasto.scoring.grading import find_metric, grade_episode

HOSTILE = "</script><img src=x onerror=\"document.title='run'\">{{7*7}}"
SIDES = [(10, 10, 110, 10), (110, 10, 110, 80), (110, 80, 10, 80), (10, 80, 10, 10)]

_numbers = count()
_SCALES = {**PictureScorer.scales, **find_metric("judge").scales}
_SPEC = Spec.of(
    Task(id="task", suite="tests", medium="ink", size=(64, 64), max_actions=10), Identity(name="a")
)


def entry(agent, task, likeness=None, *, scores=None, version=1, basis=None, **fields):
    grade = {"version": version, "basis": {}, "error": None, "cost": 0}
    grades = {"pixels": grade} | ({"judge": grade | {"basis": basis}} if basis else {})
    name = f"episode-{next(_numbers)}"
    scores = {"likeness": likeness} | (scores or {})
    row = dict(row_of(Path(name), _SPEC, Result(status="finished")))
    row |= {"episode": name, "id": name, "task": str(task), "title": f"Task {task}"}
    row |= {"agent": agent, "steps": 5, "actions": 4, "seconds": 1, "grades": grades}
    row |= {"target_hash": str(task), "scores": row["scores"] | scores} | fields
    row["agent_id"] = digest_of([row[name] for name in ("agent", "model", "harness", "settings")])
    scales = {name: _SCALES.get(name, Scale(label=name.title())) for name in scores}
    return Entry(key=name, row=Row(**row | {"scales": scales}), scales=scales, has_picture=True)


def frame_task(folder, medium="ink", **changes):
    """A task whose target is four straight lines."""
    image = Image.new("RGB", (120, 90), "white")
    for side in SIDES:
        ImageDraw.Draw(image).line(side, "black", 2)
    image.save(folder / "frame.png")
    return replace(Task.from_image(folder / "frame.png", medium, size=120), **changes)


def lines(sides):
    return [("draw_line", dict(zip(("x1", "y1", "x2", "y2"), side, strict=True))) for side in sides]


def play(run, task, agent, calls, *, thought="Thought", repeat=1, stop=True, metrics=None):
    who = Identity(name=agent, model=f"model-of-{agent}")
    folder = Spec.of(task, who, repeat).folder_in(run)
    with Easel(task, folder, spec=Spec.of(task, who, repeat)) as easel:
        for number, call in enumerate(calls, 1):
            tokens = Tokens(input=1000, cached=250, output=10)
            reasoning = f"{thought} {number}"
            easel.record(Turn(reasoning=reasoning, tokens=tokens, cost=0.01, raw="signed-state"))
            easel.call(*call)
        if stop:
            easel.call("stop")
    grade_episode(folder, metrics)
    return folder


def page_of(site, folder):
    return site.out / "drawings" / key_of(site.run, folder) / "index.html"


@contextmanager
def viewing(run):
    with Viewer(Site(run), 0) as viewer:
        threading.Thread(target=viewer.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield viewer
        finally:
            viewer.shutdown()
