"""The HTTP client under the SDKs. It decides which headers leave, and mends what comes back."""

import json
import socket
import ssl
from collections.abc import AsyncIterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

import httpx2

from impasto.models.providers import Endpoint

MAX_EVENT_BYTES = 128 * 10**6
"""For one event of a stream, or for a reply that is not streamed."""
CONNECT_SECONDS = 20.0
_PIECE_BYTES = 2**17
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "user-agent", "content-type"}
_PLAIN_HEADERS |= {"content-length", "anthropic-version", "anthropic-beta"}
_HAS_ITS_OWN_SDK = ("openai", "anthropic", "google", "vertex")
_USUAL_ENDINGS = ("stop", "length", "tool_calls", "content_filter")
# Gateways drop a connection that is idle for a few minutes, and tell neither end.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPALIVE": 60, "TCP_KEEPINTVL": 30, "TCP_KEEPCNT": 5}


@dataclass
class Exchange:
    """What one request sent and received, of which the SDKs drop a part."""

    streams: bool
    sent: bytes = b""
    usage: dict[str, Any] = field(default_factory=dict)
    error: Any = None
    """An error that came inside a reply with status 200."""
    ending: str | None = None
    """The finish reason of Chat Completions, or `done` if the reply was whole but gave none."""
    is_ollama: bool = False
    whole: bytes | None = None
    """The reply of a server that was asked for a stream and did not give one."""


EXCHANGE: ContextVar[Exchange] = ContextVar("exchange")


@cache
def tls_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class HttpClient(httpx2.AsyncClient):
    """Sends an endpoint its own credentials, and times out on silence."""

    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        super().__init__(
            timeout=httpx2.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            verify=tls_context(),
            event_hooks={"request": [self._prepare]},
        )
        self.endpoint = endpoint

    async def _prepare(self, request: httpx2.Request) -> None:
        request.headers.update(self.endpoint.credentials())
        if self.endpoint.query:
            request.url = request.url.copy_merge_params(dict(parse_qsl(self.endpoint.query, True)))
        request.extensions = {**request.extensions, "trace": _keep_alive}


class Connection(HttpClient):
    """For an SDK, whose requests each have an `Exchange`."""

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        exchange = EXCHANGE.get()
        if exchange.whole is not None:
            return self._as_json(exchange.whole, request)
        if not (self.endpoint.is_own and self.endpoint.kind in _HAS_ITS_OWN_SDK):
            # An SDK adds its maker's account from the environment, wherever a request is going.
            for name in request.headers.keys() - _PLAIN_HEADERS:
                del request.headers[name]
        exchange.sent = request.content
        request.stream = _Pieces(request.content)
        options["stream"] = True
        response = await super().send(request, **options)
        is_json = "json" in response.headers.get("content-type", "")
        if response.status_code == 200 and exchange.streams and not is_json:
            headers = {"content-type": "text/event-stream"}
            events = _Events(response, self.endpoint, exchange)
            return httpx2.Response(200, headers=headers, stream=events, request=request)
        if response.status_code != 200:
            await response.aread()
            return response
        whole = await _read_whole(response)
        if exchange.streams:
            exchange.whole = whole
            raise httpx2.DecodingError("the reply is not a stream")
        return self._as_json(whole, request)

    def _as_json(self, content: bytes, request: httpx2.Request) -> httpx2.Response:
        exchange = EXCHANGE.get()
        mended = _mended(content, self.endpoint, exchange)
        exchange.ending = exchange.ending or "done"
        headers = {"content-type": "application/json"}
        return httpx2.Response(200, content=mended, headers=headers, request=request)


class _Pieces(httpx2.AsyncByteStream):
    """A body of megabytes, which the layers below would otherwise copy whole, twice over."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for start in range(0, len(self._content), _PIECE_BYTES):
            yield self._content[start : start + _PIECE_BYTES]


class _Events(httpx2.AsyncByteStream):
    """A stream of server-sent events, each mended as it arrives."""

    def __init__(self, response: httpx2.Response, endpoint: Endpoint, exchange: Exchange) -> None:
        self._response, self._endpoint, self._exchange = response, endpoint, exchange

    async def __aiter__(self) -> AsyncIterator[bytes]:
        pending = bytearray()
        async for content in self._response.aiter_bytes():
            _extend(pending, content)
            if b"\n" in content:
                *lines, pending = pending.split(b"\n")
                yield b"".join(map(self._line, lines))
        yield self._line(pending) + b"\n"

    async def aclose(self) -> None:
        await self._response.aclose()

    def _line(self, line: bytearray) -> bytes:
        data = bytes(line[5:].strip()) if line.startswith(b"data:") else b""
        if data == b"[DONE]":
            # An SDK stops reading here, which would close a connection that can be used again.
            self._exchange.ending = self._exchange.ending or "done"
            return b""
        if data.startswith(b"{"):
            return b"data: %s\n" % _mended(data, self._endpoint, self._exchange)
        return bytes(line) + b"\n"


async def _keep_alive(event: str, info: dict[str, Any]) -> None:
    """Set on each new socket, since a transport with socket options ignores the user's proxy."""
    if event.endswith(".connect_tcp.complete"):
        connected = info["return_value"].get_extra_info("socket")
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name in _KEEP_ALIVE.keys() & vars(socket):
            connected.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _KEEP_ALIVE[name])


async def _read_whole(response: httpx2.Response) -> bytes:
    whole = bytearray()
    try:
        async for content in response.aiter_bytes():
            _extend(whole, content)
    finally:
        await response.aclose()
    return bytes(whole)


def _extend(received: bytearray, content: bytes) -> None:
    received += content
    if len(received) > MAX_EVENT_BYTES:
        raise httpx2.DecodingError(f"it exceeds {MAX_EVENT_BYTES // 10**6} MB")


def _mended(content: bytes, endpoint: Endpoint, exchange: Exchange) -> bytes:
    """A reply, or an event of one, as the SDK can read it."""
    reply = json.loads(content.decode(errors="replace"))
    if b"\\ud" in content.lower():
        # The SDKs' own checks fail on half a surrogate pair.
        reply = json.loads(json.dumps(reply, ensure_ascii=False).encode(errors="replace"))
    exchange.error = reply.get("error") or exchange.error
    if isinstance(usage := (reply.get("response") or reply).get("usage"), dict):
        exchange.usage = usage
    if endpoint.wire == "chat":
        _mend_chat(reply, endpoint, exchange)
    return json.dumps(reply).encode()


def _mend_chat(reply: dict[str, Any], endpoint: Endpoint, exchange: Exchange) -> None:
    """Servers leave out fields that mean nothing here, but that the SDK insists on."""
    streamed = exchange.streams and exchange.whole is None
    exchange.is_ollama |= reply.get("system_fingerprint") == "fp_ollama"
    fillers = {"id": "", "created": 0, "model": endpoint.model, "provider": "", "choices": []}
    reply |= {name: reply.get(name) or filler for name, filler in fillers.items()}
    reply["object"] = "chat.completion.chunk" if streamed else "chat.completion"
    for choice in reply["choices"]:
        exchange.error = choice.get("error") or exchange.error
        ending = choice.get("finish_reason") or None
        exchange.ending = ending or exchange.ending
        choice["finish_reason"] = ending if ending in (None, *_USUAL_ENDINGS) else "stop"
        choice["index"] = choice.get("index") or 0
        part = "delta" if streamed else "message"
        choice[part] = choice.get(part) or choice.get("message") or {}
        for call in choice[part].get("tool_calls") or []:
            if isinstance((function := call.get("function") or {}).get("arguments"), dict):
                function["arguments"] = json.dumps(function["arguments"])
            if not streamed:
                call["id"] = call.get("id") or ""
                function["arguments"] = function.get("arguments") or ""
