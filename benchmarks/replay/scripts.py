"""The JavaScript beside this file. In each, a line `// --- name` starts a named part."""

import re
from pathlib import Path


def _parts(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    _, *pieces = re.split(r"^// --- (.+)\n", text, flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


_COMMON = _parts("common.js")
PRELUDE, HILLS, SCRIBBLES = _COMMON["prelude"], _COMMON["hills"], _COMMON["scribbles"]
READ_BACK, BY_EYE = _COMMON["read back"], _COMMON["by eye"]
WAYS = _parts("ways.js")
FINISHES = _parts("finishes.js")
PATTERNS = _parts("patterns.js")
