"""Ollama cuts a prompt that exceeds its context, and answers as if it had not. This finds out.

It drops the oldest messages, and cuts a single long one to the context or to half of it. Its Chat
Completions API has no way to turn that off.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

import httpx2

from impasto.core.events import Tokens, Turn
from impasto.models.connection import HttpClient
from impasto.models.faults import RefusedRequestError
from impasto.models.messages import Prompt, UserMessage
from impasto.models.providers import Endpoint

_SECONDS = 10.0
_SLACK = 16
"""Tokens that Ollama keeps from the start of a prompt, or leaves free at its end."""
_LARGEST_PICTURE = 4_096
_OLLAMAS_GUESS_FOR_A_PICTURE = 768
_PADDING = "more " * 2 * _SLACK
_USUAL_CONTEXTS = [2**power for power in range(12, 19)]


class ContextGuard:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._has_asked = False
        self._context: int | None = None

    async def check(
        self,
        prompt: Prompt,
        expected: Tokens,
        turn: Turn,
        count_tokens: Callable[[Prompt], Awaitable[int]],
    ) -> None:
        """Raises unless the model saw the whole prompt, from its first token to its last."""
        if not (read := turn.tokens.input):
            return
        if not self._has_asked:
            self._context, self._has_asked = await self._loaded_context(), True
        context = self._context
        is_cut = bool(context and read + turn.tokens.output >= context)
        if not is_cut and self._may_be_cut(prompt, expected, read):
            # A longer first message makes a whole prompt longer, but not one that is being cut.
            is_cut = await count_tokens(_padded(prompt)) < read + _SLACK
        if is_cut:
            size = f" of {context:,} tokens" if context else ""
            raise RefusedRequestError(
                f"A turn of {self._endpoint.name} does not fit Ollama's context{size}: "
                f"start Ollama with OLLAMA_CONTEXT_LENGTH={max(32_768, 2 * (context or read))}."
            )

    def _may_be_cut(self, prompt: Prompt, expected: Tokens, read: int) -> bool:
        """To be sure takes another request, which is spared when the prompt clearly fits."""
        contexts = [self._context] if self._context else _USUAL_CONTEXTS
        if any(abs(read - size) <= _SLACK for whole in contexts for size in (whole, whole // 2)):
            return True
        return bool(self._context and _likely_most(prompt, expected, read) > self._context)

    async def _loaded_context(self) -> int | None:
        names = (self._endpoint.model, f"{self._endpoint.model}:latest")
        with suppress(httpx2.HTTPError, ValueError, LookupError, TypeError):
            async with HttpClient(self._endpoint, _SECONDS) as http:
                loaded = await http.get(f"{self._endpoint.url.removesuffix('/v1')}/api/ps")
            for model in loaded.json()["models"]:
                if model["name"] in names:
                    return int(model["context_length"]) or None
        return None


def _likely_most(prompt: Prompt, expected: Tokens, read: int) -> int:
    """The tokens that Ollama may have counted in the whole prompt."""
    pictures = sum(isinstance(item, bytes) for item in prompt.contents())
    added = pictures * _OLLAMAS_GUESS_FOR_A_PICTURE
    # A conversation has the tokens of its last turn, and at most one for each byte since.
    for message in reversed(prompt.messages):
        if isinstance(message, Turn) and message.tokens.input:
            return message.tokens.input + message.tokens.output + added
        for item in [] if isinstance(message, Turn) else message.content:
            added += _SLACK + (len(item.encode()) if isinstance(item, str) else _LARGEST_PICTURE)
    # To Ollama each picture is a message. It drops one only if what it read leaves no room for it.
    return max(expected.input, read + pictures * _LARGEST_PICTURE)


def _padded(prompt: Prompt) -> Prompt:
    first, *others = prompt.messages
    assert isinstance(first, UserMessage)
    start, *rest = first.content
    content = [_PADDING + start, *rest] if isinstance(start, str) else [_PADDING, start, *rest]
    return replace(prompt, messages=[UserMessage(content), *others])
