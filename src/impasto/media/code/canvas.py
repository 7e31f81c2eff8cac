"""The code canvas: a program's text, rendered only when somebody looks."""

from contextlib import suppress

import numpy as np

from impasto.core.action import Action, RefusalError
from impasto.core.canvas import Canvas, Outcome, Verdict
from impasto.core.caps import PausedError
from impasto.core.source_actions import EditProgram, WriteProgram
from impasto.core.task import Task
from impasto.imaging import Pixels
from impasto.imaging.picture import white_page
from impasto.media.code.engine import LIMITS, clean_source
from impasto.media.code.invariants import ProgramCheck, describe
from impasto.templates import fill

PROGRAM_FILE = "painting.js"
EVIDENCE_FILE = "snapshot.png"


class CodeCanvas(Canvas):
    def __init__(self, task: Task) -> None:
        self._task = task
        self._program = self._check("")

    def apply(self, action: Action) -> Outcome:
        match action:
            case WriteProgram(source=source):
                return self._keep(clean_source(source))
            case EditProgram(old=old, new=new):
                return self._keep(self._edited(old.replace("\r\n", "\n"), new))
        self._require_program()
        return Outcome("Rendered.", show=("canvas",))

    def pixels(self) -> Pixels:
        painted = self._program.render.pixels
        if painted is None:
            painted = white_page(self._task.size)
        return np.minimum(painted, self._task.start.pixels) if self._task.start else painted

    def remarks(self) -> str:
        violations = [describe(violation) for violation in self._program.violations]
        return fill(__package__, "remarks.md", violations=violations, render=self._program.render)

    def state(self) -> str:
        source = self._program.source
        return f"Your program:\n```js\n{source}\n```" if source else "You have no program yet."

    def verdict(self) -> Verdict:
        violations = self._program.violations
        return Verdict(
            disqualified=describe(violations[0]) if violations else None,
            evidence=EVIDENCE_FILE if self._program.evidence else None,
            details={"invariants": self._program.states()},
        )

    def files(self) -> dict[str, str | bytes]:
        files: dict[str, str | bytes | None] = {PROGRAM_FILE: self._program.source}
        # A pause waits for no render, and keeps the program all the same.
        with suppress(PausedError):
            files[EVIDENCE_FILE] = self._program.evidence
        return {name: content for name, content in files.items() if content}

    def _check(self, source: str) -> ProgramCheck:
        # An agent cannot have sampled a target that it never saw, and must learn nothing of it.
        shown = self._task.target if self._task.target_shown else None
        return ProgramCheck(source, self._task.size, shown)

    def _keep(self, source: str) -> Outcome:
        encoded = source.encode(errors="replace")
        if len(encoded) > LIMITS.source_bytes:
            raise RefusalError(
                f"The program would have {len(encoded):,} bytes; "
                f"the limit is {LIMITS.source_bytes:,}."
            )
        changed = source != self._program.source
        if changed:
            self._program = self._check(encoded.decode())
        lines = len(source.splitlines())
        return Outcome(f"Saved {lines:,} line{'s' * (lines != 1)}.", changed=changed)

    def _edited(self, old: str, new: str) -> str:
        self._require_program()
        source = self._program.source
        first = source.find(old)
        if first < 0:
            raise RefusalError("`old` is not in the program; copy it exactly, with its spaces.")
        if first != source.rfind(old):
            raise RefusalError("`old` occurs more than once; include more of the text around it.")
        return clean_source(source.replace(old, new))

    def _require_program(self) -> None:
        if not self._program.source:
            raise RefusalError("There is no program yet; call `write_program`.")
