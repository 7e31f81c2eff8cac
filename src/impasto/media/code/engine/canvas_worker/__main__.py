"""Run each job in a realm that no other program has touched."""

import ctypes
import gc
import json
import os
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NoReturn

from .frames import receive, send
from .realm import Job, Realm

DATA_BACKSTOP_BYTES = 3 * 2**30
PR_SET_PDEATHSIG = 1
WARM_UPS = (1, 32, 64, 128)
"""After so many jobs. Each makes later jobs quicker, but a short-lived worker would not gain."""


def peak_memory() -> int:
    """Bytes, where the system keeps count. It catches a peak between the pool's readings."""
    with suppress(OSError):
        if match := re.search(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes()):
            return int(match[1]) * 1024
    return 0


def answer(realm: Realm, job: Job, replies: IO[bytes]) -> list[bytes | memoryview]:
    """Say which process to watch, run the job, and return the rest of the reply."""
    started = time.process_time()
    send(replies, json.dumps([os.getpid(), started]).encode())
    summary, buffers = realm.run(job)
    summary.update(cpu_seconds=time.process_time() - started, peak_memory=peak_memory())
    return [json.dumps(summary).encode(), *buffers]


def serve_in_forks(script: str, jobs: Iterable[Job], replies: IO[bytes]) -> None:
    """Keep one realm that runs no program, and give each program a copy of this process."""
    template, worker, libc = Realm(script), os.getpid(), ctypes.CDLL(None)
    prctl, set_handler = libc.prctl, libc.signal
    gc.disable()  # A collection in a copy would write to all of Python's pages.

    def die_with_worker() -> None:
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != worker:
            os._exit(1)

    def work(job: Job) -> NoReturn:
        try:
            realm = Realm(script, job["additions"]) if job["additions"] else template
            reply = answer(realm, job, replies)
            # Half a reply would confuse the pool.
            set_handler(signal.SIGTERM, ctypes.c_void_p(signal.SIG_IGN))
            send(replies, *reply)
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)

    for number, job in enumerate(jobs):
        if number in WARM_UPS:
            template.warm_up()
        copy = template.isolate.fork(die_with_worker, partial(work, job))
        code = os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1])
        if code == -signal.SIGTERM:
            send(replies, b"")
        elif code:
            os._exit(code if code > 0 else 128 - code)


def serve_in_new_realms(script: str, jobs: Iterable[Job], replies: IO[bytes]) -> None:
    """The slower way, for systems on which a process with threads cannot safely fork."""
    previous = None
    for job in jobs:
        realm = Realm(script, job["additions"])
        # The old realm lives until the new one has taken over its compiled WebAssembly.
        if previous:
            previous.isolate.close()
        send(replies, *answer(realm, job, replies))
        previous = realm


def exit_with(parent: int) -> None:
    # A closed pipe is not enough: a fork of the parent may hold it open.
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(0)


def main(forks: bool) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (DATA_BACKSTOP_BYTES, DATA_BACKSTOP_BYTES))
        # The process that started this one may have ignored or blocked them.
        for number in (signal.SIGTERM, signal.SIGCHLD):
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # V8 prints some complaints to standard output.
    threading.Thread(target=exit_with, args=[os.getppid()], daemon=True).start()
    frames = iter(partial(receive, sys.stdin.buffer), None)
    serve = serve_in_forks if forks else serve_in_new_realms
    serve(next(frames).decode(), map(json.loads, frames), replies)
    os._exit(0)


if __name__ == "__main__":
    main(forks="--fork" in sys.argv)
