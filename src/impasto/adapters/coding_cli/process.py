"""The harness's end of `launcher.py`."""

import asyncio
import json
import socket
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from subprocess import PIPE

from impasto.adapters.coding_cli.sandbox import WITHOUT_BUBBLEWRAP, Sandbox
from impasto.errors import InputError

_LONGEST_LINE = 64 * 2**20
_KEPT_BYTES_OF_ERRORS = 2_000
_SECONDS_TO_START = 60
_SECONDS_TO_END = 10


@dataclass(frozen=True)
class Invocation:
    arguments: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    input: str = ""


class CliProcess:
    listener: socket.socket
    """On the sandbox's own loopback."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._channel, self._far_end = socket.socketpair()
        self._input = tempfile.TemporaryFile()  # noqa: SIM115
        self._errors = b""

    @classmethod
    @asynccontextmanager
    async def waiting_in(cls, sandbox: Sandbox) -> AsyncIterator["CliProcess"]:
        """Leaving ends the program and all its children."""
        process = cls(sandbox)
        with process._channel, process._far_end, process._input:
            await process._launch()
            try:
                with await process._receive_listener() as process.listener:
                    yield process
            finally:
                await process.end()

    @property
    def exit_code(self) -> int | None:
        return self._child.returncode

    @property
    def errors(self) -> str:
        """The end of its standard error."""
        return self._errors.decode(errors="replace").strip()

    def start(self, invocation: Invocation) -> None:
        self._input.write(invocation.input.encode())
        self._input.seek(0)
        order = {
            "command": [str(self._sandbox.program), *invocation.arguments],
            "environment": self._sandbox.environment() | invocation.environment,
        }
        self._channel.sendall(json.dumps(order).encode() + b"\n")

    async def lines(self) -> AsyncIterator[str]:
        assert self._child.stdout
        while not self._child.stdout.at_eof():
            with suppress(ValueError):  # Raised for a line that is too long, which is dropped.
                if line := (await self._child.stdout.readline()).strip():
                    yield line.decode(errors="replace")

    async def end(self) -> None:
        self._channel.close()
        try:
            async with asyncio.timeout(_SECONDS_TO_END):
                await self._child.wait()
                await self._reading_errors
        except TimeoutError:
            with suppress(ProcessLookupError):
                self._child.kill()

    async def _launch(self) -> None:
        self._child = await asyncio.create_subprocess_exec(
            *self._sandbox.launcher(self._far_end.fileno()),
            stdin=self._input,
            stdout=PIPE,
            stderr=PIPE,
            cwd=self._sandbox.work,
            # The CLI can read its launcher's environment, which must therefore hold no key.
            env={} if self._sandbox.confined else None,
            pass_fds=[self._far_end.fileno()],
            start_new_session=True,
            limit=_LONGEST_LINE,
        )
        self._far_end.close()
        self._reading_errors = asyncio.create_task(self._read_errors())

    async def _receive_listener(self) -> socket.socket:
        self._channel.settimeout(_SECONDS_TO_START)
        _, descriptors, *_ = await asyncio.to_thread(socket.recv_fds, self._channel, 1, 1)
        if not descriptors:
            await self.end()
            cause = self.errors.rpartition("\n")[2]
            if self._sandbox.confined:
                raise InputError(
                    f"bubblewrap does not work here ({cause}): allow it user namespaces, "
                    + WITHOUT_BUBBLEWRAP
                )
            raise InputError(f"A coding CLI cannot be started here ({cause}).")
        return socket.socket(fileno=descriptors[0])

    async def _read_errors(self) -> None:
        assert self._child.stderr
        while more := await self._child.stderr.read(2**16):
            self._errors = (self._errors + more)[-_KEPT_BYTES_OF_ERRORS:]
