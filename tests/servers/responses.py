"""The Responses API of OpenAI and xAI."""

import math

from tests.servers.chat import error
from tests.servers.script import as_text, only_known, pieces, require, signature

__all__ = ["MAX_BYTES", "error", "events", "late_error", "read", "write"]

MAX_BYTES = 50 * 10**6
PARAMETERS = """model input instructions tools tool_choice parallel_tool_calls reasoning include
    store stream temperature top_p max_output_tokens text truncation metadata client_metadata
    service_tier prompt_cache_key prompt_cache_options prompt_cache_retention stream_options"""
WITHOUT_REASONING = ("gpt-4",)
WITH_BREAKPOINTS = ("gpt-5.6", "gpt-6")


def read(seen):
    body = seen.body
    only_known(body, PARAMETERS)
    if seen.model.startswith(WITHOUT_REASONING):
        require("reasoning" not in body, "`reasoning` is not supported with this model.")
        require(not body.get("include"), "Encrypted content is not supported with this model.")
    if not seen.model.startswith(WITH_BREAKPOINTS):
        require("prompt_cache_options" not in body, "This model has no cache options.")
    seen.instructions = body.get("instructions") or ""
    seen.tools = [_read_tool(tool) for tool in body.get("tools") or []]
    require(seen.tools or body.get("tool_choice") != "required", "`tool_choice` needs `tools`.")
    unanswered, in_reply = set(), False
    for item in body["input"]:
        kind = item.get("type", "message")
        from_model = kind == "reasoning" or kind.endswith("_call")
        from_model |= item.get("role") == "assistant"
        seen.turns += from_model and not in_reply
        in_reply = from_model
        if kind == "reasoning":
            _read_reasoning(seen, item)
        elif kind.endswith("_call"):
            unanswered.add(item["call_id"])
        elif kind.endswith("_output"):
            require(item["call_id"] in unanswered, "No tool call found for an output.")
            unanswered.remove(item["call_id"])
            _read_content(seen, item.get("output", ""), "tool")
        elif kind == "message" and not from_model:
            _read_content(seen, item["content"], item["role"])
    require(not unanswered, f"No tool output found for {sorted(unanswered)}.")
    require(len(seen.images) <= 500, "Too many images.")


def _read_tool(tool):
    if tool["type"] == "function" and tool.get("strict", True):
        schema = tool["parameters"]
        complete = set(schema.get("required", [])) == set(schema.get("properties", {}))
        require(complete, "In strict mode, every property must be required.")
    return tool.get("name", tool["type"])


def _read_reasoning(seen, item):
    require(item.get("encrypted_content"), "Items are not persisted when `store` is false.", 404)
    summary = "".join(part["text"] for part in item["summary"])
    require(item["encrypted_content"] == signature(summary), "Invalid encrypted content.")
    seen.signatures += 1


def _read_content(seen, content, role):
    for part in [{"type": "input_text", "text": content}] if isinstance(content, str) else content:
        if "prompt_cache_breakpoint" in part:
            require(seen.model.startswith(WITH_BREAKPOINTS), "This model has no cache breakpoints.")
        if part["type"] == "input_image":
            size = seen.add_data_url(part["image_url"])
            require(math.prod(math.ceil(side / 32) for side in size) <= 30_000, "Image too large.")
        elif role in ("system", "developer"):
            seen.instructions += part["text"]
        else:
            seen.texts.append(part["text"])


def write(say, seen):
    output = []
    if say.reasoning:
        item = {"type": "reasoning", "id": f"rs_{seen.turns}"}
        item["summary"] = [{"type": "summary_text", "text": say.reasoning}]
        if "reasoning.encrypted_content" in (seen.body.get("include") or []):
            item["encrypted_content"] = signature(say.reasoning)
        output.append(item)
    if say.text:
        part = {"type": "output_text", "text": say.text, "annotations": []}
        if say.ending == "refusal":
            part = {"type": "refusal", "refusal": say.text}
        message = {"type": "message", "id": f"msg_{seen.turns}", "role": "assistant"}
        output.append(message | {"status": "completed", "content": [part]})
    for n, (tool, args) in enumerate(say.calls):
        ids = {"id": f"fc_{seen.turns}_{n}", "call_id": f"call_{seen.turns}_{n}"}
        output.append({"type": "function_call", "name": tool, "arguments": as_text(args), **ids})
    reply = {
        "id": "resp_1",
        "object": "response",
        "created_at": 1_800_000_000,
        "model": seen.model,
        "status": "completed",
        "output": [*output, *say.items],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
    }
    if say.reason == "failed":
        reply |= {"status": "failed", "error": {"code": "server_error", "message": "It failed."}}
    elif reason := say.reason or (say.ending == "length" and "max_output_tokens"):
        reply |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
    if usage := say.usage:
        reply["usage"] = {
            "input_tokens": usage.input,
            "output_tokens": usage.output,
            "total_tokens": usage.input + usage.output,
            "input_tokens_details": {
                "cached_tokens": usage.cached,
                "cache_write_tokens": usage.cache_write,
            },
            "output_tokens_details": {"reasoning_tokens": usage.reasoning},
        } | usage.extra
    return reply


def events(reply):
    begun = reply | {"status": "in_progress", "output": [], "usage": None}
    yield {"type": "response.created", "response": begun}
    for index, item in enumerate(reply["output"]):
        yield from _events_of(item, index)
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": f"response.{reply['status']}", "response": reply}


def _events_of(item, index):
    empty = {name: type(item[name])() for name in item.keys() & {"arguments", "content", "summary"}}
    yield {"type": "response.output_item.added", "output_index": index, "item": item | empty}
    texts = [("function_call_arguments", {}, item["arguments"])] if "arguments" in empty else []
    for at, part in enumerate(item.get("summary", [])):
        texts.append(("reasoning_summary_text", {"summary_index": at}, part["text"]))
    for at, part in enumerate(item.get("content", [])):
        texts.append((part["type"], {"content_index": at}, part.get("text") or part["refusal"]))
    for kind, where, text in texts:
        for piece in pieces(text if isinstance(text, str) else ""):
            event = {"type": f"response.{kind}.delta", "delta": piece, "output_index": index}
            yield event | where | {"item_id": item.get("id")}


def late_error(message, code):
    return {"type": "error", "code": code or "server_error", "message": message, "param": None}
