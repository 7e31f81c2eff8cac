"""The batch file of the original ink harness, Printing Machines, read as plans."""

import logging
from pathlib import Path
from typing import Any

from impasto.errors import InputError, suggest
from impasto.files import located, read_json
from impasto.runs.plan import Plan

ORIGINAL_LIMITS = {"max_width": 10, "max_polyline_points": 12, "max_spline_points": 8}
OPTIONS = {
    "grid": "grid",
    "show_grid": "grid",
    "enable_reset": "reset",
    "actions_per_turn": "actions_per_turn",
    "fixed_style": "fixed_style",
    "enable_notes": "notes",
    "max_consecutive_notes": "max_consecutive_notes",
}
_NOT_CARRIED_OVER = {
    "focus_mode": "a model is shown its own earlier actions instead",
    "compute_all_metrics": "add `--metric clip --metric lpips`",
}
_KEYS = {
    *("model", "task_type", "target", "text_prompt_id", "text_prompt", "canvas_size"),
    *("max_actions", "output_dir", "save_snapshots", "log_reasoning", "run_name", "focus_window"),
    *OPTIONS,
    *_NOT_CARRIED_OVER,
}

logger = logging.getLogger(__name__)


def is_batch_file(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() == ".json" and ".works" not in path.suffixes


def read_batch(path: Path) -> list[Plan]:
    entries = read_json(path)
    if not isinstance(entries, list) or not entries:
        raise InputError(f"{path} is not a batch file, which is a JSON array of runs.")
    plans = [_plan(entry, path, f"{path}, entry {n},") for n, entry in enumerate(entries, 1)]
    for key, instead in _NOT_CARRIED_OVER.items():
        if any(entry.get(key) for entry in entries):
            logger.warning(f"`{key}` in {path} has no effect here: {instead}.")
    if folder := next((entry["output_dir"] for entry in entries if entry.get("output_dir")), None):
        return [
            plan.model_copy(update={"out": located(str(folder), path.parent)}) for plan in plans
        ]
    return plans


def original_options(config: dict[str, Any]) -> dict[str, Any]:
    given = {ours: config[key] for key, ours in OPTIONS.items() if config.get(key) is not None}
    return ORIGINAL_LIMITS | {"max_consecutive_notes": 3, "published_tools": True} | given


def _plan(entry: Any, path: Path, where: str) -> Plan:
    if not isinstance(entry, dict):
        raise InputError(f"{where} is not a JSON object.")
    for key in entry.keys() - _KEYS:
        raise InputError(f"{where} has an unknown key {key!r}; {suggest(key, _KEYS)}")
    if not isinstance(entry.get("model"), str):
        raise InputError(f"{where} names no `model`.")
    side = entry.get("canvas_size") or 1024
    plan = {
        "agents": [{"name": f"openrouter:{entry['model']}"}],
        "media": ["ink"],
        "size": f"{side}x{side}",
        "max_actions": entry.get("max_actions"),
        "options": original_options(entry),
    }
    return Plan.parse(plan | _subject(entry, path.parent, where), where.rstrip(","))


def _subject(entry: dict[str, Any], base: Path, where: str) -> dict[str, Any]:
    kinds = ("target_image", "text_prompt")
    kind = str(entry.get("task_type") or kinds[0 if entry.get("target") else 1])
    if kind not in kinds:
        raise InputError(f"{where} has the `task_type` {kind!r}; {suggest(kind, kinds)}")
    if kind == "target_image" and entry.get("target"):
        return {"targets": [str(_target_file(str(entry["target"]), base))]}
    if kind == "text_prompt" and entry.get("text_prompt"):
        return {"prompts": [entry["text_prompt"]]}
    if kind == "text_prompt" and entry.get("text_prompt_id"):
        words = str(entry["text_prompt_id"]).replace("_", " ").replace("-", " ")
        logger.warning(f"{where} has only a prompt's id, so its prompt is {words!r}.")
        return {"prompts": [words]}
    raise InputError(f"{where} names no `{'target' if kind == kinds[0] else 'text_prompt_id'}`.")


def _target_file(name: str, base: Path) -> Path:
    """A target is a path, or the bare name of a picture beside the file or under targets/."""
    folders, suffixes = (base, base / "targets", Path()), ("", ".png", ".jpg", ".jpeg")
    paths = [located(name + suffix, folder) for folder in folders for suffix in suffixes]
    return next((path for path in paths if path.is_file()), paths[0])
