"""Editability: how well small edits to a program change one element of its picture at a time."""

from pathlib import Path
from typing import TYPE_CHECKING

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.core.metric import Grader, Measurement, Metric

if TYPE_CHECKING:
    from impasto.judge.rubric import Rubric

SALIENT = "salient"


class Editability(Metric):
    name = "editability"
    automatic = True
    scales = {"editability": Scale(label="Editability")}  # noqa: RUF012

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return episode.spec.medium == "code" and episode.task.key.answer is None

    def basis(self, episode: Episode, grader: Grader) -> dict[str, str]:
        rubric = _rubric_of(episode, grader)
        basis = {"rubric": rubric.id if rubric else "none"}
        if grader.editor:
            from impasto.scoring.editability.editor import Editor

            basis["editor"] = Editor(grader.editor, grader.caps).name
        return basis

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        from impasto.core.agent import AgentError
        from impasto.core.caps import PausedError
        from impasto.errors import describe
        from impasto.files import read_text
        from impasto.media.code.canvas import PROGRAM_FILE
        from impasto.scoring.editability.editor import Editor
        from impasto.scoring.editability.probe import probe
        from impasto.scoring.editability.record import record

        task, rubric = episode.task, _rubric_of(episode, grader)
        elements = rubric.elements_on(task.target.pixels) if rubric and task.target else ()
        store = folder / "proposals.json"
        editor = Editor(grader.editor, grader.caps, store) if grader.editor else None
        source = read_text(episode.folder / PROGRAM_FILE)
        try:
            outcome = probe(source, task.size, elements, proposer=editor)
        except (AgentError, PausedError) as error:
            return Measurement({}, error=describe(error), cost=editor.cost if editor else 0)
        if outcome.problem:
            # It kept the invariants when it was painted, so the fault is not its own.
            return Measurement({}, error=outcome.problem)
        details = record(outcome, rubric.id if rubric else SALIENT, folder)
        scores = {"editability": details["editability"]}
        return Measurement(scores, details, cost=editor.cost if editor else 0)


def _rubric_of(episode: Episode, grader: Grader) -> "Rubric | None":
    """Only a picture's rubric has regions."""
    from impasto.judge.choosing import rubric_of

    rubric = rubric_of(episode, grader) if episode.task.target else None
    return rubric if rubric and rubric.fingerprint and rubric.elements else None


METRIC = Editability()
