"""Between a CLI and its model: each request is paid from the caps and journalled as a turn."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

import httpx2

from impasto.adapters.coding_cli.api import Api
from impasto.adapters.coding_cli.transcript import readable, readable_turn
from impasto.adapters.coding_cli.wires import ParsedReply, read_reply
from impasto.adapters.coding_cli.workspace import Workspace
from impasto.core.agent import AgentError
from impasto.core.caps import Bill, Caps
from impasto.core.events import Tokens
from impasto.errors import describe
from impasto.models.connection import MAX_EVENT_BYTES
from impasto.models.faults import RateLimitError
from impasto.models.messages import CHARACTERS_IN_A_TOKEN
from impasto.models.outcomes import FILTERED, OUT_OF_TOKENS, ending_in_error, error_for
from impasto.models.pacing import Pacer, pacer_for
from impasto.models.pictures import TOKENS_OF_A_PICTURE
from impasto.models.prices import reported_cost
from impasto.models.retries import retrying

_TYPICAL_OUTPUT_TOKENS = 2_000
_PATHS = {"responses": "/responses", "messages": "/v1/messages"}
_NOT_SENT = {"host", "connection", "content-length", "transfer-encoding", "accept-encoding"}
_NOT_SENT |= {"authorization", "x-api-key"}
_NOT_RETURNED = {"connection", "content-length", "transfer-encoding", "content-encoding", "date"}
_NOT_RETURNED |= {"server", "set-cookie", "location"}
_HOSTED_TOOLS = ("web_", "mcp", "code_", "image_generation", "file_search")


class ResponseWriter(Protocol):
    """The way back to the CLI."""

    async def begin(self, status: int, headers: Mapping[str, str]) -> None: ...
    async def write(self, content: bytes) -> None: ...
    async def refuse(self, status: int, why: str) -> None: ...


@dataclass
class ApiProxy:
    api: Api
    http: httpx2.AsyncClient
    workspace: Workspace
    caps: Caps
    failure: str | None = None
    """What went wrong with the latest request."""
    own_failure: str | None = None
    """Whether the model's latest reply was too long, in words."""
    is_permanent: bool = False
    """Whether the failure will come again."""
    _last: Tokens = field(default_factory=Tokens)
    _pacer: Pacer | None = None

    async def serve(
        self,
        path: str,
        query: str,
        headers: Mapping[str, str],
        content: bytes,
        answer: ResponseWriter,
    ) -> None:
        """Raises the caps' `PausedError` before anything is sent."""
        paid_path = _PATHS[self.api.endpoint.wire]
        if path not in (paid_path, f"{paid_path}/count_tokens"):
            return await answer.refuse(404, "There is nothing here.")
        try:
            body = self._admitted(content)
        except ValueError as error:
            await self.workspace.do(self.workspace.remark, "refused request", str(error))
            return await answer.refuse(400, str(error))
        request = self._request(f"{path}?{query}" if query else path, headers, body)
        if path != paid_path:
            return await self._relay(request, answer, bytearray(), is_paid=False)
        try:
            # The CLI has retries of its own, but a rate limit would use them up.
            await retrying(partial(self._pay_for, request, body, answer), 0, self.caps)
        except AgentError as error:
            self.failure = str(error)
            await answer.refuse(429, self.failure)
        if self.failure:
            await self.workspace.do(self.workspace.remark, "failed request", self.failure)
        return None

    async def _pay_for(
        self, request: httpx2.Request, body: dict[str, Any], answer: ResponseWriter
    ) -> None:
        expected = self._tokens_expected(body)
        self._pacer = pacer_for(self.api.endpoint)
        await self._pacer.wait(self.caps)
        async with self.caps.spending(
            self.api.spec.name, self.api.cost_of(expected), expected.total
        ) as bill:
            began, received = time.monotonic(), bytearray()
            try:
                with self._pacer.sending(self.caps, self.api.retries):
                    await self._relay(request, answer, received)
            finally:
                # Only an error that came before any work is surely free.
                if received or not self.failure:
                    seconds = time.monotonic() - began
                    await self.workspace.do(self._keep, bytes(received), expected, seconds, bill)

    def _admitted(self, content: bytes) -> dict[str, Any]:
        body, model = json.loads(content), self.api.endpoint.model
        if not isinstance(body, dict) or body.get("model") != model:
            raise ValueError(f"This episode may use only the model {model}.")
        for tool in body.get("tools") or []:
            if isinstance(tool, dict) and str(tool.get("type")).startswith(_HOSTED_TOOLS):
                raise ValueError(f"This episode may not use the provider's {tool['type']} tool.")
        if self.api.spec.max_output_tokens and self.api.endpoint.wire == "responses":
            body["max_output_tokens"] = self.api.spec.max_output_tokens
        return body | self.api.spec.extra_body

    def _request(self, path: str, headers: Mapping[str, str], body: Any) -> httpx2.Request:
        sent = {name: value for name, value in headers.items() if name not in _NOT_SENT}
        content = json.dumps(body, separators=(",", ":"))
        url = self.api.endpoint.url + path
        return self.http.build_request("POST", url, headers=sent, content=content)

    async def _relay(
        self,
        request: httpx2.Request,
        answer: ResponseWriter,
        received: bytearray,
        *,
        is_paid: bool = True,
    ) -> None:
        """A successful reply is read to its end, even if the CLI no longer listens."""
        self.failure, self.is_permanent = None, False
        try:
            response = await self.http.send(request, stream=True)
            try:
                headers = {k: v for k, v in response.headers.items() if k not in _NOT_RETURNED}
                if response.is_success:
                    await answer.begin(response.status_code, headers)
                    async for content in response.aiter_bytes():
                        received += content
                        if len(received) > MAX_EVENT_BYTES:
                            raise httpx2.DecodingError("its reply is too large")
                        await answer.write(content)
                else:
                    said = self.api.endpoint.redacted(
                        (await response.aread()).decode(errors="replace")
                    )
                    if is_paid:
                        await self._take_error(response, said)
                    await answer.begin(response.status_code, headers)
                    await answer.write(said.encode())
            finally:
                await response.aclose()
        except httpx2.HTTPError as error:
            problem = f"The API did not answer ({describe(error)})."
            self.failure = self.api.endpoint.redacted(problem)
            await answer.refuse(502, self.failure)
            if not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
                received += b"\n"  # It may have been at work, so the request is not free.

    async def _take_error(self, response: httpx2.Response, said: str) -> None:
        """Raises for a rate limit, of which the CLI is not told."""
        body, asked = said, None
        with suppress(ValueError):
            body = json.loads(said)
        with suppress(ValueError):
            asked = float(response.headers.get("retry-after", ""))
        out_of_credit = "insufficient_quota" in said
        status, endpoint = response.status_code, self.api.endpoint
        error = error_for(endpoint, status, body, retry_after=asked, out_of_credit=out_of_credit)
        self.failure, self.is_permanent = str(error), error.permanent
        if isinstance(error, RateLimitError):
            raise error
        if ending_in_error(status, body) == "content_filter":
            await self.workspace.do(self.workspace.easel.end, "filtered", FILTERED)

    def _keep(self, received: bytes, expected: Tokens, seconds: float, bill: Bill) -> None:
        reading = read_reply(self.api.endpoint.wire, received)
        turn = readable_turn(reading.turn)
        turn.seconds, turn.cost = round(seconds, 3), self._cost(reading, expected)
        if reading.ending is None:
            turn.raw = {"estimated": True}
            self.failure = self.failure or "The API's reply broke off."
        else:
            self._last, self.failure = turn.tokens, None
        # A server that reports no usage must not slip under a cap.
        bill.cost = (self.api.cost_of(expected) or 0) if turn.cost is None else turn.cost
        bill.tokens = turn.tokens.total or expected.total
        self.own_failure = OUT_OF_TOKENS if turn.truncated else None
        self.workspace.add_turn(turn)
        if reading.ending == "content_filter":
            self.workspace.easel.end("filtered", FILTERED)

    def _cost(self, reading: ParsedReply, expected: Tokens) -> float | None:
        tokens = reading.turn.tokens
        if reading.ending is None:
            # It may well be billed, but its usage never came.
            known = tokens if tokens.input else expected
            output = max(tokens.output, expected.output)
            return self.api.cost_of(known.model_copy(update={"output": output}))
        if (reported := reported_cost(reading.usage)) is not None:
            return reported
        return None if tokens == Tokens() else self.api.cost_of(tokens)

    def _tokens_expected(self, body: dict[str, Any]) -> Tokens:
        """A conversation holds the last request, which the cache has, and a little more."""
        most = self.api.spec.max_output_tokens or _TYPICAL_OUTPUT_TOKENS
        output = min(most, _TYPICAL_OUTPUT_TOKENS)
        if not self._last.input:
            text = json.dumps(readable(body, limit=10**7))
            tokens = len(text) // CHARACTERS_IN_A_TOKEN + TOKENS_OF_A_PICTURE
            return Tokens(input=tokens, output=output)
        tokens = self._last.input + self._last.output + TOKENS_OF_A_PICTURE
        cached = self._last.input if self._last.cached or self._last.cache_write else 0
        return Tokens(input=tokens, cached=cached, output=output)
