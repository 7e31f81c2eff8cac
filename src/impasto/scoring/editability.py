"""Editability: how well small edits to a source change one element of its picture at a time."""

from pathlib import Path
from typing import TYPE_CHECKING

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.core.metric import Grader, Measurement, Metric
from impasto.editability.medium import EditableMedium

if TYPE_CHECKING:
    from impasto.judge.rubric import Rubric


class Editability(Metric):
    name = "editability"
    version = 2
    automatic = always_reported = True
    scales = {"editability": Scale(label="Editability", listed=True)}  # noqa: RUF012

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return isinstance(episode.medium, EditableMedium) and episode.task.key.answer is None

    def basis(self, episode: Episode, grader: Grader) -> dict[str, str]:
        rubric = _rubric_of(episode, grader)
        basis = {"rubric": rubric.id if rubric else "none"}
        if grader.editor:
            from impasto.judge.asking import Judge

            basis["editor"] = Judge(grader.editor, grader.caps).name
        return basis

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        from impasto.core.agent import AgentError
        from impasto.core.caps import PausedError
        from impasto.editability.probe import probe
        from impasto.editability.record import SALIENT, record
        from impasto.errors import describe
        from impasto.files import read_text
        from impasto.scoring.model_editor import PROPOSALS, ModelEditor

        task, rubric = episode.task, _rubric_of(episode, grader)
        elements = rubric.elements_on(task.target.pixels) if rubric and task.target else ()
        boxes = {element.name: element.region for element in elements if element.region}
        medium = episode.medium
        assert isinstance(medium, EditableMedium)
        assert medium.source
        editor = None
        if grader.editor:
            basis, store = self.basis(episode, grader), folder / PROPOSALS
            earlier = [
                home
                for home, grade in episode.grades().items()
                if (grade.metric, grade.basis) == (self.name, basis)
            ]
            editor = ModelEditor(grader.editor, grader.caps, medium.source.language, store, earlier)
        source = read_text(episode.folder / medium.source.file)
        try:
            result = probe(medium, source, task.size, boxes, proposer=editor)
        except (AgentError, PausedError) as error:
            return Measurement({}, error=describe(error), cost=editor.cost if editor else 0)
        if result.problem:
            # It kept the invariants when it was painted, so the fault is not its own.
            return Measurement({}, error=result.problem)
        details = record(result, rubric.id if rubric else SALIENT, folder)
        scores = {"editability": details["editability"]}
        return Measurement(scores, details, cost=editor.cost if editor else 0)


def _rubric_of(episode: Episode, grader: Grader) -> "Rubric | None":
    """Only a picture's rubric has regions."""
    from impasto.judge.choosing import rubric_of

    rubric = rubric_of(episode, grader) if episode.task.target else None
    return rubric if rubric and rubric.fingerprint and rubric.elements else None


METRIC = Editability()
