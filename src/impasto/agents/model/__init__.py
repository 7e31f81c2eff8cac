"""`PROVIDER:MODEL`: a model that draws by calling tools."""

from impasto.agents.model.factory import ModelAgentFactory

__all__ = ["ModelAgentFactory"]
