"""Impasto measures how well AI agents can draw."""
