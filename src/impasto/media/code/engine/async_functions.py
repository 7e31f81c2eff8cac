"""Hand the promise of each `async` function to the engine, which watches it for a rejection."""

from collections.abc import Iterator

from tree_sitter import Node

from impasto.media.code.syntax import parse, walk

_FUNCTIONS = ("function_declaration", "function_expression", "method_definition", "arrow_function")

Edit = tuple[int, int, bytes]
"""The start and end of some bytes, and what replaces them."""


def with_watched_promises(source: str) -> str:
    """The same program, with the same line numbers.

    `async function f(x) {...}` becomes a plain function that calls `async (x) => {...}`. An arrow
    function keeps the `this`, `arguments` and `super` of the function round it.
    """
    if "async" not in source or (tree := parse(source)).has_error:
        return source
    encoded, pieces, at = source.encode(), [], 0
    edits = [edit for node in walk(tree) if node.type in _FUNCTIONS for edit in _edits(node)]
    # Where two functions end at the same byte, the inner one is closed first.
    edits.reverse()
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [encoded[at:start], text]
        at = end
    return b"".join([*pieces, encoded[at:]]).decode()


def _edits(function: Node) -> Iterator[Edit]:
    tokens = {child.type: child for child in function.children}
    if "async" not in tokens or "*" in tokens:
        return
    keyword, end = tokens["async"], function.end_byte
    if function.type == "arrow_function":
        yield keyword.start_byte, keyword.start_byte, b"(...__args) => __watch(("
        yield end, end, b")(...__args))"
        return
    parameters, body = tokens["formal_parameters"], tokens["statement_block"]
    # The node of a body can reach past its brace, over a comment.
    end = next(child for child in body.children if child.type == "}").end_byte
    yield keyword.start_byte, keyword.end_byte, b""
    yield parameters.start_byte, parameters.start_byte, b"(...__args) { return __watch((async "
    yield parameters.end_byte, parameters.end_byte, b" =>"
    yield end, end, b")(...__args)); }"
