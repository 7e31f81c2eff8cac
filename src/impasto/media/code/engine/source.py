"""A program's text as people and models hand it over."""

import re

_OPENING = re.compile(r"(`{3,}|~{3,})[^`]*")


def clean_source(text: str) -> str:
    """Drop a byte-order mark, carriage returns and an enclosing fence, keeping line numbers."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if filled and (opening := _OPENING.fullmatch(lines[filled[0]].strip())):
        lines[filled[0]] = ""
        last = lines[filled[-1]].strip()
        if last.startswith(opening[1]) and len(set(last)) == 1:
            lines[filled[-1]] = ""
    return "\n".join(lines)
