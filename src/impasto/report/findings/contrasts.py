"""One agent or model under different conditions, on the same tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from impasto.models.providers import PROVIDERS
from impasto.report.boards import Board, means_of
from impasto.report.entries import Entry
from impasto.report.findings.panels import Cell, Finding, cell, drawers, tables
from impasto.report.scores import LIKENESS, Score
from impasto.report.statistics import estimate, grouped, paired, task_means

_STAGES = {
    "perception": ("Perception: location F", Score("location_f", "Location F")),
    "planning": ("Planning: stroke F", Score("stroke_f", "Stroke F")),
    "execution": ("Execution: stroke F", Score("stroke_f", "Stroke F")),
}

Means = Mapping[str, float]


def stages(boards: Sequence[Board]) -> Finding:
    panels = []
    for medium, alike in grouped(
        (board.medium, board) for board in boards if board.number == 1
    ).items():
        by_agent = grouped(pair for board in alike for pair in drawers(board).items())
        rows = {}
        for agent, groups in by_agent.items():
            by_stage = grouped((str(e.row.labels.get("kind")), e) for own in groups for e in own)
            means = [
                task_means(
                    (str(e.row.labels.get("figure")), e.row.scores.get(score.name))
                    for e in by_stage.get(stage, [])
                )
                for stage, (_, score) in _STAGES.items()
            ]
            behind = [by_stage.get(stage, []) for stage in _STAGES]
            rows[agent] = _on_shared([score for _, score in _STAGES.values()], means, behind)
        panels += tables(f"In {medium}", "Agent", [label for label, _ in _STAGES.values()], rows)
    about = (
        "The same figures, set so as to need one skill each: seeing where things are, turning a "
        "description into strokes, and making dictated strokes. Perception has a score of its own, "
        "so compare it between agents rather than with the other two."
    )
    needs = "one agent on two of the suites perception, planning and execution"
    return Finding(
        "Perception, planning, execution", about, needs, panels, ("location_f", "stroke_f")
    )


def harnesses(boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        if (score := board.score) is None:
            continue
        rows = {}
        for (first, ours), (second, theirs) in combinations(drawers(board).items(), 2):
            one, other = ours[0].row, theirs[0].row
            if (
                one.model
                and other.model
                and _bare(one.model) == _bare(other.model)
                and one.harness != other.harness
            ):
                means = [means_of(ours, score.name), means_of(theirs, score.name)]
                lead = Cell(score, paired(*means), signed=True)
                rows[f"{first} against {second}"] = [
                    *_on_shared([score] * 2, means, [ours, theirs]),
                    lead,
                ]
        panels += tables(
            f"{board.title}: {score.label}", "Pair", ["First", "Second", "Difference"], rows
        )
    about = "Paired on shared tasks. Other settings, such as effort, may differ too."
    return Finding(
        "One model, two harnesses", about, "one model under more than one harness", panels
    )


def media(boards: Sequence[Board]) -> Finding:
    panels = []
    for suite, alike in grouped(
        (board.suite, board) for board in boards if board.number == 1
    ).items():
        # A task counts as the same only with the same target, at one size, under one likeness.
        means = [
            {
                agent: task_means(
                    (
                        f"{e.row.task} {e.target} {e.row.grades['pixels'].version}",
                        e.row.scores["likeness"],
                    )
                    for e in entries
                    if "pixels" in e.row.grades
                )
                for agent, entries in drawers(board).items()
            }
            for board in alike
        ]
        agents = sorted({agent for by_agent in means for agent in by_agent})
        rows = {
            a: _on_shared(
                [LIKENESS] * len(alike),
                [each.get(a, {}) for each in means],
                [board.agents.get(a, []) for board in alike],
            )
            for a in agents
        }
        found = tables(
            f"{suite or 'Own tasks'}: Likeness", "Agent", [board.medium for board in alike], rows
        )
        budgets = "; ".join(f"{board.medium}, {board.conditions[1]}" for board in alike)
        panels += [
            replace(panel, note=f"Each medium has its own tools and budget: {budgets}.")
            for panel in found
        ]
    about = "Likeness on the targets that an agent drew in every one of its media."
    return Finding(
        "One target, several media",
        about,
        "one agent and target in more than one medium",
        panels,
        ["likeness"],
    )


def _on_shared(
    scores: Sequence[Score], means: Sequence[Means], behind: Sequence[Sequence[Entry]]
) -> list[Cell]:
    """A cell for each, over the tasks that all have which have any. It takes two to compare."""
    had = [set(each) for each in means if each]
    shared = set.intersection(*had) if len(had) > 1 else set()
    return [
        Cell(
            score,
            estimate({task: value for task, value in each.items() if task in shared}),
            example=cell(entries, score).example,
        )
        for score, each, entries in zip(scores, means, behind, strict=True)
    ]


def _bare(model: str) -> str:
    """Harnesses differ in whether they put the provider before a model's name."""
    provider, colon, name = model.partition(":")
    return (name if colon and provider in PROVIDERS else model).rpartition("/")[2]
