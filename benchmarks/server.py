"""A model that answers every request with a line.

The tests' strict server decodes each picture, which would take a core from what is measured.
"""

import json
import random
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def a_line():
    return {name: random.randrange(1024) for name in ("x1", "y1", "x2", "y2")}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self._reply(json.dumps({"data": [{"id": "local"}]}), "application/json")

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(self.server.latency)
        function = {"name": "draw_line", "arguments": json.dumps(self.server.line())}
        call = {"id": f"call_{random.getrandbits(48)}", "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [call | {"index": 0}]}
        chunk = {
            "id": "reply",
            "object": "chat.completion.chunk",
            "created": 1,
            "model": "local",
            "choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls"}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010},
        }
        self._reply(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", "text/event-stream")

    def log_message(self, *_):
        pass

    def _reply(self, text, kind):
        body = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        """A client that has ended leaves its connections broken."""


@contextmanager
def serving(latency=0.0, line=a_line):
    """Yields the base URL."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.latency, server.line = latency, line
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
