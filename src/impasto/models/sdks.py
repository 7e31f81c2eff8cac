"""Each provider's pydantic-ai model and settings. An SDK is imported only when it is used."""

from typing import Any

from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile

from impasto.core.agent_spec import AgentSpec
from impasto.models.connection import Connection, tls_context
from impasto.models.providers import Endpoint

ANTHROPIC_MAX_TOKENS = 64_000
_ANTHROPIC_MAX_TOKENS_IF_UNKNOWN = 32_000

Settings = dict[str, Any]


def build(spec: AgentSpec, endpoint: Endpoint, http: Connection) -> tuple[Model, Settings]:
    builders = {"responses": _responses, "chat": _chat, "messages": _messages, "gemini": _gemini}
    model, settings = builders[endpoint.provider.wire](spec, endpoint, http)
    settings = {"max_tokens": spec.max_output_tokens, "extra_body": spec.extra_body} | settings
    return model, {name: value for name, value in settings.items() if value not in (None, {})}


def without_schema_rewriting(model: Model) -> Model:
    """The same model for schemas that are already in its dialect, which takes milliseconds."""
    profile = model.profile | ModelProfile(json_schema_transformer=None)
    same_kind: Any = type(model)
    twin: Model = same_kind(model.model_name, provider=model.provider, profile=lambda _: profile)
    return twin


def _responses(spec: AgentSpec, endpoint: Endpoint, http: Connection) -> tuple[Model, Settings]:
    from pydantic_ai.models.openai import OpenAIResponsesModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    # With nothing stored, reasoning can come back only in its encrypted form.
    reasons = endpoint.kind == "xai" or spec.effort not in (None, "none")
    profile = OpenAIModelProfile(openai_supports_encrypted_reasoning_content=True)
    model = OpenAIResponsesModel(
        endpoint.model,
        provider=OpenAIProvider(openai_client=_openai_client(endpoint, http)),
        profile=profile if reasons else None,
    )
    return model, {
        "openai_store": False,
        "openai_prompt_cache_diagnostics": False,
        "openai_reasoning_effort": spec.effort,
        "openai_send_reasoning_ids": True if reasons else None,
        "thinking_summary": True,
    }


def _chat(spec: AgentSpec, endpoint: Endpoint, http: Connection) -> tuple[Model, Settings]:
    client = _openai_client(endpoint, http)
    if endpoint.kind == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        routed = OpenRouterModel(endpoint.model, provider=OpenRouterProvider(openai_client=client))
        return routed, {
            "openrouter_reasoning": spec.effort and {"effort": spec.effort},
            "openrouter_usage": {"include": True},
            # Otherwise a long conversation silently loses its middle.
            "extra_body": {"transforms": []} | spec.extra_body,
        }

    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel(endpoint.model, provider=OllamaProvider(openai_client=client))
    if endpoint.kind == "openai-chat":
        # A name says little about somebody else's server, so only the common core is used.
        plain = OpenAIModelProfile(
            supports_json_schema_output=True,
            openai_supports_strict_tool_definition=False,
            openai_chat_supports_max_completion_tokens=endpoint.model.startswith("gpt-"),
        )
        provider = OpenAIProvider(openai_client=client)
        model = OpenAIChatModel(endpoint.model, provider=provider, profile=lambda _: plain)
    return model, {"openai_reasoning_effort": spec.effort}


def _messages(spec: AgentSpec, endpoint: Endpoint, http: Connection) -> tuple[Model, Settings]:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(
        api_key=endpoint.key(),
        base_url=endpoint.url,
        http_client=http,
        timeout=http.timeout,
        max_retries=0,
    )
    _skip_transforms(client.beta.messages)
    provider = AnthropicProvider(anthropic_client=client)
    model = AnthropicModel(endpoint.model, provider=provider, profile=_thinking_profile(spec))
    most = model.profile.get("anthropic_max_output_tokens") or _ANTHROPIC_MAX_TOKENS_IF_UNKNOWN
    max_tokens = spec.max_output_tokens or min(most, ANTHROPIC_MAX_TOKENS)
    return model, _thinking(spec) | {"max_tokens": max_tokens, "timeout": http.timeout.read}


def _gemini(spec: AgentSpec, endpoint: Endpoint, http: Connection) -> tuple[Model, Settings]:
    from google.genai import Client
    from google.genai.types import HttpOptions, HttpRetryOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    options = HttpOptions(
        base_url=endpoint.url,
        api_version="v1beta",
        httpx_async_client=http,
        client_args={"verify": tls_context()},
        async_client_args={"verify": tls_context(), "ssl": tls_context()},
        timeout=round((http.timeout.read or 0) * 1000),
        retry_options=HttpRetryOptions(attempts=1),
        extra_body=spec.extra_body or None,
    )
    client = Client(vertexai=False, api_key=endpoint.key(), http_options=options)
    provider = GoogleProvider(client=client)
    model = GoogleModel(endpoint.model, provider=provider, profile=_thinking_profile(spec))
    return model, _thinking(spec) | {"extra_body": None}


def _openai_client(endpoint: Endpoint, http: Connection) -> Any:
    from openai import AsyncOpenAI

    client = AsyncOpenAI(
        api_key=endpoint.key() or "none",
        base_url=endpoint.url,
        http_client=http,
        timeout=http.timeout,
        max_retries=0,
    )
    _skip_transforms(
        client.responses if endpoint.provider.wire == "responses" else client.chat.completions
    )
    return client


def _skip_transforms(resource: Any) -> None:
    """An SDK checks each message and tool against every type it knows, but not `extra_body`."""
    create = resource.create

    def without_transforms(**given: Any) -> Any:
        bulky = [name for name in ("input", "messages", "tools") if given.get(name)]
        extra = {name: given[name] for name in bulky} | (given.get("extra_body") or {})
        return create(**given | {name: [] for name in bulky} | {"extra_body": extra})

    resource.create = without_transforms


def _thinking(spec: AgentSpec) -> Settings:
    return {"thinking": False if spec.effort == "none" else spec.effort, "thinking_summary": True}


def _thinking_profile(spec: AgentSpec) -> ModelProfile | None:
    """pydantic-ai drops the effort for a model that it thinks cannot reason. Let the API say."""
    return ModelProfile(supports_thinking=True) if spec.effort not in (None, "none") else None
