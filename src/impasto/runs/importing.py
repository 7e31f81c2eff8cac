"""Run folders of the original ink harness, Printing Machines, turned into episodes."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from impasto.core.easel import Easel
from impasto.core.episode import JOURNAL, RESULT
from impasto.core.events import End, Event, Request, Result, Status, Turn
from impasto.core.recorder import Recorder
from impasto.core.spec import Identity, Spec
from impasto.core.task import Task, file_task
from impasto.errors import InputError
from impasto.files import digest_of, read_json, read_text, slug
from impasto.imaging import Size
from impasto.imaging.png import encode_png
from impasto.imaging.read import read_image
from impasto.runs.printing_machines import original_options

HARNESS = "printing-machines"
CONFIG = "run_config.json"

_STATUS_BY_STOP_REASON: dict[str, Status] = {
    "stop_called": "finished",
    "budget_exhausted": "finished",
    "no_action": "forfeit",
    "unrecognized_action": "forfeit",
    "error": "error",
}


def run_folders(root: Path) -> list[Path]:
    if not root.is_dir():
        raise InputError(f"{root} {'is not a folder' if root.exists() else 'does not exist'}.")
    if not (found := sorted(path.parent for path in root.rglob(CONFIG))):
        raise InputError(f"{root} holds no run of Printing Machines: there is no {CONFIG}.")
    return found


def import_run(source: Path, out: Path) -> Path:
    """The final picture is kept as it is: that harness drew, and undid, a little differently."""
    config = _table(source / CONFIG)
    outcome = _table(source / "result.json") if (source / "result.json").exists() else {}
    actions = _read_actions(source / "actions.jsonl")
    final = read_image(source / "final.png")
    task = _task(source, config, (final.shape[1], final.shape[0])).checked()
    model = str(config.get("model") or "unknown")
    ours = Spec.of(task, Identity(name=model, model=model, harness=HARNESS))
    spec = ours.model_copy(
        update={
            "id": digest_of([config, actions, ours.pictures])[:16],
            "medium_version": HARNESS,
            "harness_version": HARNESS,
            "tools": None,
            "instructions": str(config.get("system_prompt", "")),
        }
    )
    folder = spec.folder_in(out)
    if (folder / RESULT).exists():
        return folder

    events = list(_events(task, actions, config.get("timestamp")))
    reason = str(outcome.get("stop_reason", "none"))
    status = _STATUS_BY_STOP_REASON.get(reason, "paused")
    at = events[-1].at if events else 0.0
    events.append(End(at=at, status=status, reason=f"Imported with stop reason {reason}."))
    (folder / JOURNAL).unlink(missing_ok=True)  # Only an import that was cut short leaves one.
    recorder = Recorder(folder, spec, task)
    try:
        recorder.save_picture(encode_png(final))
        for event in events:
            recorder.append(event)
        recorder.save_result(Result.of(events))
    finally:
        recorder.close()
    return folder


def _table(path: Path) -> dict[str, Any]:
    if not isinstance(table := read_json(path), dict):
        raise InputError(f"{path} does not hold a JSON object.")
    return table


def _read_actions(path: Path) -> list[dict[str, Any]]:
    lines = read_text(path).split("\n")
    actions: list[dict[str, Any]] = []
    for number, line in enumerate(lines, 1):
        try:
            action = json.loads(line)
        except ValueError:
            if not line.strip() or (number == len(lines) and actions):
                continue  # A blank line, or a last one that a crash tore.
            action = None
        if not isinstance(action, dict) or "type" not in action:
            raise InputError(f"{path}, line {number}, is not an action with a `type`.")
        actions.append(action)
    return actions


def _task(source: Path, config: dict[str, Any], size: Size) -> Task:
    name = str(config.get("run_target") or source.name)
    if config.get("task_type") == "text_prompt":
        task = Task.from_prompt(str(config.get("text_prompt") or name), size=size)
    else:
        task = file_task(source / "target.png", "ink", size)
        task = replace(task, id=task.id.replace("target", slug(name)), title=name)
    budget = config.get("max_actions")
    options = original_options(config) | {"max_width": 256, "max_consecutive_notes": None}
    return replace(task, max_actions=budget if isinstance(budget, int) else None, options=options)


def _events(task: Task, actions: list[dict[str, Any]], began: Any) -> Iterator[Event]:
    """An easel with room for every action tells which of them drew."""
    easel, at = Easel(replace(task, max_actions=len(actions) + 1)), 0.0
    for number, action in enumerate(actions, 1):
        if easel.done:
            return
        args = action.get("params") or {}
        if action["type"] == "update_notes":
            args = {"notes": action.get("notes_content", "")}
        with suppress(KeyError, TypeError, ValueError):
            since = datetime.fromisoformat(action["timestamp"]) - datetime.fromisoformat(began)
            at = max(at, round(since.total_seconds(), 3))
        call = Request(id=str(number), tool=str(action["type"]), args=args)
        reasoning, focus = (
            str(action.get("reasoning") or ""),
            str(action.get("focus_summary") or ""),
        )
        yield Turn(at=at, reasoning=reasoning, text=focus, calls=[call])
        easel.call(call.tool, args, call_id=call.id)
        step = easel.steps[-1]
        text = step.text if step.refused else ""
        yield step.model_copy(update={"at": at, "args": args, "text": text})
