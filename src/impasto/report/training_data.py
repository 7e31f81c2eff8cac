"""Episodes as multi-turn conversations with pictures and tool calls, in Parquet."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from impasto.adapters.chat import Content, opening
from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.events import Step, Turn
from impasto.core.replay import is_untouched
from impasto.core.views import is_of_target
from impasto.errors import InputError
from impasto.report.entries import Entry
from impasto.runs.results import Row
from impasto.suites.lookup import is_evaluation_task

_TEXT = pa.string()
_CALL = pa.struct(
    {"id": _TEXT, "type": _TEXT, "function": pa.struct({"name": _TEXT, "arguments": _TEXT})}
)
_MESSAGE = pa.struct(
    {
        "role": _TEXT,
        "content": pa.list_(pa.struct({"type": _TEXT, "text": _TEXT})),
        "reasoning": _TEXT,
        "tool_calls": pa.list_(_CALL),
        "tool_call_id": _TEXT,
    }
)
_LABELS = (
    *("id", "task", "suite", "medium", "medium_version", "agent", "served"),
    *("created", "impasto_version", "harness_version", "prompt_hash"),
)
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(_LABELS, _TEXT),
        "score": pa.float64(),
        "messages": pa.list_(_MESSAGE),
        "images": pa.list_(pa.struct({"bytes": pa.binary(), "path": _TEXT})),
        "tools": _TEXT,
    },
    # This tells Hugging Face `datasets` to decode the column as pictures.
    {"huggingface": json.dumps({"info": {"features": {"images": [{"_type": "Image"}]}}})},
)


def write_dataset(examples: Iterable[dict[str, Any]], path: Path) -> int:
    return write_parquet(examples, _SCHEMA, path, rows_in_a_group=1)


def write_parquet(
    rows: Iterable[dict[str, Any]], schema: pa.Schema, path: Path, rows_in_a_group: int
) -> int:
    """Holds one group of rows in memory at a time, and returns how many rows there were."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, count, left = path.with_name(f".{path.name}.part"), 0, iter(rows)
    try:
        with pq.ParquetWriter(draft, schema) as writer:
            while group := list(islice(left, rows_in_a_group)):
                writer.write_table(pa.Table.from_pylist(group, schema))
                count += len(group)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return count


def why_left_out(row: Row, last_step: int | None, include_evaluation: bool) -> str | None:
    """Why an episode is not fit to train on, in words that follow a count."""
    if row.status != "finished":
        return "not finished"
    if not include_evaluation and is_evaluation_task(row.suite, row.task):
        return "on evaluation tasks (--include-evaluation keeps them)"
    episode = Episode(row.episode)
    if episode.medium is None:
        return "in a medium that is not installed"
    if episode.damage(thorough=True):
        return "damaged"
    if episode.task.is_question:
        return None if row.actions else "without an answer"
    return "blank" if last_step == 0 or is_untouched(episode) else None


def example_of(
    row: Row, score: float | None, last_step: int | None, glances: int
) -> dict[str, Any]:
    """Up to `glances` strokes are answered with the canvas, besides the views asked for."""
    episode = Episode(row.episode)
    easel = Easel(episode.task)
    images: list[dict[str, bytes]] = []

    def message(role: str, content: Content, **more: Any) -> dict[str, Any]:
        images.extend({"bytes": item} for item in content if isinstance(item, bytes))
        parts = [
            {"type": "text", "text": item} if isinstance(item, str) else {"type": "image"}
            for item in content
            if item
        ]
        return {"role": role, "content": parts, **more}

    messages = [message("system", [episode.spec.instructions]), message("user", opening(easel))]
    own_views = tuple(filterfalse(is_of_target, easel.opening_views(blank_canvas=True)))
    taken = list(_taken(episode, last_step))
    changes = [number for number, (_, step) in enumerate(taken) if step.changed]
    picks = np.linspace(len(changes) - 1, 0, min(len(changes), glances)).round().astype(int)
    glanced = {changes[pick] for pick in picks}
    can_replay = True
    for number, (turn, step) in enumerate(taken):
        try:
            easel.redo(step)
        except InputError:
            can_replay = False  # Today's medium lacks this call, so the rest has no pictures.
        function = {"name": step.tool, "arguments": json.dumps(step.args)}
        call = {"id": f"call_{number + 1}", "type": "function", "function": function}
        said = message(
            "assistant", [turn.text], reasoning=turn.reasoning or None, tool_calls=[call]
        )
        shown = step.shown or (own_views if number in glanced else ())
        shown = shown if can_replay else ()
        reply = message("tool", [step.text, *map(easel.view, shown)], tool_call_id=call["id"])
        messages += [said, reply]
    tools = [
        {"type": "function", "function": asdict(tool)} for tool in episode.spec.tools or easel.tools
    ]
    public = Entry.of_row(row, row.id).row.model_dump(mode="json")
    public |= {"served": ", ".join(public["served"]), "medium_version": str(row.medium_version)}
    labels = {name: public[name] for name in _LABELS}
    return labels | {
        "score": score,
        "messages": messages,
        "images": images,
        "tools": json.dumps(tools),
    }


def _taken(episode: Episode, last_step: int | None) -> Iterator[tuple[Turn, Step]]:
    """The calls that were not refused, each with what a model said before it, and then a stop."""
    turn, steps, spent, tool = Turn(), 0, 0, ""
    for event in episode.events():
        if steps == last_step:
            break
        if isinstance(event, Turn):
            turn = event
        elif isinstance(event, Step):
            steps += 1
            if not event.refused:
                yield turn, event
                turn, spent, tool = Turn(), spent + event.spent, event.tool
    if tool not in ("stop", "answer") and spent < episode.spec.max_actions:
        yield Turn(), Step(tool="stop", args={}, text="Finished.")
