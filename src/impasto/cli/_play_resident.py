"""The process that makes one episode's `play call`s. All its state is also in the journal.

It ends when the episode ends or its folder goes, after an idle time, or when any code changes.
"""

import io
import json
import os
import site
import socket
import sys
import time
import traceback
from contextlib import redirect_stderr, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from impasto.cli._play_client import READY
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.adapters.shell import ShellEpisode

_SECONDS_BETWEEN_CHECKS = 2
_SECONDS_FOR_A_REQUEST = 30


def carry_out(episode: "ShellEpisode", request: dict[str, Any]) -> tuple[str, int]:
    from impasto.agents.script import parse_script
    from impasto.core.action import Call

    if "tool" in request:
        calls = [Call(request["tool"], request["args"])]
    elif not (calls := parse_script(request["script"], request["source"])):
        raise InputError(f"{request['source']} holds no call.")
    return episode.call(calls, request["as_json"])


def serve(listener: socket.socket, address: Path, folder: Path, idle: int) -> None:
    began, own = time.time(), address.stat()
    from impasto.adapters.shell import ShellEpisode

    def owns_address() -> bool:
        return address.exists() and os.path.samestat(own, address.stat())

    episode, last_served = ShellEpisode(folder), time.monotonic()
    listener.settimeout(_SECONDS_BETWEEN_CHECKS)
    try:
        while not episode.has_ended:
            try:
                connection, _ = listener.accept()
            except TimeoutError:
                is_idle = time.monotonic() - last_served > idle
                if is_idle or not owns_address() or _is_over(folder):
                    return
                continue
            with connection:
                if _code_changed_since(began) or not _answer(connection, episode):
                    return
            last_served = time.monotonic()
    finally:
        if owns_address():
            address.unlink(missing_ok=True)
        listener.close()


def _answer(connection: socket.socket, episode: "ShellEpisode") -> bool:
    """Returns whether this process is fit to go on."""
    connection.settimeout(_SECONDS_FOR_A_REQUEST)
    try:
        connection.sendall(READY)
        with connection.makefile("rb") as requests:
            request = json.loads(requests.readline())
    except (OSError, ValueError):
        return True
    answer: dict[str, Any] = {"text": "", "code": 1}
    is_fit = True
    with redirect_stderr(io.StringIO()) as warnings:
        try:
            answer["text"], answer["code"] = carry_out(episode, request)
        except InputError as error:
            answer["refusal"] = str(error)
        except OSError as error:
            name = error.filename and str(error.filename)
            answer["os_error"] = [error.errno, error.strerror or str(error), name]
        except Exception:
            traceback.print_exc()
            is_fit = False
    with suppress(OSError):
        connection.sendall(json.dumps(answer | {"warnings": warnings.getvalue()}).encode() + b"\n")
    return is_fit


def _is_over(folder: Path) -> bool:
    """Whether another command has ended the episode, or its folder is gone."""
    from impasto.core.episode import Episode
    from impasto.core.events import FINAL

    try:
        return Episode(folder).recorded.status in FINAL
    except InputError:
        return True


def _code_changed_since(moment: float) -> bool:
    """Looks at Impasto's files, every loaded module, and the folders that installers change."""
    modules = (
        getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()]
    )
    paths = [*site.getsitepackages(), *filter(None, modules)]
    for parent, children, names in os.walk(Path(__file__).parents[1]):
        children[:] = set(children) - {"__pycache__"}
        paths += [f"{parent}/{name}" for name in names]
    for path in paths:
        with suppress(OSError):
            if os.stat(path).st_ctime > moment:  # noqa: PTH116
                return True
    return False


if __name__ == "__main__":
    descriptor, address, folder, idle = sys.argv[1:]
    listener = socket.socket(fileno=int(descriptor))
    listener.set_inheritable(False)
    # A descriptor that the shell left open would otherwise keep its pipe or lock alive.
    os.closerange(3, listener.fileno())
    os.closerange(listener.fileno() + 1, 1024)
    serve(listener, Path(address), Path(folder), int(idle))
