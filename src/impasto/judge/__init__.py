"""Rubrics, and the vision model that writes them and judges pictures by them."""
