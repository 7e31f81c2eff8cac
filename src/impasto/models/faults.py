"""The ways in which a request fails, by what should be done about it."""

from impasto.core.agent import AgentError
from impasto.core.events import Tokens


class TransientError(AgentError):
    """A server's error, a time-out or a broken reply. The request is sent again."""

    def __init__(
        self, message: str, retry_after: float | None = None, billed: Tokens | None = None
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.billed = billed
        """What the provider may charge for all the same, or None if it did no work."""


class RateLimitError(TransientError):
    """The provider wants fewer requests. It slows the run, and uses up no retry."""


class RefusedRequestError(AgentError):
    """The server will never take this request, though it may take a shorter one."""

    def __init__(self, message: str) -> None:
        super().__init__(message, permanent=True)
