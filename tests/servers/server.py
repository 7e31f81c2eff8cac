"""The HTTP side: routing, keys, lists of models, latency and faults."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from tests.servers import chat, gemini, messages, responses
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
KEYS = {
    f"{name.upper()}_API_KEY": f"{name}-key-0123456789"
    for name in ("openai", "anthropic", "google", "xai", "openrouter")
}
WIRES = {
    "/chat/completions": chat,
    "/responses": responses,
    "/v1/messages": messages,
    ":generateContent": gemini,
}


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
        if not self._has_key():
            self._send(401, chat.error(401, "Incorrect API key provided.", "invalid_api_key"))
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
            self._send(200, *self._written(answer, wire, seen))
        if not self.server.keep:
            seen.body, seen.images = {}, [None] * len(seen.images)

    def _read(self, wire, path, content):
        server = self.server
        require(self._has_key(), f"Incorrect API key provided: {self._key()}.", 401)
        require(len(content) <= wire.MAX_BYTES, "The request is too large.", 413)
        headers = {name.lower(): value for name, value in self.headers.items()}
        name, digest = wire.__name__.rpartition(".")[2], hashlib.sha1(content).hexdigest()
        seen = Seen(name, path, headers, json.loads(content), len(content), digest)
        seen.model = seen.body.get("model") or path.partition("/models/")[2].partition(":")[0]
        known = server.models is None or seen.model in (*server.models, *server.aliases)
        require(known, f"The model {seen.model} does not exist.", 404)
        wire.read(seen)
        return seen

    def _key(self):
        bearer = self.headers.get("authorization", "").removeprefix("Bearer ")
        return self.headers.get("x-api-key") or self.headers.get("x-goog-api-key") or bearer

    def _has_key(self):
        return self.server.key in (None, self._key())

    def _written(self, say, wire, seen):
        reply = wire.write(say, seen)
        if not seen.body.get("stream"):
            return json.dumps(reply).encode(), {}
        lines = (f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in wire.events(reply))
        last = "data: [DONE]\n\n" if wire is chat else ""
        return ("".join(lines) + last).encode(), {"content-type": "text/event-stream"}

    def _fail(self, fault, wire, seen):
        if isinstance(fault.kind, int):
            headers = {} if fault.retry_after is None else {"retry-after": fault.retry_after}
            self._send(fault.kind, wire.error(fault.kind, fault.message, fault.code), headers)
            return
        self.close_connection = True
        if fault.kind == "garbage":
            self._send(200, fault.body, {"connection": "close"})
        elif fault.kind == "hang":
            self.server.closing.wait()
        elif fault.kind == "cut":
            content, headers = self._written(Say(fault.message), wire, seen)
            if headers:  # A stream ends between two events, with nothing wrong in the HTTP.
                kept = content[: content.rindex(b"\n\n", 0, len(content) * 3 // 4) + 2]
                self._send(200, kept, headers | {"connection": "close"})
            else:
                self._send(200, content[: len(content) // 2], {"content-length": len(content)})

    def _send(self, status, content, headers=None):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        usual = {"content-type": "application/json", "content-length": len(content)}
        self.send_response(status)
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)
