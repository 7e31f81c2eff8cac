"""The HTTP client under every SDK. It sees what is really sent and received."""

import json
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import httpx2

from impasto.core.agent import AgentError
from impasto.models.attachments import Body
from impasto.models.providers import Endpoint

_NOT_SETTINGS = (
    *("messages", "input", "contents", "system", "instructions", "systemInstruction"),
    *("tools", "prompt_cache_key"),
)
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "user-agent"}
_PLAIN_HEADERS |= {"content-type", "content-length"}
_JSON = {"content-type": "application/json"}
_CONNECT_SECONDS = 20.0


@dataclass
class Exchange:
    """What passes between one request and the connection, past the SDK."""

    pictures: list[bytes] = field(default_factory=list)
    usage: dict[str, Any] = field(default_factory=dict)
    """The reply's own `usage`, of which pydantic-ai drops a part."""


EXCHANGE: ContextVar[Exchange] = ContextVar("exchange")


class Connection(httpx2.AsyncClient):
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        super().__init__(
            timeout=httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        )
        self.settings_sent: dict[str, Any] | None = None
        """The first request's body, without its messages and tools."""
        self._endpoint = endpoint
        self._key = endpoint.key()

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        speaks_openai = self._endpoint.provider.wire in ("chat", "responses")
        if speaks_openai and self._endpoint.kind != "openai":
            self._keep_only_own_headers(request)
        if self.settings_sent is None:
            body = json.loads(self._endpoint.redacted(request.content.decode()))
            self.settings_sent = {name: body[name] for name in body if name not in _NOT_SETTINGS}
        response = await super().send(_with_pictures(request), **options)
        if response.status_code != 200 or options.get("stream"):
            return response
        body = json.loads(response.content.decode(errors="replace"))
        if isinstance(body.get("usage"), dict):
            EXCHANGE.get().usage = body["usage"]
        if self._endpoint.provider.wire == "chat":
            # Servers leave out fields that mean nothing here, but that the SDK insists on.
            body = {"id": "", "model": self._endpoint.model, "provider": ""} | body
            body["object"] = "chat.completion"
        return httpx2.Response(
            200, content=self._cleaned(body), headers=_JSON, request=response.request
        )

    def _keep_only_own_headers(self, request: httpx2.Request) -> None:
        """OpenAI's SDK adds the user's OpenAI account to a request, wherever it is going."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _cleaned(self, body: dict[str, Any]) -> bytes:
        """Without halves of surrogate pairs, which could not be sent back, or an echoed key."""
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
        return content.replace(self._key.encode(), b"***") if len(self._key) >= 12 else content


def _with_pictures(request: httpx2.Request) -> httpx2.Request:
    body = Body(request.content, EXCHANGE.get().pictures)
    if not body.is_complete:
        raise AgentError("The SDK left a picture out of the request.")
    headers = {**request.headers, "content-length": str(body.length)}
    return httpx2.Request(
        request.method, request.url, headers=headers, stream=body, extensions=request.extensions
    )
