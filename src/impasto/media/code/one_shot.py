"""Taking a program from a reply in prose."""

import re

from impasto.core.action import Call

# A reply that was cut short leaves its last block open.
_BLOCK = re.compile(r"^[ \t]*(`{3,}|~{3,})[ \t]*(\w*).*\n((?s:.*?))(?:^[ \t]*\1|\Z)", re.MULTILINE)
_SCRIPT = re.compile(r"<script\b[^>]*>(.*?)</script>", re.DOTALL | re.IGNORECASE)


def read_reply(reply: str) -> list[Call]:
    """The program is the longest fenced block, or else the whole reply."""
    blocks = [(match[2].lower(), match[3]) for match in _BLOCK.finditer(reply)]
    language, source = max(blocks, key=lambda block: len(block[1]), default=("", reply))
    if language == "html":
        source = "\n".join(_SCRIPT.findall(source))
    return [Call("write_program", {"source": source}), Call("stop")]
