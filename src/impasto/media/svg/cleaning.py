"""Finding the document in a reply, or in a web page."""

import re

from impasto.core.source_render import clean_source

_TAG = re.compile(r"<!--|<!\[CDATA\[|<svg(?:\s[^<>]*+)?(?<!/)>(?=\s*+(?:<|\Z))|<(/)svg\s*>")
_ENDS = {"<!--": "-->", "<![CDATA[": "]]>"}
_PROLOGUE = re.compile(r"<\?xml|<!DOCTYPE\s+svg", re.IGNORECASE)
_OPENS_A_DOCUMENT = re.compile(r"\s*<(\?xml|!--|!DOCTYPE\s+svg|svg[\s>])", re.IGNORECASE)


def document_in(text: str) -> str:
    """A text that is just a document stays as it is. Otherwise the longest one is cut out."""
    text = clean_source(text)
    spans = _documents(text)
    if not spans:
        return text
    start, end = max(spans, key=lambda span: span[1] - span[0])
    if len(spans) == 1 and _OPENS_A_DOCUMENT.match(text):
        rest = text[end:].strip()
        # Markup after the end tag is a mistake to report, such as an end tag that came too early.
        return text if not rest or rest.startswith("<") else text[:end]
    earlier = max((last for _, last in spans if last <= start), default=0)
    prologue = _PROLOGUE.search(text, earlier, start)
    return text[prologue.start() if prologue else start : end]


def _documents(text: str) -> list[tuple[int, int]]:
    """Where each outermost `svg` element starts and ends. The last may be cut short."""
    spans, starts, at = [], list[int](), 0
    while tag := _TAG.search(text, at):
        at = tag.end()
        if tag[0] in _ENDS:
            at = text.find(_ENDS[tag[0]], at) % (len(text) + 1)
        elif not tag[1]:
            starts.append(tag.start())
        elif starts:
            spans.append((starts.pop(), at))
    if not spans:
        return [(start, len(text)) for start in starts[:1]]
    # One that was never closed, such as a mention in prose, holds none of the others.
    outermost: list[tuple[int, int]] = []
    for span in sorted(spans):
        if not outermost or span[0] >= outermost[-1][1]:
            outermost.append(span)
    return outermost
