"""The process that runs programs, each in a new V8 realm. It is run as a script.

It imports nothing of Impasto's, so that it starts quickly and stays small.
"""

import asyncio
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
from py_mini_racer._exc import JSConversionException

V8_FLAGS = (
    "--single-threaded",
    "--no-liftoff",  # Optimised WebAssembly from the start: twice the speed, the same bytes.
    "--no-use-std-math-pow",  # The host's own pow differs from machine to machine.
    "--min-semi-space-size=16",  # Fewer collections of short-lived strokes.
    "--max-old-space-size=2048",  # Above our limit on memory, which gives the better verdict.
)
DATA_BACKSTOP_BYTES = 3 * 2**30
BUFFERS = ("pixels", "rows", "marks", "labels")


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
            ctypes.CDLL(str(library))["_ZN2v82V828EnableWebAssemblyTrapHandlerEb"](True)
    init_mini_racer(flags=V8_FLAGS)


async def start_realm(script: str, assets: Path) -> tuple[MiniRacer, Any]:
    """A V8 isolate with the canvas layer in it, good for one program, and the layer's calls."""
    v8 = MiniRacer()

    def buffer(path: Path) -> Any:
        # Inside an array, since mini-racer cannot pass a bare buffer.
        array: Any = v8.eval(f"[new ArrayBuffer({path.stat().st_size})]")
        with path.open("rb") as file:
            file.readinto(array[0])
        return array

    load: Any = v8.eval(script)
    wasm, fonts = buffer(assets / "canvaskit.wasm"), buffer(assets / "fonts.bin")
    return v8, await load(wasm, fonts, (assets / "fonts.json").read_text())


def run(v8: MiniRacer, api: Any, job: dict[str, Any]) -> tuple[dict[str, Any], list[bytes]]:
    api["start"](json.dumps(job))
    try:
        result = v8.eval(job["source"] + "\n//# sourceURL=program.js")
    except JSEvalException as error:
        api["uncaught"](*describe(str(error)))
    except UnicodeDecodeError as error:
        # Half a surrogate pair, in an exception or else in the last statement's value.
        if re.match(r"\S+:\d+: ", text := error.object.decode(errors="replace")):
            api["uncaught"](*describe(text))
    except (JSConversionException, ValueError, OverflowError, OSError):
        pass  # The last statement's value has no Python form.
    else:
        if isinstance(result, JSPromise):
            api["watch"](result)
    step = api["step"]
    while step():
        pass
    results = api["finish"](job["width"], job["height"])
    return json.loads(results["summary"]), [bytes(results[name]) for name in BUFFERS]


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


async def serve(
    frames: "queue.SimpleQueue[bytes | None]", replies: IO[bytes], assets: Path
) -> None:
    script = (frames.get() or b"").decode()
    v8, api = await start_realm(script, assets)
    while True:
        send(replies, b"ready")
        job = json.loads(frames.get() or b"")
        started = time.process_time()
        summary, buffers = run(v8, api, job)
        summary.update(cpu_seconds=time.process_time() - started, peak_memory=peak_memory())
        send(replies, json.dumps(summary).encode(), *buffers)
        # The old realm lives until the new one has taken over its compiled WebAssembly.
        with v8:
            v8, api = await start_realm(script, assets)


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
    # On its own event loop mini-racer raises what it cannot convert; on any other, it hangs.
    asyncio.run(serve(frames, replies, assets))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
