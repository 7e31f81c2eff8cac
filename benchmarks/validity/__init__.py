"""Does likeness rank pictures as it should? Run `python -m benchmarks.validity [FOLDER]`."""
