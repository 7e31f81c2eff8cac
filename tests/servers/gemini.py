"""Gemini's generateContent, at Google and on Vertex."""

from tests.servers.script import only_known, pieces, require, signature

MAX_BYTES = 20 * 10**6
PARAMETERS = "contents systemInstruction tools toolConfig generationConfig safetySettings"
STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}


def read(seen):
    body = seen.body
    only_known(body, PARAMETERS)
    parts = body.get("systemInstruction", {}).get("parts", [])
    seen.instructions = "".join(part["text"] for part in parts)
    declarations = [d for tool in body.get("tools", []) for d in tool["functionDeclarations"]]
    seen.tools = [declaration["name"] for declaration in declarations]
    unanswered = []
    for content in body["contents"]:
        require(content["parts"], "contents.parts must not be empty.")
        answers = [part for part in content["parts"] if "functionResponse" in part]
        names = [part["functionResponse"]["name"] for part in answers]
        require(names == unanswered, "Function responses must match the calls before them.")
        unanswered = []
        if content["role"] == "model":
            unanswered = _read_model(seen, content["parts"])
        else:
            for part in content["parts"]:
                _read_part(seen, part)
    require(not unanswered, "A function call has no response.")


def _read_part(seen, part):
    if blob := part.get("inlineData") or part.get("inline_data"):
        seen.add_image(blob["data"], blob.get("mimeType") or blob["mime_type"])
    elif answer := part.get("functionResponse"):
        seen.texts += map(str, answer["response"].values())
        for inner in answer.get("parts", []):
            require(_is_signing(seen), "This model takes no multimodal function responses.")
            _read_part(seen, inner)
    else:
        seen.texts.append(part["text"])


def _read_model(seen, parts):
    calls = [part for part in parts if "functionCall" in part]
    if calls and _is_signing(seen):
        given = calls[0].get("thoughtSignature", "").replace("-", "+").replace("_", "/")
        require(given, "Function call is missing a thought_signature.")
        require(given == signature(calls[0]["functionCall"]["name"]), "Corrupted signature.")
        seen.signatures += 1
    seen.turns += 1
    return [part["functionCall"]["name"] for part in calls]


def _is_signing(seen):
    return not seen.model.startswith("gemini-2")


def write(say, seen):
    parts = [{"text": say.reasoning, "thought": True}] if say.reasoning else []
    if say.text and say.ending != "refusal":
        parts.append({"text": say.text})
    for n, (tool, args) in enumerate(say.calls):
        signed = {"thoughtSignature": signature(tool)} if n == 0 and _is_signing(seen) else {}
        parts.append({"functionCall": {"name": tool, "args": args}} | signed)
    finish = {"length": "MAX_TOKENS", "refusal": "SAFETY"}.get(say.ending, "STOP")
    reply = {
        "responseId": "reply-1",
        "modelVersion": seen.model,
        "candidates": [
            {"content": {"role": "model", "parts": parts}, "finishReason": say.reason or finish}
        ],
    }
    if usage := say.usage:
        reply["usageMetadata"] = {
            "promptTokenCount": usage.input,
            "cachedContentTokenCount": usage.cached,
            "candidatesTokenCount": usage.output - usage.reasoning,
            "thoughtsTokenCount": usage.reasoning,
            "totalTokenCount": usage.input + usage.output,
        } | usage.extra
    return reply


def events(reply):
    [candidate] = reply["candidates"]
    begun = {"promptTokenCount": reply.get("usageMetadata", {}).get("promptTokenCount")}
    for part in candidate["content"]["parts"]:
        parts = [part | {"text": piece} for piece in pieces(part.get("text", ""))]
        for each in parts or [part]:
            content = {"role": "model", "parts": [each]}
            yield reply | {"candidates": [{"content": content}], "usageMetadata": begun}
    yield reply | {
        "candidates": [candidate | {"content": {"role": "model", "parts": [{"text": ""}]}}]
    }


def late_error(message, code):
    return error(500, message, code)


def error(status, message, code):
    name = code or STATUSES.get(status, "INTERNAL")
    return {"error": {"code": status, "message": message, "status": name}}
