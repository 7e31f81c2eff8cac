"""One episode's page, with its replay and its pictures."""

import importlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from impasto.core.canvas import Verdict
from impasto.core.episode import FINAL_PNG, Episode
from impasto.core.events import Event, Step
from impasto.core.grade import RULES, Grade
from impasto.core.panel import MediumPanel
from impasto.errors import InputError, describe
from impasto.files import read_bytes, slug
from impasto.report.entries import Entry, details_of, used_grades
from impasto.report.frames import replay_of
from impasto.report.pages import data_script, publish, render, render_file
from impasto.report.pictures import THUMBNAIL, own_file, own_picture, webp
from impasto.report.scores import Score
from impasto.report.statistics import grouped
from impasto.report.transcript import transcript_of
from impasto.text import without_folders

_MOST_COLOURED_CHARACTERS = 100_000
_EDIT_SIDE = 640


def write_episode(runs: Sequence[Path], home: Path, entry: Entry) -> str | None:
    """Returns what went wrong, if anything. The page then says so, and no other page suffers."""
    try:
        page, problem = _page(runs, home, entry), None
    except OSError:
        raise
    except Exception as error:
        problem = without_folders(describe(error))
        page = render("damaged.html", runs, up="../../", entry=entry, problem=problem)
    publish(home / "index.html", page)
    return problem


def _page(runs: Sequence[Path], home: Path, entry: Entry) -> str:
    episode = Episode(entry.folder)
    events, problems = _readable_events(episode)
    grades = used_grades(episode, entry.row)
    details = {metric: details_of(folder) for metric, (folder, _) in grades.items()}
    steps = [event for event in events if isinstance(event, Step)]
    problems += _write_replay(episode, home, entry, steps, details.get("process", {}))
    verdict, source = None, Markup()
    with suppress(InputError):
        verdict = episode.result.verdict
    with suppress(InputError):
        if file := episode.medium and episode.medium.source:
            text = read_bytes(own_file(episode.folder, file.file), file.max_bytes)
            source = _coloured(text.decode(errors="replace"), file.language)
    try:
        panel = _write_panel(episode, home, entry)
    except InputError as damage:
        panel, problems = None, [*problems, str(damage)]
    probe = details.get("editability", {})
    return render(
        "episode.html",
        runs,
        up="../../",
        entry=entry,
        row=entry.row,
        spec=episode.spec,
        problems=[without_folders(problem) for problem in problems if problem],
        steps=len(steps),
        headline=[
            Score.of(name, scale)
            for name, scale in entry.scales.items()
            if entry.row.scores.get(name) is not None and scale.is_listed
        ],
        grades={metric: grade for metric, (_, grade) in grades.items()},
        details=details,
        transcript=transcript_of(events),
        source=source,
        panel=panel,
        evidence=_evidence(episode, grades, verdict, home),
        invariants=verdict.details.get("invariants", []) if verdict else [],
        rubric=_tree(details.get("judge", {}).get("criteria", [])),
        edits=_edits(grades["editability"][0], home, probe.get("edits", [])) if probe else [],
    )


def _readable_events(episode: Episode) -> tuple[list[Event], list[str]]:
    events: list[Event] = []
    try:
        events.extend(episode.events())
    except InputError as damage:
        return events, [f"{damage} What comes before that line is shown."]
    return events, []


def _write_replay(
    episode: Episode, home: Path, entry: Entry, steps: list[Step], process: dict[str, Any]
) -> list[str]:
    final = own_picture(episode.folder, FINAL_PNG) if entry.scored else None
    notes = ["The stored picture is missing or damaged."] if entry.scored and final is None else []
    if entry.row.target_hash and not entry.has_target and not episode.is_withheld:
        notes.append("The target is missing or damaged.")
    replay = replay_of(episode, steps, final)
    publish(home / "final.webp", webp(replay.last if final is None else final))
    height, width = replay.last.shape[:2]
    data = {
        "size": [width, height],
        "frames": replay.frames,
        "note": without_folders(replay.note),
        "curve": process.get("curve", []),
        "peak": entry.row.scores.get("peak_step"),
    }
    publish(home / "replay.js", data_script("impastoReplay", data))
    return notes


def _write_panel(episode: Episode, home: Path, entry: Entry) -> dict[str, Any] | None:
    """Publish what the medium adds to the page, and return its markup and its assets' names."""
    medium = episode.medium
    if not (medium and medium.panel and entry.scored):
        return None
    for file in episode.folder.iterdir():
        own_file(episode.folder, file.name)
    panel: MediumPanel = importlib.import_module(medium.panel).panel(episode.task, episode.drawing)
    assets = {f"{slug(episode.spec.medium)}-{path.name}": path for path in panel.assets}
    for name, path in assets.items():
        publish(home.parents[1] / "assets" / name, path.read_bytes())
    for name, content in panel.downloads.items():
        publish(home / name, content)
    publish(home / "panel.js", data_script("impastoPanel", panel.data))
    markup = render_file(panel.template, row=entry.row, **panel.values)
    return {"markup": markup, "assets": list(assets)}


def _coloured(source: str, language: str) -> Markup:
    """Pygments escapes the text. Each line becomes a span that can be linked to."""
    if len(source) > _MOST_COLOURED_CHARACTERS or not source:
        return Markup.escape(source)
    formatter = HtmlFormatter(nowrap=True)
    lines = (
        highlight(source, get_lexer_by_name(language, stripnl=False), formatter)
        .removesuffix("\n")
        .split("\n")
    )
    template = Markup('<span class="line" id="line-{}">{}\n</span>')
    return Markup().join(template.format(n, Markup(line)) for n, line in enumerate(lines, 1))


def _evidence(
    episode: Episode, grades: dict[str, tuple[Path, Grade]], verdict: Verdict | None, home: Path
) -> str | None:
    """Publish the picture that shows why the work was disqualified, and return its name."""
    folder = grades[RULES][0] if RULES in grades else episode.folder
    if (
        verdict
        and verdict.evidence
        and (pixels := own_picture(folder, verdict.evidence)) is not None
    ):
        publish(home / "evidence.webp", webp(pixels))
        return "evidence.webp"
    return None


def _tree(criteria: list[dict[str, Any]]) -> dict[str, dict[str, list[dict[str, Any]]]]:
    dimensions = grouped((criterion["dimension"], criterion) for criterion in criteria)
    return {
        name: grouped((leaf["category"], leaf) for leaf in leaves)
        for name, leaves in dimensions.items()
    }


def _edits(folder: Path, home: Path, edits: list[dict[str, Any]]) -> list[dict[str, Any]]:
    published: dict[str, str] = {}
    for name in dict.fromkeys(
        edit.get(role) for edit in edits for role in ("before", "after", "mask")
    ):
        if name and (pixels := own_picture(folder, name)) is not None:
            published[name] = f"probe-{len(published)}.webp"
            publish(home / published[name], webp(pixels, _EDIT_SIDE))
    captions = {"before": "Before", "after": "After", "mask": "Changed pixels"}
    return [
        edit
        | {
            "pictures": {
                caption: published[edit[role]]
                for role, caption in captions.items()
                if edit.get(role) in published
            }
        }
        for edit in edits
    ]


def write_thumbnails(site: Path, entry: Entry) -> None:
    """Notes in the entry which pictures there are."""
    if (final := own_picture(entry.folder, FINAL_PNG)) is not None:
        publish(site / "drawings" / entry.key / "small.webp", webp(final, THUMBNAIL, 78))
        entry.has_picture = True
    small = site / "targets" / f"{entry.target}-small.webp"
    if (
        entry.row.target_hash
        and not small.exists()
        and (target := own_picture(entry.folder, "target.png")) is not None
    ):
        publish(small.with_name(f"{entry.target}.webp"), webp(target))
        publish(small, webp(target, THUMBNAIL, 78))
    entry.has_target = small.exists()
