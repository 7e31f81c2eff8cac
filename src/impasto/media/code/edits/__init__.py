"""Small edits to a JavaScript program, for the editability probe."""
