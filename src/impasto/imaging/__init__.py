"""Reading, encoding and comparing pictures."""
