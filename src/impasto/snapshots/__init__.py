"""Finding a snapshot of the target among the marks of a drawing, in any medium."""
