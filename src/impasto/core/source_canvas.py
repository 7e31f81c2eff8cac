"""A canvas that is a source text, rendered only when somebody looks."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from impasto.core.action import Action, RefusalError
from impasto.core.canvas import Canvas, Outcome, Verdict
from impasto.core.caps import PausedError
from impasto.core.medium import SourceFile
from impasto.core.source_actions import EditProgram, WriteProgram
from impasto.core.source_check import SourceCheck
from impasto.core.source_render import SourceRender
from impasto.core.task import Task
from impasto.imaging import Pixels, Size
from impasto.imaging.picture import Picture, white_page
from impasto.templates import fill

EVIDENCE_FILE = "snapshot.png"


class SourceCanvas(Canvas):
    def __init__(
        self,
        task: Task,
        file: SourceFile,
        noun: str,
        clean: Callable[[str], str],
        check: Callable[[str, Size, Picture | None], SourceCheck[SourceRender]],
    ) -> None:
        self._task, self._file, self._noun = task, file, noun
        self._clean, self._new_check = clean, check
        self.check = self._checked("")

    def apply(self, action: Action) -> Outcome:
        match action:
            case WriteProgram(source=source):
                return self._keep(self._clean(source))
            case EditProgram(old=old, new=new):
                return self._keep(self._edited(old.replace("\r\n", "\n"), new))
        self._require_source()
        return Outcome("Rendered.", show=("canvas",))

    def pixels(self) -> Pixels:
        painted = self.check.render.pixels
        if painted is None:
            painted = white_page(self._task.size)
        return np.minimum(painted, self._task.start.pixels) if self._task.start else painted

    def remarks(self) -> str:
        return fill(__package__, "source_remarks.md", check=self.check, noun=self._noun)

    def state(self) -> str:
        if not self.check.source:
            return f"You have no {self._noun} yet."
        fence = Path(self._file.file).suffix.lstrip(".")
        return f"Your {self._noun}:\n```{fence}\n{self.check.source}\n```"

    def verdict(self) -> Verdict:
        violations = self.check.violations
        return Verdict(
            disqualified=str(violations[0]) if violations else None,
            evidence=EVIDENCE_FILE if self.check.evidence else None,
            details={"invariants": self.check.states()},
        )

    def files(self) -> dict[str, str | bytes]:
        files: dict[str, str | bytes | None] = {self._file.file: self.check.source}
        # A pause waits for no render, and keeps the source all the same.
        with suppress(PausedError):
            files[EVIDENCE_FILE] = self.check.evidence
        return {name: content for name, content in files.items() if content}

    def _checked(self, source: str) -> SourceCheck[SourceRender]:
        # An agent cannot have sampled a target that it never saw, and must learn nothing of it.
        shown = self._task.target if self._task.target_shown else None
        return self._new_check(source, self._task.size, shown)

    def _keep(self, source: str) -> Outcome:
        encoded = source.encode(errors="replace")
        if len(encoded) > self._file.max_bytes:
            raise RefusalError(
                f"The {self._noun} would have {len(encoded):,} bytes; "
                f"the limit is {self._file.max_bytes:,}."
            )
        changed = source != self.check.source
        if changed:
            self.check = self._checked(encoded.decode())
        lines = len(source.splitlines())
        return Outcome(f"Saved {lines:,} line{'s' * (lines != 1)}.", changed=changed)

    def _edited(self, old: str, new: str) -> str:
        self._require_source()
        source = self.check.source
        first = source.find(old)
        if first < 0:
            raise RefusalError(
                f"`old` is not in the {self._noun}; copy it exactly, with its spaces."
            )
        if first != source.rfind(old):
            raise RefusalError("`old` occurs more than once; include more of the text around it.")
        return self._clean(source.replace(old, new))

    def _require_source(self) -> None:
        if not self.check.source:
            raise RefusalError(f"There is no {self._noun} yet; call `write_program`.")
