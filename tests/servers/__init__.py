"""A loopback server that speaks the providers' five wire formats, and is as strict as they are.

    with ModelServer([calling("undo"), Fault(429), calling("stop")]) as server:
        impasto("run", "--agent", "anthropic:claude-opus-5-5", "--base-url", server.url, env=KEYS)
    server.requests[0].images

The script is a list, whose last item repeats, or a function from `Seen` to `Say` or `Fault`.
"""

from tests.servers.script import Fault, Say, Seen, Usage, calling
from tests.servers.server import AGENTS, CLOUD_AGENTS, KEYS, ModelServer

__all__ = [
    "AGENTS",
    "CLOUD_AGENTS",
    "KEYS",
    "Fault",
    "ModelServer",
    "Say",
    "Seen",
    "Usage",
    "calling",
]
