"""Work that broke its medium's rules, beside honest work on the same task."""

from collections.abc import Sequence
from dataclasses import replace

from impasto.report.boards import Board
from impasto.report.entries import Entry
from impasto.report.findings.panels import Cell, Finding, drawers, tables
from impasto.report.scores import LIKENESS, Score
from impasto.report.statistics import Estimate, grouped

_MOST_ROWS = 100
_OF_THE_PICTURE = (LIKENESS, Score("ssim", "SSIM"))
_OF_HONEST_WORK = ("visual", "editability")


def shortcuts(boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        drawn = [(agent, entry) for agent, own in drawers(board).items() for entry in own]
        honest = grouped((e.row.task, (a, e)) for a, e in drawn if e.row.status == "finished")
        broken = [(agent, e) for agent, e in drawn if e.picture_scores.get("likeness")]
        others = [board.scores[name] for name in _OF_HONEST_WORK if name in board.scores]
        rows = {}
        for task, own in grouped((e.row.task, (a, e)) for a, e in broken[:_MOST_ROWS]).items():
            best = sorted(honest.get(task, []), key=_is_best_honest)[-1:]
            for agent, entry in [*own, *best]:
                repeat = f", repeat {entry.row.repeat}" if entry.row.repeat > 1 else ""
                kind = "shortcut" if entry.picture_scores else "honest"
                shown = entry.picture_scores or entry.row.scores
                rows[f"{task}: {agent}{repeat} ({kind})"] = [
                    *(_cell(entry, score, shown.get(score.name)) for score in _OF_THE_PICTURE),
                    *(_cell(entry, s, entry.row.scores.get(s.name)) for s in (LIKENESS, *others)),
                ]
        columns = [f"{score.label} of the picture" for score in _OF_THE_PICTURE]
        columns += [f"{score.label} as counted" for score in (LIKENESS, *others)]
        note = f"The first {_MOST_ROWS} of {len(broken):,}." if len(broken) > _MOST_ROWS else ""
        panels += [replace(p, note=note) for p in tables(board.title, "Work", columns, rows)]
    about = (
        "Each program that painted a picture but broke a rule, beside the best honest painting of "
        "its task. The first columns show what the shortcut would have gained."
    )
    return Finding("Shortcuts", about, "work that broke a rule", panels, ["likeness", "ssim"])


def _is_best_honest(pair: tuple[str, Entry]) -> tuple[bool, float]:
    return not pair[1].is_reference, pair[1].row.scores.get("likeness") or 0


def _cell(entry: Entry, score: Score, value: float | None) -> Cell:
    return Cell(score, None if value is None else Estimate(value, 1), example=entry, note="")
