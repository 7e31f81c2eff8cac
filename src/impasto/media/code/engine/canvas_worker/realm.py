"""An isolate with the canvas layer in it. The calls are those of js/main.js."""

import json
import re
from pathlib import Path
from typing import Any

from .frames import BUFFERS
from .isolate import Isolate, ScriptError, contents, is_promise, is_true

ASSETS = Path(__file__).parents[1] / "assets"
WARM_UP = Path(__file__).with_name("warm-up.js")
_CALLS = ("prepare", "start", "watch", "uncaught", "step", "finish", "forget")

Job = dict[str, Any]


class Realm:
    """It is good for one program. `additions` are those that it may make to the built-ins."""

    def __init__(self, script: str, additions: object = None) -> None:
        self.isolate = isolate = Isolate()
        arguments = isolate.array((ASSETS / "fonts.json").read_text())
        for path in (ASSETS / "canvaskit.wasm", ASSETS / "fonts.bin"):
            holder = isolate.evaluate(f"[new ArrayBuffer({path.stat().st_size})]")
            with path.open("rb") as file:
                file.readinto(contents(isolate.get(holder, "0")))
            isolate.push(arguments, holder)
        # Promises settle before a call returns, so the loader has finished by then.
        loaded = isolate.call(isolate.evaluate(script), arguments)
        api = isolate.call(loaded)
        self._api = {name: isolate.get(api, name) for name in _CALLS}
        self._call("prepare", additions)

    def warm_up(self) -> None:
        """Paint a program of our own, so that V8 compiles what most programs use."""
        job = {"source": WARM_UP.read_text(encoding="utf-8"), "width": 256, "height": 192}
        for marked in (True, False):
            summary, _ = self.run({**job, "variation": 0, "marked": marked})
            assert (summary["violations"], summary["fault"]) == ([], None), summary
            self._call("forget")
        self.isolate.collect_garbage()

    def run(self, job: Job) -> tuple[dict[str, Any], list[memoryview]]:
        isolate = self.isolate
        self._call("start", job)
        try:
            result = isolate.evaluate(job["source"] + "\n//# sourceURL=program.js")
        except ScriptError as error:
            self._call("uncaught", *_describe(str(error)))
        else:
            if is_promise(result):
                isolate.push(arguments := isolate.array(), result)
                isolate.call(self._api["watch"], arguments)
        while is_true(self._call("step")):
            pass
        results = self._call("finish")
        summary, *buffers = (contents(isolate.get(results, key)) for key in ("summary", *BUFFERS))
        return json.loads(bytes(summary)), buffers

    def _call(self, name: str, *values: object) -> Any:
        return self.isolate.call(self._api[name], self.isolate.array(*values) if values else None)


def _describe(error: str) -> tuple[str, int | None]:
    """The message and the program's line, from mini-racer's account of an exception."""
    head = re.match(r"(?:(.*?):(\d+): )?(.*)", error)
    assert head
    if frame := re.search(r"^    at .* \(program\.js:(\d+):\d+\)$", error, re.MULTILINE):
        return head[3], int(frame[1])
    return head[3], int(head[2]) if head[1] in ("program.js", "<anonymous>") else None
