"""The first process in the sandbox, run as a script with only the standard library.

It hands the harness a listening socket, starts the command that it is then sent, and ends all
that the command started as soon as the command ends or the harness hangs up, however it dies.
"""

import json
import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from typing import NoReturn

_SET_CHILD_SUBREAPER = 36


def main() -> None:
    harness = socket.socket(fileno=int(sys.argv[1]))
    harness.set_inheritable(False)
    confined = sys.argv[2] == "confined"
    if not confined and sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def end(code: int) -> NoReturn:
        # Confined, this is process 1, and the kernel ends the others with it.
        if not confined:
            _kill_descendants()
        os._exit(code)

    def end_with_harness() -> None:
        with suppress(OSError):
            harness.recv(1)
        end(1)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.send_fds(harness, [b"."], [listener.fileno()])
    order = json.loads(harness.makefile("rb").readline())
    child = os.posix_spawn(
        order["command"][0],
        order["command"],
        order["environment"],
        setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],
    )
    threading.Thread(target=end_with_harness, daemon=True).start()
    while (ended := os.wait())[0] != child:
        pass
    code = os.waitstatus_to_exitcode(ended[1])
    end(code if code >= 0 else 128 - code)


def _kill_descendants() -> None:
    import psutil

    killed: set[psutil.Process] = set()
    while living := set(psutil.Process().children(recursive=True)) - killed:
        for process in living:
            with suppress(psutil.Error):
                process.kill()
        killed |= living


if __name__ == "__main__":
    main()
