"""What the overview pages need of each episode. It is read again only when the episode changes."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from impasto.core.episode import FINAL_PNG, GRADES, JOURNAL, RESULT, SPEC, Episode
from impasto.core.events import SCORED
from impasto.core.grade import Grade, Scale
from impasto.core.medium import scorer_for
from impasto.errors import InputError, describe
from impasto.files import digest_of, read_stored_json
from impasto.runs.results import Row, best_grades, read_results, read_row
from impasto.text import without_folders

_COUNTS = TypeAdapter(dict[str, int])
_POINTS = TypeAdapter(list[tuple[int, float]])
_MOST_POINTS = 60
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
    curve: list[tuple[int, float]] = []
    """Likeness after some of its steps, the last among them."""
    view_ssims: list[float] = []
    picture_scores: dict[str, float | None] = {}
    """For work that broke its medium's rules: what its picture would have scored."""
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
        curve = _POINTS.validate_python(process.get("curve", []))
        entry.curve = curve[:: -1 - len(curve) // _MOST_POINTS][::-1]
        views = details_of(grades["view-ssim"][0]) if "view-ssim" in grades else {}
        entry.view_ssims = [score for _, score in _POINTS.validate_python(views.get("views", []))]
        with suppress(InputError):
            if episode.result.verdict.disqualified and (scorer := scorer_for(episode.task)):
                entry.picture_scores = dict(scorer.scores(episode.drawing))
        return entry

    @property
    def labels(self) -> dict[str, Any]:
        """What its results can be grouped by."""
        return {"task": self.row.task} | self.row.labels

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


def read_entries(runs: Sequence[Path], judge: str | None) -> tuple[list[Entry], list[str]]:
    """For use without a site. Also says why any episode could not be read."""
    rows, damaged = read_results(runs, judge)
    entries, problems = [], list(damaged.values())
    for row in rows:
        shown = row.grades["judge"].basis.get("judge") if "judge" in row.grades else judge
        try:
            entries.append(Entry.of(Episode(row.episode), row.episode, shown))
        except ValueError as damage:
            problems.append(f"{row.episode} is damaged: {describe(damage)}")
    return entries, problems


def key_of(run: Path, folder: Path, place: int = 0) -> str:
    """`place` is the run's among those of one site."""
    return digest_of("/" * place + folder.relative_to(run).as_posix())[:16]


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
