"""The same program in other words."""

from impasto.editability.edit import changed
from impasto.media.code.edits.changes import (
    replace_node,
)
from impasto.media.code.syntax import parse, text_of, walk

GLOBALS = {"canvas", "ctx", "Math", "Object", "undefined"}
SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")


def renamed(source):
    names, changes = {}, []
    for node in walk(parse(source)):
        old = text_of(node)
        if node.type in ("identifier", *SHORTHANDS) and old not in GLOBALS:
            new = names.setdefault(old, f"q{len(names)}")
            changes.append(replace_node(node, new if node.type == "identifier" else f"{old}:{new}"))
    return changed(source, changes)


def minified(source):
    """Renamed, on one line, without comments or spare spaces."""
    text = ""
    for token in _tokens(parse(renamed(source))):
        would_join = (text[-1:] + token[0]).replace("_", "a").isalnum()
        text += " " * (would_join or text[-1:] + token[0] in ("--", "++")) + token
    return text


def _tokens(node):
    if node.type in ("string", "template_string") or not node.children:
        yield from [] if node.type == "comment" else [text_of(node)]
    else:
        for child in node.children:
            yield from _tokens(child)
