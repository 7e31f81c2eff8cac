"""The providers: where each is, how it is spoken to, and what it takes in one request."""

import os
from dataclasses import dataclass
from typing import Literal

Wire = Literal["responses", "chat", "messages", "gemini"]
MEGABYTE = 10**6


@dataclass(frozen=True)
class Provider:
    wire: Wire
    url: str | None
    key_variables: tuple[str, ...]
    url_variable: str | None = None
    needs_key: bool = True
    prices: str | None = None
    """The provider's id in genai-prices."""
    max_request_bytes: int = 20 * MEGABYTE
    max_image_bytes: int = 5 * MEGABYTE
    """Of base64. Anthropic's models take no more than this on some hosts."""

    def key(self) -> str | None:
        keys = (os.environ.get(variable, "").strip() for variable in self.key_variables)
        return next(filter(None, keys), None)


PROVIDERS = {
    "openai": Provider(
        "responses",
        "https://api.openai.com/v1",
        ("OPENAI_API_KEY",),
        "OPENAI_BASE_URL",
        prices="openai",
        max_request_bytes=50 * MEGABYTE,
        max_image_bytes=20 * MEGABYTE,
    ),
    "anthropic": Provider(
        "messages",
        "https://api.anthropic.com",
        ("ANTHROPIC_API_KEY",),
        "ANTHROPIC_BASE_URL",
        prices="anthropic",
        max_request_bytes=32 * MEGABYTE,
        max_image_bytes=10 * MEGABYTE,
    ),
    "google": Provider(
        "gemini",
        "https://generativelanguage.googleapis.com",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
        prices="google",
        max_image_bytes=20 * MEGABYTE,
    ),
    "xai": Provider(
        "responses",
        "https://api.x.ai/v1",
        ("XAI_API_KEY",),
        prices="x-ai",
        max_image_bytes=20 * MEGABYTE,
    ),
    "openrouter": Provider(
        "chat", "https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",), prices="openrouter"
    ),
    "ollama": Provider(
        "chat", "http://localhost:11434/v1", ("OLLAMA_API_KEY",), "OLLAMA_BASE_URL", needs_key=False
    ),
    "openai-chat": Provider("chat", None, ("OPENAI_CHAT_API_KEY",), needs_key=False),
}
