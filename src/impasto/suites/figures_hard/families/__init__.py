"""The families of hard figures. tiers.py lists them, and gives their parameters."""
