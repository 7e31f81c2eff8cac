"""Chat Completions, as OpenAI, OpenRouter and Ollama speak it."""

import json
import re
from itertools import pairwise

from tests.servers.script import RejectedError, as_text, only_known, pieces, require, signature

MAX_BYTES = 32 * 10**6
PARAMETERS = """model messages tools tool_choice parallel_tool_calls stream stream_options seed
    temperature top_p stop max_tokens max_completion_tokens reasoning_effort response_format
    service_tier"""
OPENROUTER_PARAMETERS = "reasoning usage transforms provider prompt_cache_options"


def read(seen):
    body = seen.body
    only_known(body, f"{PARAMETERS} {OPENROUTER_PARAMETERS if '/' in seen.model else ''}")
    require(body.get("tools", True), "`tools` must not be empty.")
    require("tools" in body or "tool_choice" not in body, "`tool_choice` needs `tools`.")
    seen.tools = [tool["function"]["name"] for tool in body.get("tools", [])]
    unanswered = []
    if "mistral" in seen.model:
        _check_for_mistral(body["messages"])
    for message in body["messages"]:
        if message["role"] == "tool":
            require(message["tool_call_id"] in unanswered, "A tool message answers no call.")
            unanswered.remove(message["tool_call_id"])
        else:
            require(not unanswered, "Each tool call must be followed by its tool message.")
        if message["role"] == "assistant":
            unanswered = _read_assistant(seen, message)
        else:
            _read_content(seen, message)
    require(not unanswered, "Each tool call must be followed by its tool message.")


def _check_for_mistral(messages):
    for before, message in pairwise(messages):
        follows_a_tool = (before["role"], message["role"]) == ("tool", "user")
        require(not follows_a_tool, "Unexpected role 'user' after role 'tool'")
        for call in message.get("tool_calls", []):
            require(re.fullmatch(r"[a-zA-Z0-9]{9}", call["id"]), "A tool call id is malformed.")


def _read_content(seen, message):
    content = message["content"]
    for part in [{"type": "text", "text": content}] if isinstance(content, str) else content:
        if part["type"] == "image_url":
            require(message["role"] == "user", "Images are allowed only in user messages.")
            seen.add_data_url(part["image_url"]["url"])
        elif message["role"] in ("system", "developer"):
            seen.instructions += part["text"]
        else:
            seen.texts.append(part["text"])


def _read_assistant(seen, message):
    seen.turns += 1
    calls = message.get("tool_calls", [])
    require(calls or message.get("content") is not None, "An assistant message is empty.")
    for call in calls:
        try:
            json.loads(call["function"]["arguments"])
        except ValueError:
            raise RejectedError("A tool call's arguments are not JSON.") from None
    for detail in message.get("reasoning_details", []):
        require(detail["signature"] == signature(detail["text"]), "Invalid reasoning signature.")
        seen.signatures += 1
    return [call["id"] for call in calls]


def write(say, seen):
    message = {"role": "assistant", "content": say.text or None}
    if say.ending == "refusal":
        message |= {"content": None, "refusal": say.text}
    if say.calls:
        message["tool_calls"] = [
            {
                "id": None if "without-ids" in seen.model else f"call{seen.turns:03}{n:02}",
                "type": "function",
                "function": {"name": tool, "arguments": as_text(args)},
            }
            for n, (tool, args) in enumerate(say.calls)
        ]
    if say.reasoning:
        message["reasoning"] = say.reasoning
    if say.reasoning and "/" in seen.model:
        detail = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
        detail |= {"text": say.reasoning, "signature": signature(say.reasoning)}
        message["reasoning_details"] = [detail]
    finish = "length" if say.ending == "length" else "tool_calls" if say.calls else "stop"
    reply = {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1_800_000_000,
        "model": seen.model,
        "choices": [{"index": 0, "message": message, "finish_reason": say.reason or finish}],
    }
    if usage := say.usage:
        reply["usage"] = {
            "prompt_tokens": usage.input,
            "completion_tokens": usage.output,
            "total_tokens": usage.input + usage.output,
            "prompt_tokens_details": {
                "cached_tokens": usage.cached,
                "cache_write_tokens": usage.cache_write,
            },
            "completion_tokens_details": {"reasoning_tokens": usage.reasoning},
        } | usage.extra
    return reply


def events(reply):
    [choice] = reply["choices"]
    message = choice["message"]
    deltas = [{"role": "assistant"}]
    if details := message.get("reasoning_details"):
        deltas.append({"reasoning_details": details})
    for name in ("reasoning", "content", "refusal")[bool(details) :]:
        deltas += [{name: piece} for piece in pieces(message.get(name) or "")]
    for index, call in enumerate(message.get("tool_calls", [])):
        named = {"name": call["function"]["name"], "arguments": ""}
        deltas.append({"tool_calls": [call | {"index": index, "function": named}]})
        for piece in pieces(call["function"]["arguments"]):
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    chunk = reply | {"object": "chat.completion.chunk", "usage": None}
    for delta in deltas:
        yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    yield chunk | {"choices": [], "usage": reply.get("usage")}


def late_error(message, code):
    ending = {"index": 0, "delta": {}, "finish_reason": "error"}
    return {"choices": [ending], "error": {"code": code or 502, "message": message}}


def error(status, message, code):
    kind = "invalid_request_error" if status < 500 else "server_error"
    return {"error": {"message": message, "type": code or kind, "param": None, "code": code}}
