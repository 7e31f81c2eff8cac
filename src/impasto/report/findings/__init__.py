"""Findings: what a run shows besides a ranking. Each appears only if the data supports it."""

from collections.abc import Sequence
from pathlib import Path

from impasto.report.boards import Board
from impasto.report.findings import contrasts, judged, process, subjects
from impasto.report.findings.panels import Finding
from impasto.report.findings.repeats import spread


def findings_of(out: Path, boards: Sequence[Board]) -> list[Finding]:
    """All of them. One without panels says what it would take."""
    return [
        process.tool_mix(boards),
        process.plateau(boards),
        spread(out, boards),
        subjects.tiers(boards),
        contrasts.stages(boards),
        process.failure_modes(boards),
        judged.correlations(boards),
        judged.painterly_gap(boards),
        contrasts.harnesses(boards),
        contrasts.media(boards),
        subjects.kinds(boards),
    ]
