"""The providers: where each one is, which wire format it speaks, and where its key is kept."""

import os
import re
from dataclasses import dataclass
from typing import Literal, Self
from urllib.parse import unquote, urlsplit

from impasto.core.agent_spec import AgentSpec
from impasto.errors import InputError, suggest

Wire = Literal["responses", "chat", "messages", "gemini"]
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class Provider:
    wire: Wire
    url: str | None
    key_variables: tuple[str, ...]
    url_variable: str | None = None
    needs_key: bool = True


PROVIDERS = {
    "openai": Provider(
        "responses", "https://api.openai.com/v1", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"
    ),
    "anthropic": Provider(
        "messages", "https://api.anthropic.com", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL"
    ),
    "google": Provider(
        "gemini",
        "https://generativelanguage.googleapis.com",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
    ),
    "xai": Provider("responses", "https://api.x.ai/v1", ("XAI_API_KEY",)),
    "openrouter": Provider("chat", "https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",)),
    "ollama": Provider(
        "chat", "http://localhost:11434/v1", ("OLLAMA_API_KEY",), "OLLAMA_BASE_URL", needs_key=False
    ),
    # A variable of its own, so that OpenAI's key never goes to somebody else's server.
    "openai-chat": Provider("chat", None, ("OPENAI_CHAT_API_KEY",), needs_key=False),
}


@dataclass(frozen=True)
class Endpoint:
    """One model at one address."""

    kind: str
    model: str
    url: str

    @classmethod
    def of(cls, spec: AgentSpec) -> Self:
        kind, model = spec.kind, spec.argument.strip()
        if kind not in PROVIDERS:
            raise InputError(f"There is no provider called {kind!r}; {suggest(kind, PROVIDERS)}")
        if not model:
            raise InputError(f"{spec.name!r} names no model; write {kind}:MODEL.")
        if kind == "openrouter" and "/" not in model:
            raise InputError(f"OpenRouter has no model {model!r}; its names are MAKER/MODEL.")
        provider = PROVIDERS[kind]
        url = spec.base_url or os.environ.get(provider.url_variable or "") or provider.url
        if not url:
            raise InputError(f"{spec.name} needs --base-url, such as http://127.0.0.1:8080/v1.")
        return cls(kind, model, _tidied(url, kind))

    @property
    def provider(self) -> Provider:
        return PROVIDERS[self.kind]

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.model}"

    @property
    def key_variable(self) -> str:
        variables = self.provider.key_variables
        return next((name for name in variables if os.environ.get(name, "").strip()), variables[0])

    def key(self) -> str:
        """Empty if there is none and none is needed."""
        key = os.environ.get(self.key_variable, "").strip()
        if not key and self.provider.needs_key:
            variables = " or ".join(self.provider.key_variables)
            raise InputError(f"{self.name} needs a key: set {variables}.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_variable} holds characters that no key has.")
        return key

    def redacted(self, text: str) -> str:
        """Without this endpoint's key, which servers quote in their errors, whole or in part."""
        key = os.environ.get(self.key_variable, "").strip()
        password = urlsplit(self.url).password or ""
        for secret in (key, password, unquote(password)):
            if len(secret) >= 4:
                text = re.sub(rf"{re.escape(secret)}|{re.escape(secret[:12])}[\w*-]*", "***", text)
        return text


def _tidied(url: str, kind: str) -> str:
    """The address as the provider's SDK wants it, however the user wrote it."""
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        shown = url.rpartition("@")[2]
        raise InputError(f"The base URL {shown!r} is not an address like http://HOST:PORT/v1.")
    if PROVIDERS[kind].wire in ("messages", "gemini"):
        return re.sub(r"/v1(beta)?(/messages)?$", "", url)
    if kind == "ollama" and not parts.path:
        return f"{url}/v1"
    return re.sub(r"/(chat/completions|responses)$", "", url)
