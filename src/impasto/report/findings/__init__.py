"""Findings: what a run shows besides a ranking. Each appears only if the data supports it."""

from collections.abc import Sequence
from pathlib import Path

from impasto.report.boards import Board
from impasto.report.findings import contrasts, curves, judged, process, subjects
from impasto.report.findings.panels import Finding
from impasto.report.findings.repeats import spread
from impasto.report.findings.shortcuts import shortcuts


def findings_of(site: Path | None, boards: Sequence[Board]) -> list[Finding]:
    """One without panels says what it would take. Heat maps need a site to be written to."""
    return [
        subjects.tiers(boards),
        subjects.kinds(boards),
        curves.likeness_by_step(boards),
        curves.ssim_by_view(boards),
        process.plateau(boards),
        process.tool_mix(boards),
        process.failure_modes(boards),
        *([spread(site, boards)] if site else []),
        contrasts.stages(boards),
        judged.correlations(boards),
        judged.painterly_gap(boards),
        shortcuts(boards),
        contrasts.harnesses(boards),
        contrasts.media(boards),
        subjects.targets(boards),
        subjects.composition(boards),
    ]
