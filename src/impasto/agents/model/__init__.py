"""`PROVIDER:MODEL`: a model that draws by calling tools."""

from impasto.agents.model.entrant import ModelEntrant

__all__ = ["ModelEntrant"]
