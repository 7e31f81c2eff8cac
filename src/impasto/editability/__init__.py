"""The editability probe, for any medium whose picture is rendered from a source text."""
