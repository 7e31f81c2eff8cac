"""The process that runs programs, each in a new V8 realm. It is run as a script.

It imports nothing of Impasto's, so that it starts quickly and stays small.
"""

import ctypes
import json
import os
import queue
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import py_mini_racer
from py_mini_racer import JSEvalException, JSPromise, MiniRacer, init_mini_racer

V8_FLAGS = (
    "--single-threaded",
    "--no-liftoff",  # Optimised WebAssembly from the start: twice the speed, the same bytes.
    "--no-use-std-math-pow",  # The host's own pow differs from machine to machine.
    "--min-semi-space-size=16",  # Fewer collections of short-lived strokes.
    "--max-old-space-size=2048",  # Above our limit on memory, which gives the better verdict.
)
DATA_BACKSTOP_BYTES = 3 * 2**30


def send(stream: IO[bytes], *frames: bytes) -> None:
    for frame in frames:
        for part in (len(frame).to_bytes(8), frame):
            view = memoryview(part)
            while view:
                view = view[stream.write(view) :]


def receive_all(stream: IO[bytes], frames: "queue.SimpleQueue[bytes | None]") -> None:
    """Queue each frame as it arrives, and None when the other side has gone."""

    def read(count: int) -> bytes:
        data = bytearray()
        while len(data) < count:
            if not (chunk := stream.read(min(count - len(data), 2**20))):
                raise EOFError
            data += chunk
        return bytes(data)

    with stream, suppress(EOFError, OSError):
        while True:
            frames.put(read(int.from_bytes(read(8))))
    frames.put(None)


def start_v8() -> None:
    # Guard pages then take over WebAssembly's bounds checks, as they do in Chromium.
    for library in Path(py_mini_racer.__file__).parent.glob("libmini_racer.so"):
        with suppress(AttributeError):
            ctypes.CDLL(library)["_ZN2v82V828EnableWebAssemblyTrapHandlerEb"](True)
    init_mini_racer(flags=V8_FLAGS)


class Realm:
    """A V8 isolate with the canvas layer in it, good for one program."""

    def __init__(self, script: str, assets: Path) -> None:
        self.v8 = MiniRacer()
        load: Any = self.v8.eval(script)
        self.api = load(
            self._buffer(assets / "canvaskit.wasm"), self._buffer(assets / "fonts.bin")
        ).get()

    def _buffer(self, path: Path) -> Any:
        array: Any = self.v8.eval(f"[new ArrayBuffer({path.stat().st_size})]")
        with path.open("rb") as file:
            file.readinto(array[0])
        return array

    def run(self, job: dict[str, Any]) -> tuple[dict[str, Any], bytes, bytes]:
        api = self.api
        api["start"](json.dumps(job))
        try:
            result = self.v8.eval(job["source"] + "\n//# sourceURL=program.js")
        except JSEvalException as error:
            api["uncaught"](*describe(str(error)))
        except (ValueError, OverflowError, OSError):
            pass  # The last statement's value, such as a broken string, has no Python form.
        else:
            if isinstance(result, JSPromise):
                api["watch"](result)
        step = api["step"]
        while step():
            pass
        pixels = bytes(api["pixels"](job["width"], job["height"]))
        rows = bytes(api["tracedRows"]()) if job["traced"] else b""
        return json.loads(api["summary"]()), pixels, rows


def describe(error: str) -> tuple[str, int | None]:
    """The message and the program's line, from mini-racer's account of an exception."""
    head = re.match(r"(?:(.*?):(\d+): )?(.*)", error)
    assert head
    if frame := re.search(r"^    at .* \(program\.js:(\d+):\d+\)$", error, re.MULTILINE):
        return head[3], int(frame[1])
    return head[3], int(head[2]) if head[1] in ("program.js", "<anonymous>") else None


def peak_memory() -> int:
    """Bytes, where the system keeps count. It catches a peak between the parent's readings."""
    with suppress(OSError):
        if match := re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text()):
            return int(match[1]) * 1024
    return 0


def exit_with(parent: int) -> None:
    # A closed pipe is not enough: a fork of the parent may hold it open.
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(0)


def main(assets: Path) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (DATA_BACKSTOP_BYTES, DATA_BACKSTOP_BYTES))
    replies = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # V8 prints some complaints to standard output.
    frames: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()

    def listen() -> None:
        receive_all(os.fdopen(0, "rb", buffering=0), frames)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    threading.Thread(target=exit_with, args=[os.getppid()], daemon=True).start()
    start_v8()
    script = (frames.get() or b"").decode()
    realm = Realm(script, assets)
    while True:
        send(replies, b"ready")
        job = json.loads(frames.get() or b"")
        started = time.process_time()
        summary, pixels, rows = realm.run(job)
        summary.update(cpu_seconds=time.process_time() - started, peak_memory=peak_memory())
        send(replies, json.dumps(summary).encode(), pixels, rows)
        # The old realm lives until the new one has taken over its compiled WebAssembly.
        used, realm = realm, Realm(script, assets)
        used.v8.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
