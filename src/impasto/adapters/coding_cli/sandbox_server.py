"""The one server that a CLI can reach: the easel at /TOKEN/mcp and the model at /TOKEN/api."""

import asyncio
import json
import secrets
import socket
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from typing import Any

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from impasto.adapters.coding_cli.api_proxy import ApiProxy
from impasto.adapters.coding_cli.seal import Seal
from impasto.adapters.coding_cli.workspace import Workspace
from impasto.adapters.mcp_server import easel_server
from impasto.core.action import Tool
from impasto.core.call_arguments import MAX_ARGUMENT_BYTES
from impasto.core.easel import Reply

_MAX_REQUEST_BYTES = 512 * 2**20


class SandboxServer:
    """Serves one request at a time, so a turn is billed and journalled before its calls run."""

    def __init__(self, listener: socket.socket, workspace: Workspace, proxy: ApiProxy) -> None:
        self._listener, self._workspace, self._proxy = listener, workspace, proxy
        # Unconfined, the socket is on a loopback that other users share.
        self._token = secrets.token_hex(16)
        self._in_order = asyncio.Lock()
        self._exchange: asyncio.Task[None] | None = None
        self._is_closed = False
        self._last_served = time.monotonic()
        self._mcp = self._mcp_manager()
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/{self._token}"
        self.was_listed = False
        """Whether the CLI has asked for the easel's tools."""
        self.stopped_by: Exception | None = None
        """A cap, or a failure on this side. Nothing more is served."""

    @property
    def quiet_seconds(self) -> float:
        return 0 if self._in_order.locked() else time.monotonic() - self._last_served

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """Leaving abandons a reply in flight, which is journalled as far as it came."""
        config = uvicorn.Config(
            self._serve,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="critical",
            timeout_keep_alive=3600,
        )
        server = _Server(config)

        async def serve() -> None:
            async with self._mcp.run():
                await server.serve([self._listener])

        running = asyncio.create_task(serve())
        try:
            yield
        finally:
            self._is_closed = server.should_exit = True
            if self._exchange:
                self._exchange.cancel()
            await running

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        token, _, path = scope["path"].removeprefix("/").partition("/")
        answer = _Answer(send, self._workspace.seal)
        if not secrets.compare_digest(token.encode(), self._token.encode()):
            await answer.refuse(404, "There is nothing here.")
        elif scope["method"] != "POST":
            await answer.refuse(405 if path == "mcp" else 404, "Only POST is served.")
        else:
            async with self._in_order:
                if self._is_closed or self.stopped_by:
                    pass
                elif path == "mcp":
                    return await self._mcp.handle_request(scope, receive, send)
                elif not (self._workspace.easel.done or self._workspace.is_idle):
                    request = Request(scope, receive)
                    self._exchange = asyncio.create_task(self._ask(path, request, answer))
                    await asyncio.wait([self._exchange])
                self._last_served = time.monotonic()
            await answer.refuse(400, "The episode is over.")
        return await answer.end()

    async def _ask(self, path: str, request: Request, answer: "_Answer") -> None:
        try:
            content = bytearray()
            async for more in request.stream():
                content += more
                if len(content) > _MAX_REQUEST_BYTES:
                    return await answer.refuse(413, "The request is too large.")
            await self._workspace.do(self._workspace.keep_draft)
            path, query = path.removeprefix("api"), request.url.query
            body = bytes(content)
            if seal := self._workspace.seal:
                body = await asyncio.to_thread(seal.with_pictures, body)
            await self._proxy.serve(path, query, request.headers, body, answer)
        except ClientDisconnect:
            pass
        except Exception as error:
            self.stopped_by = error
        return None

    def _call(self, tool: str, args: Any) -> Reply:
        try:
            return self._workspace.answer(tool, args)
        except Exception as error:
            self.stopped_by = error
            raise
        finally:
            self._last_served = time.monotonic()

    def _mcp_manager(self) -> StreamableHTTPSessionManager:
        def offered() -> list[Tool]:
            self.was_listed = True
            return self._workspace.tools

        # The instructions are in the prompt.
        server = easel_server(None, offered, partial(self._workspace.locked, self._call))
        return StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=2 * MAX_ARGUMENT_BYTES
        )


class _Server(uvicorn.Server):
    def capture_signals(self) -> Any:
        """Ctrl-C is the run's to handle."""
        return nullcontext()


class _Answer:
    def __init__(self, send: Send, seal: Seal | None) -> None:
        self._send, self._seal = send, seal
        self._unsent = b""
        """The start of a line. The seal reads whole lines, so that nothing passes in two halves."""
        self._has_begun = False

    async def begin(self, status: int, headers: Mapping[str, str]) -> None:
        self._has_begun = True
        raw = [(name.encode(), value.encode()) for name, value in headers.items()]
        await self._send({"type": "http.response.start", "status": status, "headers": raw})

    async def write(self, content: bytes) -> None:
        if self._seal:
            lines, newline, self._unsent = (self._unsent + content).rpartition(b"\n")
            content = self._seal.without_pictures(lines + newline)
        await self._send({"type": "http.response.body", "body": content, "more_body": True})

    async def refuse(self, status: int, why: str) -> None:
        """Does nothing once an answer has begun."""
        if not self._has_begun:
            await self.begin(status, {"content-type": "application/json"})
            error = {"type": "api_error" if status >= 500 else "invalid_request_error"}
            body = {"type": "error", "error": error | {"message": why}}
            await self.write(json.dumps(body).encode())

    async def end(self) -> None:
        rest = self._seal.without_pictures(self._unsent) if self._seal else b""
        await self._send({"type": "http.response.body", "body": rest})
