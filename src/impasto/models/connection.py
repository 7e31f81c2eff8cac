"""The HTTP client under every SDK. It sees what is really sent and received."""

import json
import re
import ssl
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import httpx2

from impasto.models.attachments import Body
from impasto.models.providers import Endpoint

_NOT_SETTINGS = {"messages", "input", "contents", "system", "instructions", "systemInstruction"}
_NOT_SETTINGS |= {"tools", "prompt_cache_key"}
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "user-agent", "content-type"}
_EVENT_DATA = re.compile(r"(?<=^data: )\{.*", re.MULTILINE)
_CONNECT_SECONDS = 20.0
_SHORTEST_REAL_KEY = 12


@dataclass
class Exchange:
    """What passes between one request and the connection, past the SDK."""

    pictures: list[bytes] = field(default_factory=list)
    usage: dict[str, Any] = field(default_factory=dict)
    """The reply's own `usage`, of which pydantic-ai drops a part."""


EXCHANGE: ContextVar[Exchange] = ContextVar("exchange")


@cache
def tls_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Connection(httpx2.AsyncClient):
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        super().__init__(
            timeout=httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            verify=tls_context(),
        )
        self.settings_sent: dict[str, Any] | None = None
        """The first request's body, without its messages and tools."""
        self._endpoint = endpoint
        self._key = endpoint.key()

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        if self.settings_sent is None:
            body = json.loads(self._without_key(request.content.decode()))
            self.settings_sent = {name: body[name] for name in body if name not in _NOT_SETTINGS}
        # A stream only keeps the connection alive, so it is read whole like any other reply.
        options["stream"] = False
        response = await super().send(self._outgoing(request), **options)
        if response.status_code != 200:
            return response
        text = self._without_key(response.content.decode(errors="replace"))
        if "event-stream" in (kind := response.headers.get("content-type", "")):
            text = _EVENT_DATA.sub(lambda data: _unescaped(json.loads(data[0])), text)
        else:
            kind, text = "application/json", _unescaped(self._completed(json.loads(text)))
        # This replaces halves of surrogate pairs, which could never be sent back.
        content = text.encode(errors="replace")
        return httpx2.Response(
            200, content=content, headers={"content-type": kind}, request=request
        )

    def _outgoing(self, request: httpx2.Request) -> httpx2.Request:
        body = Body(request.content, EXCHANGE.get().pictures)
        headers = dict(request.headers)
        if self._endpoint.kind != "openai" and self._endpoint.provider.wire in (
            "chat",
            "responses",
        ):
            # OpenAI's SDK adds the user's OpenAI account to a request, wherever it is going.
            headers = {name: headers[name] for name in headers if name in _PLAIN_HEADERS}
            headers |= {"authorization": f"Bearer {self._key}"} if self._key else {}
        headers["content-length"] = str(body.length)
        return httpx2.Request(
            request.method, request.url, headers=headers, stream=body, extensions=request.extensions
        )

    def _completed(self, reply: dict[str, Any]) -> dict[str, Any]:
        if isinstance(reply.get("usage"), dict):
            EXCHANGE.get().usage = reply["usage"]
        if self._endpoint.provider.wire != "chat":
            return reply
        # Servers leave out fields that mean nothing here, but that the SDK insists on.
        for choice in reply.get("choices") or []:
            choice.setdefault("index", 0)
        fillers = {"id": "", "model": self._endpoint.model, "provider": ""}
        return fillers | reply | {"object": "chat.completion"}

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "***") if len(self._key) >= _SHORTEST_REAL_KEY else text


def _unescaped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
