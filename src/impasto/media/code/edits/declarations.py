"""The source that a part draws on, nearest first. Names are resolved, never interpreted."""

from collections.abc import Iterator, Sequence
from functools import cache

from tree_sitter import Node

from impasto.media.code.edits.program import BLOCKS, FUNCTIONS, children, field
from impasto.media.code.syntax import text_of, walk

MOST_NODES = 5_000
"""A larger declaration is bulk data, in which no small edit is to be found."""
_NAMES = ("identifier", "shorthand_property_identifier")
_BOUND = ("identifier", "shorthand_property_identifier_pattern")


class DeclarationIndex:
    def __init__(self) -> None:
        self._declared = cache(_declared)
        self._used_by = cache(self._declarations_used_by)

    def of(self, roots: Sequence[Node], steps: int) -> dict[Node, int]:
        """The roots and the declarations that they lead to, each with its distance."""
        found = {root: 0 for root in roots if root.descendant_count <= MOST_NODES}
        for distance in range(steps):
            for node in [node for node, at in found.items() if at == distance]:
                for used in self._used_by(node):
                    if used.descendant_count <= MOST_NODES:
                        found.setdefault(used, distance + 1)
        return found

    def _declarations_used_by(self, node: Node) -> list[Node]:
        used = (self.declaration_of(name) for name in walk(node) if name.type in _NAMES)
        return [each for each in dict.fromkeys(used) if each and not _holds(node, each)]

    def declaration_of(self, name: Node) -> Node | None:
        text, scope = text_of(name), name.parent
        while scope and text not in self._declared(scope):
            scope = scope.parent
        declaration = self._declared(scope)[text] if scope else None
        return _narrowed(declaration, name) if declaration else None


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def _declared(scope: Node) -> dict[str, Node | None]:
    """The names that a node binds. A parameter has no declaration to follow."""
    if scope.type in FUNCTIONS:
        return dict.fromkeys(_bound(field(scope, "parameters") or field(scope, "parameter")))
    if scope.type == "for_in_statement":
        return dict.fromkeys(_bound(field(scope, "left")))
    names: dict[str, Node | None] = {}
    for member in children(scope) if scope.type in (*BLOCKS, "for_statement") else []:
        if member.type.endswith("declaration"):
            for each in [member] if field(member, "name") else children(member):
                names |= dict.fromkeys(_bound(field(each, "name")), each)
    return names


def _bound(pattern: Node | None) -> Iterator[str]:
    return (text_of(node) for node in (walk(pattern) if pattern else ()) if node.type in _BOUND)


def _narrowed(declaration: Node, use: Node) -> Node:
    """For `CONFIG.moon.x` the moon's entry, and for `TREES[2]` that tree's."""
    value = field(declaration, "value")
    while value and use.parent and field(use.parent, "object") == use:
        use = use.parent
        key = text_of(field(use, "property") or field(use, "index")).strip("'\"")
        entries = {
            text_of(field(each, "key")).strip("'\"") or str(index): field(each, "value") or each
            for index, each in enumerate(children(value))
        }
        if value.type not in ("object", "array") or key not in entries:
            break
        if entries[key].type == "number":
            return value
        declaration = value = entries[key]
    return declaration
