"""The edit that takes an element out."""

from tree_sitter import Node

from impasto.editability.edit import Change, Edit
from impasto.media.code.edits.changes import quoted, replace_node, shortened, statement_of
from impasto.media.code.edits.element import ProgramElement
from impasto.media.code.edits.parts import own_lead_in
from impasto.media.code.edits.program import children, field, is_body
from impasto.media.code.edits.rows import TextLine
from impasto.media.code.syntax import text_of


def removal(painted: ProgramElement) -> Edit:
    """Its own lead-in goes with it, or a cursor's step would stay behind to hold the rest up."""
    part = painted.part
    if part.row and isinstance(line := part.row.entry, TextLine):
        return Edit("remove", f"Delete the line {shortened(line.text)}", [_without_line(line)])
    if part.row:
        return Edit(
            "remove", f"Delete the row {quoted(part.row.node)}", [_without_row(part.row.node)]
        )
    if is_body(body := part.nodes[0]):
        name = text_of(field(body.parent, "name")) or quoted(body)
        return Edit("remove", f"Empty the function {name}", [replace_node(body, "{}")])
    steps = [*own_lead_in(painted.program, part), *part.nodes]
    others = f" and {len(steps) - 1} more beside it" * (len(steps) > 1)
    return Edit(
        "remove", f"Delete {quoted(part.nodes[0])}{others}", list(map(_without_step, steps))
    )


def _without_step(step: Node) -> Change:
    if statement := statement_of(step):
        previous = statement.prev_named_sibling
        while previous and previous.type == "comment":
            previous = previous.prev_named_sibling
        is_closed = previous is None or text_of(previous).endswith(";")
        return replace_node(statement, "" if is_closed else ";")
    return replace_node(step, "0")


def _without_line(line: TextLine) -> Change:
    """Its line break goes too, because the program may not expect an empty line."""
    text, offset = line.string.text or b"", line.string.start_byte
    start, end, _ = line.becoming("")
    before, after = text[: start - offset], text[end - offset :]
    if after.strip() == b"`":
        return Change(offset + len(before.rstrip()), end, "")
    return Change(start, end + len(after) - len(after.lstrip()), "")


def _without_row(row: Node) -> Change:
    entry = row.parent if row.parent and row.parent.type == "pair" else row
    holder = entry.parent
    assert holder
    is_one_of_many = sum(each.type == row.type for each in children(holder)) > 1
    if holder.type == "arguments" and holder.parent and not is_one_of_many:
        return _without_step(holder.parent)
    comma = entry.next_sibling
    return Change(entry.start_byte, (comma if comma and comma.type == "," else entry).end_byte, "")
