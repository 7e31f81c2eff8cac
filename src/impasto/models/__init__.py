"""Requests to language models: providers, retries, prices and spend."""
