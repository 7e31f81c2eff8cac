"""The static gallery, its statistics and its votes."""
