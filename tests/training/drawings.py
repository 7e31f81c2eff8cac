"""Completions of known quality for a training row."""

import json
import subprocess
import sys
from pathlib import Path

from impasto import training
from impasto.core import plugins
from impasto.core.medium import find_medium
from impasto.training.task_names import TaskName

MEDIA = plugins.MEDIA.names()
FLAT_PROGRAM = "ctx.fillStyle = 'teal'; ctx.fillRect(0, 0, canvas.width, canvas.height);"


def task_of(row):
    return TaskName.parse(row["task"]).task()


def as_text(calls):
    return "\n".join(json.dumps({"tool": tool, "args": args}) for tool, args in calls)


def oracle(row, noisy=False):
    task = task_of(row)
    return list(find_medium(task.medium).oracle(task, noisy=noisy))


def line(x1, y1, x2, y2, **style):
    return "draw_line", {"x1": x1, "y1": y1, "x2": x2, "y2": y2, **style}


def paths(row):
    """The colour of each true stroke, and a path that joins its points."""
    for stroke in task_of(row).key.strokes_to_draw():
        args = stroke["args"]
        points = args.get("points") or [(args["x1"], args["y1"]), (args["x2"], args["y2"])]
        yield args["color"], "M" + "L".join(f"{x} {y}" for x, y in points)


def program(row):
    lines = [f"ctx.strokeStyle = '{ink}'; ctx.stroke(new Path2D('{d}'));" for ink, d in paths(row)]
    return "\n".join(["ctx.lineWidth = 1.5;", *lines])


def document(*elements):
    opening = '<svg viewBox="0 0 256 256" fill="none" stroke-width="1.5">'
    return fenced("\n".join([opening, *elements, "</svg>"]), "svg")


def fenced(source, language="js"):
    return f"Here it is.\n```{language}\n{source}\n```\nDone."


def batch_of_every_medium():
    return {
        "completions": [as_text(find_medium(medium).examples()) for medium in MEDIA],
        "task": [training.prompts(medium, 1, size=128)[0]["task"] for medium in MEDIA],
    }


def answer_of(script, work, python=sys.executable):
    """Give JSON to a script in this folder, and read the JSON on its last line."""
    command = [python, Path(__file__).with_name(script)]
    done = subprocess.run(
        command, input=json.dumps(work), capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])
