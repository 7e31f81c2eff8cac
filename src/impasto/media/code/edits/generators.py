"""Whether a part draws on a shared stream of random numbers. Only an edit's note depends on it."""

from tree_sitter import Node

from impasto.media.code.edits.element import ProgramElement
from impasto.media.code.edits.literals import leading_number
from impasto.media.code.edits.program import field
from impasto.media.code.syntax import text_of, walk


def uses_shared_generator(painted: ProgramElement) -> bool:
    declarations = painted.declarations
    for node, distance in declarations.of([*painted.own_source, *painted.functions], 3).items():
        used = [each for each in declarations.of([node], 1) if each != node]
        value = field(node, "value")
        # Such as `const random = seeded(1)`, or a function that scrambles an outer `let seed`.
        is_made = value and value.type == "call_expression" and any(map(_scrambles, used))
        if distance and (is_made or (any(map(_is_variable, used)) and _scrambles(node))):
            return True
    return False


def _is_variable(declaration: Node) -> bool:
    return text_of(declaration.parent).startswith(("let ", "var "))


def _scrambles(root: Node) -> bool:
    """Every seeded generator shifts bits, or multiplies or divides by a large number."""
    for node in walk(root):
        if node.type in ("binary_expression", "augmented_assignment_expression"):
            operator, right = text_of(field(node, "operator")), leading_number(field(node, "right"))
            if operator.startswith((">>>", "^")):
                return True
            if operator[0] in "%*&" and right and right.value >= 5_000:
                return True
    return False
