"""Bedrock's Converse API, whose streams are binary frames."""

import json
import re
import struct
import zlib
from itertools import pairwise

from tests.servers.script import as_text, only_known, pieces, require, signature

MAX_BYTES = 20 * 10**6
PARAMETERS = "messages system inferenceConfig toolConfig additionalModelRequestFields outputConfig"
ERRORS = {
    400: "Validation",
    401: "UnrecognizedClient",
    403: "AccessDenied",
    404: "ResourceNotFound",
    408: "ModelTimeout",
    429: "Throttling",
    503: "ServiceUnavailable",
}


def read(seen):
    body = seen.body
    only_known(body, PARAMETERS)
    seen.instructions = "".join(block.get("text", "") for block in body.get("system", []))
    tools = body.get("toolConfig", {}).get("tools", [])
    seen.tools = [tool["toolSpec"]["name"] for tool in tools if "toolSpec" in tool]
    roles = ["assistant", *(message["role"] for message in body["messages"])]
    require(all(a != b for a, b in pairwise(roles)), "A conversation's turns must take turns.")
    unanswered = []
    for message in body["messages"]:
        require(message["content"], "A message's content is empty.")
        if message["role"] == "assistant":
            unanswered = _read_assistant(seen, message["content"])
            continue
        for block in message["content"]:
            if result := block.get("toolResult"):
                unanswered.remove(result["toolUseId"])
            for inner in result["content"] if result else [block]:
                _read_block(seen, inner)
        require(not unanswered, "Expected toolResult blocks.")
    require(len(seen.images) <= 20, "too many images and documents")


def _read_block(seen, block):
    if image := block.get("image"):
        require(len(image["source"]["bytes"]) <= 5 * 2**20, "An image exceeds 5 MB.")
        seen.add_image(image["source"]["bytes"], f"image/{image['format']}")
    elif "text" in block:
        require(block["text"].strip(), "The text field is blank.")
        seen.texts.append(block["text"])


def _read_assistant(seen, blocks):
    seen.turns += 1
    for block in blocks:
        if thought := block.get("reasoningContent", {}).get("reasoningText"):
            require(thought["signature"] == signature(thought["text"]), "Invalid signature.")
            seen.signatures += 1
    calls = [block["toolUse"] for block in blocks if "toolUse" in block]
    for call in calls:
        require(re.fullmatch(r"[\w-]+", call["toolUseId"]), "A toolUseId is malformed.")
        require(isinstance(call["input"], dict), "toolUse.input must be an object.")
    return [call["toolUseId"] for call in calls]


def write(say, seen):
    content = []
    if say.reasoning:
        thought = {"text": say.reasoning, "signature": signature(say.reasoning)}
        content.append({"reasoningContent": {"reasoningText": thought}})
    if say.text:
        content.append({"text": say.text})
    for n, (tool, args) in enumerate(say.calls):
        call = {"toolUseId": f"tooluse_{seen.turns}_{n}", "name": tool, "input": args}
        content.append({"toolUse": call})
    endings = {"length": "max_tokens", "refusal": "content_filtered"}
    usual = endings.get(say.ending, "tool_use" if say.calls else "end_turn")
    usage = say.usage
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": say.reason or usual,
        "usage": {
            "inputTokens": usage.input - usage.cached - usage.cache_write,
            "cacheReadInputTokens": usage.cached,
            "cacheWriteInputTokens": usage.cache_write,
            "outputTokens": usage.output,
            "totalTokens": usage.input + usage.output,
        },
    }


def events(reply):
    yield {"messageStart": {"role": "assistant"}}
    for index, block in enumerate(reply["output"]["message"]["content"]):
        where = {"contentBlockIndex": index}
        deltas = [{"text": piece} for piece in pieces(block.get("text", ""))]
        if call := block.get("toolUse"):
            start = {"toolUse": {"toolUseId": call["toolUseId"], "name": call["name"]}}
            yield {"contentBlockStart": where | {"start": start}}
            deltas = [{"toolUse": {"input": piece}} for piece in pieces(as_text(call["input"]))]
        elif thought := block.get("reasoningContent"):
            deltas = [{"reasoningContent": {k: v}} for k, v in thought["reasoningText"].items()]
        for delta in deltas:
            yield {"contentBlockDelta": where | {"delta": delta}}
        yield {"contentBlockStop": where}
    yield {"messageStop": {"stopReason": reply["stopReason"]}}
    yield {"metadata": {"usage": reply["usage"], "metrics": {"latencyMs": 1}}}


def frame(event):
    [(name, content)] = event.items()
    kind = "exception" if name.endswith("Exception") else "event"
    fields = {":message-type": kind, f":{kind}-type": name, ":content-type": "application/json"}
    headers = b"".join(
        struct.pack(f">B{len(k)}sBH{len(v)}s", len(k), k.encode(), 7, len(v), v.encode())
        for k, v in fields.items()
    )
    payload = json.dumps(content).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + payload
    return message + struct.pack(">I", zlib.crc32(message))


def late_error(message, code):
    return {code or "modelStreamErrorException": {"message": message}}


def error(status, message, code):
    return {
        "__type": code or f"{ERRORS.get(status, 'InternalServer')}Exception",
        "message": message,
    }
