"""`no-replay` on SVG documents."""
