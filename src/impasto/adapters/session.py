"""An episode that someone else drives: an MCP client, a shell, a training loop."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from impasto.adapters.exposure import EXPOSED, files_with_answer, is_in_a_neighbour
from impasto.core.coordinates import remark_on_coordinates
from impasto.core.easel import Easel, Reply
from impasto.core.episode import Episode
from impasto.core.events import FINAL, HINT, Remark, Status
from impasto.core.medium import scorer_for
from impasto.core.recorder import HARNESSES_WITH_OPEN_FILES, BusyError
from impasto.core.spec import Identity, Spec
from impasto.core.stored import StoredEpisodes
from impasto.core.task import Task
from impasto.scoring.grading import grade_episode


@dataclass
class Session:
    """If it has a folder, the episode is graded and released as soon as it ends."""

    task: Task
    easel: Easel
    folder: Path | None = None

    def __post_init__(self) -> None:
        folder, names = self.folder, files_with_answer(self.task)
        self._holds_answer = folder and any((folder / name).exists() for name in names)
        self._had_ended = self.easel.done

    @classmethod
    def begin(
        cls, task: Task, agent: Identity, out: Path | None, *, resume: bool = False
    ) -> "Session":
        """Take the first repeat that is new, or with `resume`, that is unfinished and free."""
        if out is None:
            return cls(task, Easel(task))
        first, stored = Spec.of(task, agent), StoredEpisodes(out)
        for repeat in count(1):
            spec = first.repeated(repeat)
            episode = stored.match(spec)
            folder = episode.folder if episode else spec.folder_in(out.absolute())
            if episode and (not resume or episode.result.status in FINAL):
                continue
            try:
                easel = Easel(task, folder, spec=spec)
            except BusyError:
                continue
            if not easel.done and (resume or not easel.steps):
                return cls(task, easel, folder)
            cls(task, easel, folder).close()
        raise AssertionError

    @classmethod
    def reopen(cls, folder: Path, task: Task | None = None) -> "Session":
        episode = Episode(folder)
        task = task or episode.whole_task()
        spec = Spec.of(task, episode.spec.agent, episode.spec.repeat)
        spec = spec.model_copy(update={"id": episode.spec.id})
        return cls(task, Easel(task, folder, spec=spec), folder)

    def call(self, tool: str, args: Any = None) -> Reply:
        was_done = self.easel.done
        reply = self.easel.call(tool, args)
        if self.easel.done and not was_done:
            self.close()
        return reply

    def end(self, status: Status, reason: str) -> None:
        try:
            self.easel.end(status, reason)
        finally:
            self.close()

    def likeness(self) -> float | None:
        """The score that the page would get now, which is what training loops reward."""
        easel, scorer = self.easel, scorer_for(self.task)
        if (easel.result.verdict if easel.done else easel.verdict()).disqualified:
            return 0.0
        return scorer.likeness(easel.drawing) if scorer else None

    def close(self) -> None:
        try:
            if self.easel.folder and self.easel.done and not self._had_ended:
                self._leave_hints(self.easel.folder)
        finally:
            self.easel.close()
        if self.folder and self.easel.done:
            grade_episode(self.folder)

    def _leave_hints(self, folder: Path) -> None:
        can_read = Episode(folder).spec.agent.harness in HARNESSES_WITH_OPEN_FILES
        if can_read and (self._holds_answer or is_in_a_neighbour(self.task, folder)):
            self.easel.record(Remark(topic=HINT, data=EXPOSED))
        remark_on_coordinates(self.task, self.easel)
