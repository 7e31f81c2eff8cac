"""Whether the server at a user's address still serves the model that did the stored work."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from impasto.core.agent import AgentError
from impasto.core.agent_spec import AgentSpec
from impasto.core.events import Server
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.models.client import Client
from impasto.models.messages import Prompt, UserMessage

logger = logging.getLogger(__name__)


class StoredWork(NamedTuple):
    server: Server | None
    served: Sequence[str]
    """The names that its replies gave for the model."""


async def checked_server(
    model: AgentSpec, stored: Sequence[StoredWork], *, name: str, has_work_left: bool
) -> Server | None:
    """The record to keep with new work, or None at the provider's own address.

    Raises `InputError` if the stored work is, or may well be, another model's.
    """
    client = Client(model)
    endpoint = client.endpoint
    is_custom = (
        endpoint.url and endpoint.url != endpoint.provider.url
    ) or not endpoint.provider.needs_key
    known = [(work.server, work.served) for work in stored if work.server]
    if not is_custom and not known:
        return None
    try:
        listing = None
        with suppress(InputError, AgentError):
            listing = await client.served() if is_custom else None
        address = digest_of(endpoint.url)[:12]
        now = Server(address=address, listing=listing and digest_of(listing)[:12])
        advice = "give it a name of its own with --label."
        if any(now.listing and then.listing not in (None, now.listing) for then, _ in known):
            raise InputError(f"The stored work of {name} was done by a different model; {advice}")
        if not known or any(then.address == address for then, _ in known):
            return now
        earlier = {served for _, names in known for served in names}
        if earlier - {endpoint.model}:
            reply = await _small_request(client)
            if reply and reply not in earlier:
                raise InputError(
                    f"This server answers as {reply!r}, but {min(earlier)!r} did the stored work "
                    f"of {name}; {advice}"
                )
            if reply:
                return now
        if not has_work_left and not (now.listing and all(then.listing for then, _ in known)):
            raise InputError(
                f"All the work of {name} was done at another address, and this server does not "
                f"say which model it serves; to use it too, {advice}"
            )
        logger.warning(
            f"{name} was at another address before, so Impasto assumes that it moved. "
            f"If it is another model, {advice}"
        )
        return now
    finally:
        await client.close()


async def _small_request(client: Client) -> str | None:
    """The name that the server gives its model in a reply. This costs a few tokens."""
    with suppress(AgentError):
        return (await client.ask(Prompt("", [UserMessage(["Reply with: OK"])]))).served
    return None
