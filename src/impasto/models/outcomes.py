"""What a reply's ending or a request's error means. docs/models.md has it as a table."""

import json
import re
from typing import Any, Literal

from impasto.core.agent import AgentError
from impasto.models.faults import RateLimitError, RefusedRequestError, TransientError
from impasto.models.providers import Endpoint

Ending = Literal["stop", "length", "content_filter", "malformed_call"]

FILTERED = "The provider's content filter refused it."
OUT_OF_TOKENS = "It ran out of output tokens."

_ENDINGS: dict[str, Ending] = {
    **dict.fromkeys(
        ("stop", "completed", "end_turn", "stop_sequence", "tool_calls", "tool_use"), "stop"
    ),
    **dict.fromkeys(
        ("length", "max_tokens", "max_output_tokens", "model_length", "continuation"), "length"
    ),
    "model_context_window_exceeded": "length",
    **dict.fromkeys(
        ("content_filter", "content_filtered", "refusal", "sensitive"), "content_filter"
    ),
    **dict.fromkeys(
        ("malformed_function_call", "unexpected_tool_call", "too_many_tool_calls"), "malformed_call"
    ),
    **dict.fromkeys(("malformed_tool_use", "malformed_model_output"), "malformed_call"),
}
_FAILED_ENDINGS = {
    *("error", "network_error", "abort", "aborted", "failed", "cancelled", "pause_turn"),
    *("insufficient_system_resource", "other", "malformed_response", "pup_limited_disabled"),
    "missing_thought_signature",
}
_PASSING_STATUSES = (408, 409, 424, 425, 499)
_FILTER = re.compile(
    r"content[ _-]?(filter|policy|management policy|moderation)|moderation_blocked"
    r"|(input|prompt|request|content|image|message) (was|has been) flagged|for safety reasons"
    r"|safety[ _](system|check)|usage guidelines|data_?inspection_?failed"
    r"|prohibited_content|inappropriate content",
    re.IGNORECASE,
)
# Any 400 already leads to a shorter request. These come with other statuses too.
_TOO_LONG = re.compile(
    r"maximum (context|model|prompt) length|exceeds the available context|request too large"
    r"|too many images|at most \d+ image",
    re.IGNORECASE,
)
_UNPARSED_CALL = re.compile(
    r"pars(e|ing)\b.{0,40}\btool.?call|tool.?call.{0,20}\bpars(e|ing)\b|tool_use_failed"
    r"|invalid sequence as part of ToolUse",
    re.IGNORECASE,
)
# Ollama passes on the bare words of Go's decoders and of its own parsers.
_UNPARSED_BY_OLLAMA = re.compile(
    r"XML syntax error|expected element type|failed to parse|invalid character|end of JSON input"
    r"|tool call|function (name|call)|invalid argument:|tool .{1,80} not (found|declared)"
    r"|arg_key|unterminated|malformed|^EOF$",
    re.IGNORECASE,
)
_CREDIT_IN_FLIGHT = re.compile(r"in[ _-]flight", re.IGNORECASE)
_OUT_OF_CREDIT = "Once the account has credit or quota, the same command goes on."


def ending_named(reason: str | None) -> Ending | Literal["failed"] | None:
    """What a provider's finish reason means, or None if it is unknown."""
    reason = (reason or "").lower()
    return "failed" if reason in _FAILED_ENDINGS else _ENDINGS.get(reason)


def ending_in_error(status: int | None, body: Any, *, is_ollama: bool = False) -> Ending | None:
    """Some errors are not failures: a filter's refusal, and a call that the server cannot parse."""
    # A long message goes on to quote the request, whose words prove nothing.
    text = f"{_codes_in(body)} {message_in(body)[:400]}"
    if status in (None, 400, 403, 422, 451) and _FILTER.search(text):
        return "content_filter"
    from_ollama = is_ollama and status == 500 and _UNPARSED_BY_OLLAMA.search(message_in(body))
    is_unparsed = status in (None, 400, 424, 500) and _UNPARSED_CALL.search(text)
    return "malformed_call" if from_ollama or is_unparsed else None


def error_for(
    endpoint: Endpoint,
    status: int,
    body: Any,
    *,
    retry_after: float | None = None,
    out_of_credit: bool = False,
) -> AgentError:
    said = quoted(endpoint, message_in(body))
    message = f"{endpoint.name} answered HTTP {status}: {said or 'no reason given'}."
    if status == 402 and _CREDIT_IN_FLIGHT.search(json.dumps(body, default=str)):
        return RateLimitError(message, retry_after)
    if out_of_credit or status == 402:
        return AgentError(f"{message} {_OUT_OF_CREDIT}", permanent=True)
    # Google and xAI answer a wrong key with 400, and AWS with 403.
    is_for_a_key = status in (400, 403) and re.search(r"api key|security token", said, re.I)
    if status == 401 or is_for_a_key:
        return AgentError(f"{message} {endpoint.key_advice}", permanent=True)
    if status in (400, 413, 422) or _TOO_LONG.search(said):
        return RefusedRequestError(message)
    if status == 429:
        return RateLimitError(message, retry_after)
    if status >= 500 or status in _PASSING_STATUSES:
        return TransientError(message, retry_after)
    return AgentError(message, permanent=True)


def quoted(endpoint: Endpoint, text: str) -> str:
    return " ".join(endpoint.redacted(text[:10_000]).split())[:400].rstrip(".")


def _codes_in(body: object) -> str:
    if not isinstance(body, dict):
        return ""
    inner = _codes_in(body.get("error") or body.get("Error") or body.get("innererror"))
    return " ".join(
        [*(str(body.get(name, "")) for name in ("code", "Code", "type", "status")), inner]
    )


def message_in(body: object) -> str:
    if isinstance(body, dict):
        names = ("error", "Error", "message", "Message", "detail")
        if inner := next(filter(None, map(body.get, names)), None):
            # OpenRouter keeps the words of the provider behind it apart from its own.
            metadata = body.get("metadata")
            upstream = metadata.get("raw", "") if isinstance(metadata, dict) else ""
            return f"{message_in(inner)} {upstream}".strip()
    return str(body or "")
