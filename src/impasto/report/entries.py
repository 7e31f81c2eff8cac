"""What the overview pages need of each episode. It is read again only when the episode changes."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from impasto.core.episode import FINAL_PNG, GRADES, JOURNAL, RESULT, SPEC, Episode
from impasto.core.events import FINAL
from impasto.core.grade import Grade, Scale
from impasto.errors import InputError
from impasto.files import digest_of, read_json
from impasto.report.scores import SCORES
from impasto.runs.results import Row, read_row

_REFERENCES = ("blank", "baseline", "oracle", "oracle:noisy")
_FOLDERS = re.compile(r"(?<![\w/\\.…])(?:[A-Za-z]:)?[/\\](?:[^\s/\\:'\"]+[/\\])+")


class Entry(BaseModel):
    key: str
    """Names its folder in the site."""
    row: Row
    folder: Path = Field(default=Path(), exclude=True)
    """Never stored in the site: its name may spell out where a script was kept."""
    credit: str = ""
    url: str | None = None
    tools: dict[str, int] = {}
    scales: dict[str, Scale] = {}
    """Of the scores that rank, and that the report has no column of its own for."""
    has_picture: bool = False
    has_target: bool = False

    @classmethod
    def of(cls, episode: Episode, key: str, judge: str | None) -> "Entry":
        row, provenance = read_row(episode, judge), episode.spec.provenance
        row.episode, row.reason = key, without_folders(row.reason)
        row.agent = re.sub(r"^([\w-]+):(?:[A-Za-z]:)?[/\\](?:.*[/\\])?", r"\1:", row.agent)
        row.model = row.model and without_folders(row.model)
        row.settings = {name: _short(value) for name, value in row.settings.items()}
        for note in row.grades.values():
            note.error = note.error and without_folders(note.error)
        grades, url = used_grades(episode, row), str(provenance.get("url"))
        process = details_of(grades["process"][0]) if "process" in grades else {}
        return cls(
            key=key,
            folder=episode.folder,
            row=row,
            credit=str(provenance.get("credit") or ""),
            url=url if re.match(r"https?://", url) else None,
            tools=process.get("tools", {}),
            scales={
                score: scale
                for metric, (_, grade) in grades.items()
                if metric not in ("pixels", "process", "strokes", "answers", "failure-modes")
                for score, scale in grade.scales.items()
                if score not in SCORES and scale.higher_is_better is not None
            },
        )

    @property
    def scored(self) -> bool:
        return self.row.status in FINAL

    @property
    def is_reference(self) -> bool:
        return self.row.model is None and self.row.agent in _REFERENCES

    @property
    def target(self) -> str:
        """Names the target's pictures in the site."""
        return digest_of([self.row.target_hash, self.row.size])[:16]

    @property
    def subject(self) -> str:
        """The same for every drawing of one task, in any medium and at any size."""
        return digest_of([self.row.suite, self.row.task])[:16]


def key_of(run: Path, folder: Path) -> str:
    return digest_of(folder.relative_to(run).as_posix())[:16]


def stamp_of(folder: Path) -> str:
    """Changes whenever anything that the report shows of an episode does."""
    names = [SPEC, JOURNAL, RESULT, FINAL_PNG, "target.png", "painting.js"]
    with suppress(OSError):
        for grade in sorted(path.name for path in os.scandir(folder / GRADES)):
            names += [f"{GRADES}/{grade}/grade.json", f"{GRADES}/{grade}/details.json"]
    facts = []
    for name in names:
        with suppress(OSError):
            stat = os.lstat(f"{folder}/{name}")
            facts.append((name, stat.st_size, stat.st_mtime_ns))
    return digest_of(facts)[:16]


def used_grades(episode: Episode, row: Row) -> dict[str, tuple[Path, Grade]]:
    """By metric, the grades that a row's scores came from, with their folders."""
    return {
        grade.metric: (folder, grade)
        for folder, grade in episode.grades().items()
        if grade.metric in row.grades and row.grades[grade.metric].basis == grade.basis
    }


def details_of(grade_folder: Path) -> dict[str, Any]:
    try:
        details = read_json(grade_folder / "details.json")
    except InputError:
        return {}
    return details if isinstance(details, dict) else {}


def without_folders(text: str) -> str:
    """A site is published, so absolute paths keep only their last part."""
    return _FOLDERS.sub("…/", text)


def agent_names(entries: Iterable[Entry]) -> dict[str, str]:
    """By `agent_id`: the agent's name, and whatever tells it from others of that name."""
    traits: dict[str, dict[str, dict[str, str]]] = {}
    for entry in entries:
        row = entry.row
        namesakes = traits.setdefault(row.agent, {})
        if row.agent_id not in namesakes:
            # A folder of programs is one agent, although each task has its own program.
            settings = {name: value for name, value in row.settings.items() if name != "program"}
            namesakes[row.agent_id] = {"model": str(row.model), "harness": row.harness, **settings}
    names = {}
    for name, namesakes in traits.items():
        every = dict.fromkeys(trait for facts in namesakes.values() for trait in facts)
        telling = [t for t in every if len({facts.get(t) for facts in namesakes.values()}) > 1]
        for agent_id, facts in namesakes.items():
            words = ", ".join(f"{trait} {facts.get(trait, 'unset')}" for trait in telling)
            names[agent_id] = f"{name} ({words})" if words else name
    return names


def _short(value: Any) -> str:
    """Nested settings, such as a request's extra body, may hold secrets."""
    text = value if isinstance(value, str) else json.dumps(value)
    return digest_of(value)[:6] if isinstance(value, dict | list) or len(text) > 24 else text
