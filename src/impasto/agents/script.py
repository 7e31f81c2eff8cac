"""`script:CALLS.jsonl` makes the calls in a file. A folder holds a file for each task."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from impasto.agents.task_files import TaskFiles
from impasto.core.action import Call
from impasto.core.agent import Agent, AgentFactory, scripted_agent
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.errors import InputError, suggest
from impasto.files import digest_of, read_text

_FILE = "calls.jsonl"
_EXAMPLE = '{"tool": "stop", "args": {}}'


class Script(AgentFactory):
    local = True

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        if not spec.argument:
            raise InputError("The script agent needs a file, as in script:calls.jsonl.")
        self._files = TaskFiles(Path(spec.argument))
        self._read = cache(_read)

    def identity(self, task: Task) -> Identity:
        # Results take a folder of programs or scripts for one agent, by the name of this setting.
        setting = "program" if self._files.path.is_dir() else "script"
        _, digest = self._read(self._files.for_task(task, _FILE))
        return Identity(name=self.spec.label or self.spec.name, settings={setting: digest})

    def agent(self, task: Task, caps: Caps) -> Agent:
        calls, _ = self._read(self._files.for_task(task, _FILE))
        return scripted_agent(lambda easel: calls, caps)


def _read(path: Path) -> tuple[list[Call], str]:
    calls = parse_script(read_text(path), str(path))
    return calls, digest_of(calls)[:16]


def parse_script(text: str, source: str) -> list[Call]:
    """Read JSON calls: one a line, spread over lines, or all in one array."""
    decoder = json.JSONDecoder()
    calls, at, line = [], 0, 1
    while at < len(text):
        end = at + 1
        if not text[at].isspace() and text[at] != ",":
            try:
                value, end = decoder.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "it is too large")
                raise InputError(f"{source}, line {line}, is not valid JSON: {cause}.") from None
            entries = value if isinstance(value, list) else [value]
            calls += [_call(entry, f"{source}, line {line},") for entry in entries]
        line += text.count("\n", at, end)
        at = end
    return calls


def _call(entry: Any, where: str) -> Call:
    if not isinstance(entry, dict) or not isinstance(entry.get("tool"), str):
        raise InputError(f'{where} names no "tool"; a call looks like {_EXAMPLE}.')
    if "args" not in entry and (unknown := sorted(entry.keys() - {"tool"})):
        raise InputError(f"{where} has the key {unknown[0]!r}; {suggest(unknown[0], ['args'])}")
    return Call(entry["tool"], entry.get("args"))


AGENT = Script
