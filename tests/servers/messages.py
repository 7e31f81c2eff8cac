"""Anthropic's Messages API."""

import re

from tests.servers.script import as_text, only_known, pieces, require, signature

MAX_BYTES = 32 * 10**6
PARAMETERS = """model messages system tools tool_choice max_tokens thinking output_config stream
    cache_control temperature top_p top_k stop_sequences metadata context_management service_tier"""
BINDS_THINKING = ("claude-fable-5-", "claude-opus-5-5")
ERRORS = {401: "authentication", 404: "not_found", 429: "rate_limit", 529: "overloaded"}


def read(seen):
    body = seen.body
    if "/publishers/anthropic/" in seen.path:
        require(body.pop("anthropic_version", None), "`anthropic_version` is required.")
        require("model" not in body, "On Vertex, the model is in the path.")
    else:
        require("anthropic-version" in seen.headers, "The anthropic-version header is required.")
    only_known(body, PARAMETERS)
    _check_thinking(seen)
    seen.instructions = "".join(block["text"] for block in _blocks(body.get("system", "")))
    seen.tools = [tool["name"] for tool in body.get("tools", [])]
    unanswered, sides = [], []
    for at, message in enumerate(body["messages"]):
        blocks = _blocks(message["content"])
        require(blocks or message["role"] == "system", "Messages must have content.")
        if message["role"] == "assistant":
            require(not unanswered, "`tool_use` ids were found without `tool_result` blocks.")
            unanswered = _read_assistant(seen, blocks, at)
            continue
        for block in blocks:
            if block["type"] == "tool_result":
                require(block["tool_use_id"] in unanswered, "Unexpected `tool_use_id`.")
                unanswered.remove(block["tool_use_id"])
                for inner in _blocks(block.get("content", [])):
                    sides += _read_block(seen, inner)
            else:
                require(not unanswered, "`tool_result` blocks must come first.")
                sides += _read_block(seen, block)
    require(not unanswered, "`tool_use` ids were found without `tool_result` blocks.")
    require(len(seen.images) <= 100, "Too many images.")
    longest = 2000 if len(seen.images) > 20 else 8000
    require(max(sides, default=0) <= longest, f"An image's side exceeds {longest} pixels.")
    require(breakpoints(body) <= 4, "At most 4 blocks may have `cache_control`.")


def breakpoints(value):
    if isinstance(value, dict):
        return ("cache_control" in value) + breakpoints(list(value.values()))
    return sum(map(breakpoints, value)) if isinstance(value, list) else 0


def _check_thinking(seen):
    thinking = seen.body.get("thinking", {})
    forced = seen.body.get("tool_choice", {}).get("type") in ("any", "tool")
    require(seen.body["max_tokens"] > thinking.get("budget_tokens", 0), "`max_tokens` is too low.")
    if thinking.get("type") in ("enabled", "adaptive"):
        require(not forced, "Thinking may not be on when `tool_choice` forces tool use.")
    if seen.model.startswith(BINDS_THINKING):
        require(not forced, "This model does not support forced tool use.")
        require(thinking.get("type") in (None, "adaptive"), "This model thinks adaptively.")


def _read_block(seen, block):
    if block["type"] == "image":
        require(len(block["source"]["data"]) <= 5 * 2**20, "An image exceeds 5 MB.")
        return seen.add_image(block["source"]["data"], block["source"]["media_type"])
    if block["type"] == "text":
        require(block["text"].strip(), "Text blocks must not be empty.")
        seen.texts.append(block["text"])
    return ()


def _read_assistant(seen, blocks, at):
    seen.turns += 1
    for block in blocks:
        if block["type"] == "thinking":
            expected = _signed(block["thinking"], seen, at)
            require(block["signature"] == expected, "Invalid `signature` in `thinking` block.")
            seen.signatures += 1
        elif block["type"] == "tool_use":
            require(re.fullmatch(r"[\w-]+", block["id"]), "A `tool_use` id is malformed.")
            require(isinstance(block["input"], dict), "`tool_use.input` must be an object.")
    return [block["id"] for block in blocks if block["type"] == "tool_use"]


def _signed(thinking, seen, at):
    """On the newest models, a thinking block is bound to everything before it."""
    if not seen.model.startswith(BINDS_THINKING):
        return signature(thinking)
    before = [_blocks(message["content"]) for message in seen.body["messages"][:at]]
    return signature(thinking, _gist([seen.instructions, seen.body.get("tools"), before]))


def _gist(value):
    """Without cache marks, which may move, and with a sample standing for each long string."""
    if isinstance(value, dict):
        return {name: _gist(item) for name, item in value.items() if name != "cache_control"}
    if isinstance(value, str) and len(value) > 20_000:
        return [len(value), value[::997]]
    return list(map(_gist, value)) if isinstance(value, list) else value


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def write(say, seen):
    content = []
    if say.reasoning:
        signed = _signed(say.reasoning, seen, len(seen.body["messages"]))
        content.append({"type": "thinking", "thinking": say.reasoning, "signature": signed})
    if say.text:
        content.append({"type": "text", "text": say.text})
    for n, (tool, args) in enumerate(say.calls):
        call = {"type": "tool_use", "id": f"toolu_{seen.turns}_{n}", "name": tool}
        content.append(call | {"input": args})
    endings = {"length": "max_tokens", "refusal": "refusal"}
    usage = say.usage
    return {
        "id": f"msg_{seen.digest}",
        "type": "message",
        "role": "assistant",
        "model": seen.model,
        "content": [*content, *say.items],
        "stop_reason": say.reason
        or endings.get(say.ending, "tool_use" if say.calls else "end_turn"),
        "stop_sequence": None,
        "usage": {
            "input_tokens": usage.input - usage.cached - usage.cache_write,
            "cache_read_input_tokens": usage.cached,
            "cache_creation_input_tokens": usage.cache_write,
            "output_tokens": usage.output,
            "output_tokens_details": {"thinking_tokens": usage.reasoning},
        }
        | usage.extra,
    }


def events(reply):
    usage = reply["usage"]
    opening = usage | {"output_tokens": 1, "output_tokens_details": None}
    begun = reply | {"content": [], "stop_reason": None, "usage": opening}
    yield {"type": "message_start", "message": begun}
    for index, block in enumerate(reply["content"]):
        parts = [name for name in ("text", "thinking", "signature") if name in block]
        empty = dict.fromkeys(parts, "")
        deltas = [{"type": f"{name}_delta", name: block[name]} for name in parts]
        if block["type"] == "tool_use":
            empty = {"input": {}}
            deltas = [
                {"type": "input_json_delta", "partial_json": piece}
                for piece in pieces(as_text(block["input"]))
            ]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": reply["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}


def late_error(message, code):
    return error(529, message, code)


def error(status, message, code):
    kind = ERRORS.get(status, "invalid_request" if status < 500 else "api")
    return {"type": "error", "error": {"type": code or f"{kind}_error", "message": message}}
