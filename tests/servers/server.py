"""The HTTP side: routing, keys, lists of models, latency and faults."""

import hashlib
import json
import re
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat
from urllib.parse import unquote

from tests.servers import chat, converse, gemini, messages, responses
from tests.servers.script import Fault, RejectedError, Say, Seen, require

AGENTS = (
    "openai:gpt-5.6-sol",
    "anthropic:claude-opus-5-5",
    "google:gemini-3.1-pro-preview",
    "xai:grok-4.5",
    "openrouter:anthropic/claude-sonnet-4.5",
    "ollama:qwen3-vl",
    "openai-chat:local",
)
CLOUD_AGENTS = (
    "azure:gpt-5.6-sol",
    "bedrock:us.anthropic.claude-sonnet-4-6",
    "vertex:gemini-3.1-pro-preview",
    "vertex:claude-opus-5-5",
)
KEYS = {
    f"{name.upper()}_API_KEY": f"{name}-key-0123456789"
    for name in ("openai", "anthropic", "google", "xai", "openrouter")
}
WIRES = {
    "/chat/completions": chat,
    "/responses": responses,
    "/v1/messages": messages,
    ":generateContent": gemini,
    ":streamGenerateContent": gemini,
    ":streamRawPredict": messages,
    "/converse": converse,
    "/converse-stream": converse,
}
ACCESS_TOKEN = "google-access-token-0123456789"


class ModelServer(ThreadingHTTPServer):
    """`url` suits every provider. Without `models`, it cannot list them and takes any name."""

    request_queue_size = 512

    def __init__(self, script, *, latency=0.0, models=None, aliases=(), key=None, keep=True):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        self.script = script if callable(script) else list(script)
        self.latency, self.models, self.aliases, self.key = latency, models, aliases, key
        self.keep = keep
        """False drops each request's body and images once it is answered, to spare memory."""
        self.pages = {}
        """More JSON to be got, by its path."""
        self.fingerprint = None
        self.streams = True
        """False answers with the whole reply, even when a stream is asked for."""
        self.all_headers = []
        """The path and headers of every request of any kind, as text."""
        self.requests = []
        self.rejections = []
        self.closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def answer(self, seen):
        with self._lock:
            self.requests.append(seen)
            if not callable(self.script):
                return self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return self.script(seen)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        server, (_, found, name) = self.server, self.path.partition("?")[0].partition("/models")
        name = unquote(name.strip("/"))
        server.all_headers.append(f"{self.path}\n{self.headers}")
        if not self._has_key():
            self._send(401, chat.error(401, "Incorrect API key provided.", "invalid_api_key"))
        elif self.path in server.pages:
            self._send(200, server.pages[self.path])
        elif found and server.models is not None and not name:
            if "v1beta" in self.path:
                self._send(200, {"models": [{"name": f"models/{m}"} for m in server.models]})
            else:
                self._send(200, {"data": [{"id": model} for model in server.models]})
        elif name in (*(server.models or ()), *server.aliases):
            self._send(200, {"id": name})
        else:
            self._send(404, chat.error(404, "Not found.", None))

    def do_POST(self):
        length = int(self.headers.get("content-length", 0))
        content, path = self.rfile.read(length), self.path.partition("?")[0]
        wire = next((wire for ending, wire in WIRES.items() if path.endswith(ending)), None)
        if len(content) < length:
            raise ConnectionResetError
        self.server.all_headers.append(f"{self.path}\n{self.headers}")
        if path == "/token":  # Where a Google service account logs in.
            self._send(200, {"access_token": ACCESS_TOKEN, "expires_in": 3600})
            return
        try:
            require(wire, f"There is nothing at {path}.", 404)
            seen = self._read(wire, path, content)
        except (RejectedError, KeyError, TypeError, ValueError) as error:
            self.server.rejections.append(repr(error))
            status = getattr(error, "status", 400)
            self._send(status, (wire or chat).error(status, repr(error), None))
            return
        seen.answer = answer = self.server.answer(seen)
        if isinstance(answer, Fault):
            self._fail(answer, wire, seen)
        else:
            self.server.closing.wait(self.server.latency + answer.delay)
            self._reply(answer, wire, seen)
        if not self.server.keep:
            seen.body, seen.images = {}, [None] * len(seen.images)

    def _read(self, wire, path, content):
        server = self.server
        require(self._has_key(), f"Incorrect API key provided: {self._key()}.", 401)
        require(len(content) <= wire.MAX_BYTES, "The request is too large.", 413)
        headers = {name.lower(): value for name, value in self.headers.items()}
        name, digest = wire.__name__.rpartition(".")[2], hashlib.sha1(content).hexdigest()
        seen = Seen(name, path, headers, json.loads(content), len(content), digest)
        in_path = re.search(r"/models?/([^:/]+)", path)
        seen.model = seen.body.get("model") or unquote(in_path[1] if in_path else "")
        known = server.models is None or seen.model in (*server.models, *server.aliases)
        require(known, f"The model {seen.model} does not exist.", 404)
        wire.read(seen)
        return seen

    def _key(self):
        bearer = self.headers.get("authorization", "").removeprefix("Bearer ")
        return self.headers.get("x-api-key") or self.headers.get("x-goog-api-key") or bearer

    def _has_key(self):
        return self.server.key in (None, self._key())

    def _is_streamed(self, seen):
        return self.server.streams and (seen.body.get("stream") or "stream" in seen.path)

    def _reply(self, say, wire, seen):
        reply = wire.write(say, seen)
        if self.server.fingerprint:
            reply["system_fingerprint"] = self.server.fingerprint
        if self._is_streamed(seen):
            last = [b"data: [DONE]\n\n"] if wire is chat else []
            self._stream(wire, [*map(partial(_encoded, wire), wire.events(reply)), *last], say.gap)
        else:
            self._send(200, reply)

    def _fail(self, fault, wire, seen):
        if isinstance(fault.kind, int):
            headers = {} if fault.retry_after is None else {"retry-after": fault.retry_after}
            self._send(fault.kind, wire.error(fault.kind, fault.message, fault.code), headers)
            return
        self.close_connection = True
        reply = wire.write(Say("The first half of a reply, and then all the rest of it."), seen)
        if fault.kind == "garbage":
            self._send(200, fault.body, {"connection": "close"})
        elif fault.kind == "hang":
            self.server.closing.wait()
        elif fault.kind == "drop":
            pass
        elif not self._is_streamed(seen):
            content = json.dumps(reply).encode()
            self._send(200, content[: len(content) // 2], {"content-length": len(content)})
        else:
            events = list(wire.events(reply))
            events = events[: (len(events) + 1) // 2]
            events += [wire.late_error(fault.message, fault.code)] * (fault.kind == "late")
            sent = [_encoded(wire, event) for event in events]
            # A cut stream ends between two events, with nothing wrong in the HTTP.
            if fault.kind == "pings":
                self._stream(wire, repeat(b": ping\n\n"), gap=0.01)
            else:
                self._stream(wire, sent, stalls=fault.kind == "stall")

    def _stream(self, wire, events, gap=0.0, stalls=False):
        kind = "application/vnd.amazon.eventstream" if wire is converse else "text/event-stream"
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("transfer-encoding", "chunked")
        self.send_header("connection", "close" if self.close_connection else "keep-alive")
        self.end_headers()
        for event in events if gap else [b"".join(events)]:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))
            if self.server.closing.wait(gap):
                break
        if stalls:
            self.server.closing.wait()
        self.wfile.write(b"0\r\n\r\n")

    def _send(self, status, content, headers=None):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        usual = {"content-type": "application/json", "content-length": len(content)}
        self.send_response(status)
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)


def _encoded(wire, event):
    if wire is converse:
        return converse.frame(event)
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()
