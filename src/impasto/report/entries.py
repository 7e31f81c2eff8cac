"""What the overview pages need of each episode. It is read again only when the episode changes."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from impasto.core.episode import FINAL_PNG, GRADES, JOURNAL, RESULT, SPEC, Episode
from impasto.core.events import SCORED
from impasto.core.grade import Grade, Scale
from impasto.errors import InputError
from impasto.files import digest_of, read_stored_json
from impasto.runs.results import Row, best_grades, read_row
from impasto.text import without_folders

_COUNTS = TypeAdapter(dict[str, int])
_REFERENCES = ("blank", "baseline", "oracle", "oracle:noisy")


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
    has_picture: bool = False
    has_target: bool = False

    @classmethod
    def of_row(cls, row: Row, key: str) -> "Entry":
        """With a copy of the row that can be published: it holds no path of this machine."""
        notes = {
            name: note.model_copy(update={"error": note.error and without_folders(note.error)})
            for name, note in row.grades.items()
        }
        public = {
            "episode": key,
            "agent": re.sub(r"^([\w-]+):(?:[A-Za-z]:)?[/\\](?:.*[/\\])?", r"\1:", row.agent),
            "model": row.model and without_folders(row.model),
            "served": [without_folders(name) for name in row.served],
            "reason": without_folders(row.reason),
            "damage": row.damage and without_folders(row.damage),
            "settings": {name: _short(value) for name, value in row.settings.items()},
            "grades": notes,
        }
        return cls(
            key=key, folder=Path(row.episode), row=row.model_copy(update=public), scales=row.scales
        )

    @classmethod
    def of(cls, episode: Episode, key: str, judge: str | None) -> "Entry":
        entry, provenance = cls.of_row(read_row(episode, judge), key), episode.spec.provenance
        grades, url = used_grades(episode, entry.row), str(provenance.get("url"))
        process = details_of(grades["process"][0]) if "process" in grades else {}
        entry.credit = str(provenance.get("credit") or "")
        entry.url = url if re.match(r"https?://", url) else None
        entry.tools = _COUNTS.validate_python(process.get("tools", {}))
        return entry

    @property
    def scored(self) -> bool:
        return self.row.status in SCORED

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
    names = [SPEC, JOURNAL, RESULT, FINAL_PNG, "target.png"]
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
    judged = row.grades.get("judge")
    best = best_grades(episode, judged.basis.get("judge") if judged else None)
    return {metric: pair for metric, pair in best.items() if metric in row.grades}


def details_of(grade_folder: Path) -> dict[str, Any]:
    try:
        details = read_stored_json(grade_folder / "details.json")
    except InputError:
        return {}
    return details if isinstance(details, dict) else {}


def _short(value: Any) -> str:
    """Nested settings, such as a request's extra body, may hold secrets."""
    text = value if isinstance(value, str) else json.dumps(value)
    return digest_of(value)[:6] if isinstance(value, dict | list) or len(text) > 24 else text
