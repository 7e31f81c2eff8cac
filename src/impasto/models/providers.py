"""The providers: where each one is, which wire format it speaks, and which key may go there."""

import base64
import os
import re
from dataclasses import dataclass, field
from typing import Literal, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from impasto.core.agent_spec import AgentSpec
from impasto.core.redaction import HIDDEN, secrets_in, without_secrets
from impasto.errors import InputError, suggest

Wire = Literal["responses", "chat", "messages", "gemini", "converse"]
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
DEFAULT_TIMEOUT = 900.0
"""Seconds of silence after which a request is given up."""
_SHORTEST_REAL_KEY = 12


@dataclass(frozen=True)
class Provider:
    wire: Wire
    url: str | None
    key_variables: tuple[str, ...]
    url_variable: str | None = None
    needs_key: bool = True
    other_urls: str = ""
    """A pattern for the provider's other addresses."""


PROVIDERS = {
    "openai": Provider(
        "responses",
        "https://api.openai.com/v1",
        ("OPENAI_API_KEY",),
        "OPENAI_BASE_URL",
        other_urls=r"https://\w+\.api\.openai\.com/v1",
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
    "xai": Provider(
        "responses",
        "https://api.x.ai/v1",
        ("XAI_API_KEY",),
        other_urls=r"https://[\w-]+\.api\.x\.ai/v1",
    ),
    "openrouter": Provider(
        "chat",
        "https://openrouter.ai/api/v1",
        ("OPENROUTER_API_KEY",),
        other_urls=r"https://\w+\.openrouter\.ai/api/v1",
    ),
    "azure": Provider("responses", None, ("AZURE_OPENAI_API_KEY",), "AZURE_OPENAI_ENDPOINT"),
    # These two clouds' SDKs find an address and credentials in their own settings.
    "bedrock": Provider(
        "converse",
        "",
        ("AWS_BEARER_TOKEN_BEDROCK",),
        "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
        needs_key=False,
        other_urls=r"https://bedrock-runtime(-fips)?\.[a-z]+(-[a-z]+)+-\d\.amazonaws\.com",
    ),
    "vertex": Provider(
        "gemini",
        "",
        (),
        "GOOGLE_VERTEX_BASE_URL",
        needs_key=False,
        other_urls=r"https://([a-z0-9-]+-)?aiplatform(\.\w+\.rep)?\.googleapis\.com",
    ),
    "ollama": Provider(
        "chat",
        "http://localhost:11434/v1",
        ("OLLAMA_API_KEY",),
        "OLLAMA_BASE_URL",
        needs_key=False,
        other_urls=r"https://ollama\.com/v1",
    ),
    # Its variable is for whichever address the user gives, so no provider's key is in it.
    "openai-chat": Provider(
        "chat", None, ("OPENAI_CHAT_API_KEY",), needs_key=False, other_urls=".*"
    ),
}


@dataclass(frozen=True)
class Endpoint:
    """One model at one address."""

    kind: str
    model: str
    url: str
    """Without its login and query, so it is safe to show. Empty if a cloud's SDK chooses it."""
    is_own: bool = True
    """Whether the address is the provider's, or the one in the provider's variable."""
    named_key: str | None = None
    """The variable that the user named for this address."""
    login: str = field(default="", repr=False)
    query: str = field(default="", repr=False)
    other_secrets: tuple[str, ...] = field(default=(), repr=False)
    """Those in `extra_body`."""

    @classmethod
    def of(cls, spec: AgentSpec) -> Self:
        kind, model = spec.kind, spec.argument.strip()
        if kind not in PROVIDERS:
            raise InputError(f"There is no provider called {kind!r}; {suggest(kind, PROVIDERS)}")
        if not model:
            raise InputError(f"{spec.name!r} names no model; write {kind}:MODEL.")
        if kind == "openrouter" and "/" not in model:
            raise InputError(f"OpenRouter has no model {model!r}; its names are MAKER/MODEL.")
        named_key = spec.api_key_env
        if named_key and not (named_key.isidentifier() and without_secrets(named_key) == named_key):
            raise InputError("--api-key-env takes the name of a variable, and not the key itself.")
        provider = PROVIDERS[kind]
        from_variable = os.environ.get(provider.url_variable or "", "").strip()
        given = spec.base_url or from_variable or provider.url
        if given is None:
            how = provider.url_variable or "--base-url, such as http://127.0.0.1:8080/v1"
            raise InputError(f"{spec.name} needs {how}.")
        others = tuple(secrets_in(spec.extra_body))
        if not given:
            return cls(kind, model, "", named_key=named_key, other_secrets=others)
        url, login, query = _parsed(given, kind)
        is_own = (
            url == provider.url
            or bool(re.fullmatch(provider.other_urls, url))
            or bool(from_variable and url == _parsed(from_variable, kind)[0])
        )
        return cls(kind, model, url, is_own, named_key, login, query, others)

    @property
    def provider(self) -> Provider:
        return PROVIDERS[self.kind]

    @property
    def wire(self) -> Wire:
        is_claude_on_vertex = self.kind == "vertex" and self.model.startswith("claude")
        return "messages" if is_claude_on_vertex else self.provider.wire

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.model}"

    @property
    def key_variable(self) -> str | None:
        """None if no key may be sent to this address."""
        variables = self._key_variables()
        in_use = (name for name in variables if os.environ.get(name, "").strip())
        return next(in_use, variables[0] if variables else None)

    def key(self, *, required: bool = True) -> str:
        """Empty if there is none, and none is needed."""
        key = os.environ.get(self.key_variable or "", "").strip()
        if not key and (self.named_key or (required and self.is_own and self.provider.needs_key)):
            raise InputError(f"{self.name} needs a key: set {' or '.join(self._key_variables())}.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_variable} has characters that cannot be part of a key.")
        return key

    def credentials(self) -> dict[str, str]:
        """The headers that say who is asking."""
        headers = {}
        if key := self.key(required=False):
            own_header = {"anthropic": "x-api-key", "google": "x-goog-api-key"}.get(self.kind)
            headers = {own_header: key} if own_header else {"authorization": f"Bearer {key}"}
        if self.login:
            headers["authorization"] = f"Basic {self._basic_login()}"
        return headers

    @property
    def key_advice(self) -> str:
        """What to do when the server answers 401."""
        if self.named_key:
            return f"Check {self.named_key}, which --api-key-env names."
        if not self.is_own:
            return (
                f"No key is sent to {self.url}, which is not the provider's own address: "
                "name the variable that holds its key with --api-key-env."
            )
        if self.kind in ("bedrock", "vertex"):
            return "Check your login to that cloud."
        return f"Check {self.key_variable}, or name another variable with --api-key-env."

    def redacted(self, text: str) -> str:
        """An error without secrets, which servers quote whole or in part."""
        in_query = [value for _, value in parse_qsl(self.query)]
        in_address = [
            self.query,
            *in_query,
            *self.login.split(":"),
            *unquote(self.login).split(":"),
        ]
        text = without_secrets(text)
        for secret in sorted({*self._keys(), *in_address}, key=len, reverse=True):
            if len(secret) >= 4:
                start = rf"|{re.escape(secret[:12])}[\w*-]*" if len(secret) > 12 else ""
                text = re.sub(re.escape(secret) + start, HIDDEN, text)
        return text

    def without_key(self, text: str) -> str:
        """A model's reply without the key. A short one could be any word, and is left."""
        for key in self._keys():
            text = text.replace(key, HIDDEN) if len(key) >= _SHORTEST_REAL_KEY else text
        return text

    def _key_variables(self) -> tuple[str, ...]:
        if self.named_key:
            return (self.named_key,)
        return self.provider.key_variables if self.is_own else ()

    def _keys(self) -> list[str]:
        variables = (*self.provider.key_variables, self.named_key or "")
        keys = (os.environ.get(name, "").strip() for name in variables)
        return [*keys, self._basic_login(), *self.other_secrets]

    def _basic_login(self) -> str:
        login = unquote(self.login if ":" in self.login else f"{self.login}:")
        return base64.b64encode(login.encode()).decode() if self.login else ""


def _parsed(given: str, kind: str) -> tuple[str, str, str]:
    """The address as the provider's SDK wants it, and the login and query that it had."""
    try:
        parts = urlsplit(given.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        shown = without_secrets(given.rpartition("@")[2].partition("?")[0].strip())
        raise InputError(f"The base URL {shown!r} is not an address like http://HOST:PORT/v1.")
    login, _, host = parts.netloc.rpartition("@")
    path = re.sub(r"/(chat/completions|responses)$", "", parts.path.rstrip("/"))
    query = parts.query
    if kind == "azure":
        # The portal shows addresses of the older API, with a deployment and a version in them.
        path = f"{re.sub(r'(/openai(/.*)?|/v1)$', '', path)}/openai/v1"
        query = re.sub(r"(^|&)api-version=[^&]*", "", query).lstrip("&")
    elif PROVIDERS[kind].wire in ("messages", "gemini", "converse"):
        path = re.sub(r"/v1(beta1?)?(/messages)?$", "", path)
    elif kind == "ollama":
        path = path or "/v1"
    return f"{parts.scheme}://{host.lower()}{path}", login, query
