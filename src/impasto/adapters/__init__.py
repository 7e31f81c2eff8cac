"""Other harnesses and protocols at the easel."""
