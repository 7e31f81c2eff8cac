"""`PROVIDER:MODEL`: a model that draws by calling tools."""

from impasto.core.agent import Entrant


class ModelEntrant(Entrant):
    pass
