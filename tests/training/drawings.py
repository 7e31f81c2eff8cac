"""Completions of known quality for a training row."""

import json

from impasto.core.medium import find_medium
from impasto.training.task_names import TaskName

MEDIA = "ink", "pencil", "code"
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


def program(row):
    """A program that joins the points of the true strokes."""
    lines = []
    for stroke in task_of(row).key.strokes_to_draw():
        args = stroke["args"]
        points = args.get("points") or [(args["x1"], args["y1"]), (args["x2"], args["y2"])]
        path = "M" + "L".join(f"{x} {y}" for x, y in points)
        lines.append(f"ctx.strokeStyle = '{args['color']}'; ctx.stroke(new Path2D('{path}'));")
    return "\n".join(["ctx.lineWidth = 1.5;", *lines])


def fenced(source, language="js"):
    return f"Here it is.\n```{language}\n{source}\n```\nDone."
