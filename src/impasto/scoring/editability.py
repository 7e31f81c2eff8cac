"""Editability: how well small edits to a source change one element of its picture at a time."""

from pathlib import Path
from typing import TYPE_CHECKING

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.core.medium import SourceFile
from impasto.core.metric import Grader, Measurement, Metric
from impasto.editability.medium import EditableMedium

if TYPE_CHECKING:
    from impasto.judge.rubric import Rubric
    from impasto.scoring.model_editor import ModelEditor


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

    def estimate(self, episode: Episode, grader: Grader, folder: Path) -> float | None:
        """An upper estimate, since only `measure` finds out whether an earlier reply fits."""
        from impasto.imaging.picture import white_page

        editor = self._editor(episode, grader, folder)
        return editor.estimate(_source_of(episode), white_page(episode.task.size)) if editor else 0

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        from impasto.core.agent import AgentError
        from impasto.core.caps import PausedError
        from impasto.editability.probe import probe
        from impasto.editability.record import SALIENT, record
        from impasto.errors import describe

        task, rubric, medium = episode.task, _rubric_of(episode, grader), episode.medium
        elements = rubric.elements_on(task.target.pixels) if rubric and task.target else ()
        boxes = {element.name: element.region for element in elements if element.region}
        assert isinstance(medium, EditableMedium)
        editor = self._editor(episode, grader, folder)
        try:
            result = probe(medium, _source_of(episode), task.size, boxes, proposer=editor)
        except (AgentError, PausedError) as error:
            return Measurement({}, error=describe(error), cost=editor.cost if editor else 0)
        if result.problem:
            # It kept the invariants when it was painted, so the fault is not its own.
            return Measurement({}, error=result.problem)
        details = record(result, rubric.id if rubric else SALIENT, folder)
        scores = {"editability": details["editability"]}
        cost, served = (editor.cost, editor.served) if editor else (0, ())
        return Measurement(scores, details, cost=cost, served=served)

    def _editor(self, episode: Episode, grader: Grader, folder: Path) -> "ModelEditor | None":
        if grader.editor is None:
            return None
        from impasto.scoring.model_editor import PROPOSALS, ModelEditor

        name = self.basis(episode, grader)["editor"]
        earlier = [
            home
            for home, grade in episode.grades().items()
            if (grade.metric, grade.basis.get("editor")) == (self.name, name)
        ]
        language = _source_file(episode).language
        return ModelEditor(grader.editor, grader.caps, language, folder / PROPOSALS, earlier)


def _source_file(episode: Episode) -> SourceFile:
    file = episode.medium.source if episode.medium else None
    assert file, "An editable medium declares its source."
    return file


def _source_of(episode: Episode) -> str:
    return (episode.folder / _source_file(episode).file).read_bytes().decode()


def _rubric_of(episode: Episode, grader: Grader) -> "Rubric | None":
    """Only a picture's rubric has regions."""
    from impasto.judge.choosing import rubric_of

    rubric = rubric_of(episode, grader) if episode.task.target else None
    return rubric if rubric and rubric.fingerprint and rubric.elements else None


METRIC = Editability()
