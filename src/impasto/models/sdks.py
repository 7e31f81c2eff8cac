"""Each provider's pydantic-ai model and settings. An SDK is imported only when it is used."""

from contextlib import AsyncExitStack
from typing import Any

from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile

from impasto.core.agent_spec import AgentSpec
from impasto.models.clouds import bedrock_client, vertex_account
from impasto.models.connection import Connection, tls_context
from impasto.models.pictures import media_resolution

ANTHROPIC_MAX_TOKENS = 64_000
_ANTHROPIC_MAX_TOKENS_IF_UNKNOWN = 32_000
_NO_KEY = "none"
"""An SDK with no key would look for one in the environment. The connection removes this one."""

Settings = dict[str, Any]


def build(spec: AgentSpec, http: Connection, closing: AsyncExitStack) -> tuple[Model, Settings]:
    if http.endpoint.wire == "converse":
        model, settings = _converse(spec, http, closing)
    else:
        builders = {
            "responses": _responses,
            "chat": _chat,
            "messages": _messages,
            "gemini": _gemini,
        }
        model, settings = builders[http.endpoint.wire](spec, http)
    settings = {"max_tokens": spec.max_output_tokens, "extra_body": spec.extra_body} | settings
    # On some routes pydantic-ai would add a paragraph of its own to the instructions.
    settings["framing_announcement"] = "never"
    return model, {name: value for name, value in settings.items() if value not in (None, {})}


def _responses(spec: AgentSpec, http: Connection) -> tuple[Model, Settings]:
    from pydantic_ai.models.openai import OpenAIResponsesModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.azure import AzureProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    endpoint = http.endpoint
    # With nothing stored, reasoning can come back only in its encrypted form.
    reasons = endpoint.kind == "xai" or spec.effort not in (None, "none")
    profile = OpenAIModelProfile(openai_supports_encrypted_reasoning_content=True)
    provider = AzureProvider if endpoint.kind == "azure" else OpenAIProvider
    model = OpenAIResponsesModel(
        endpoint.model,
        provider=provider(openai_client=_openai_client(http)),
        profile=profile if reasons else None,
    )
    return model, {
        "openai_store": False,
        "openai_prompt_cache_diagnostics": False,
        "openai_reasoning_effort": spec.effort,
        "openai_send_reasoning_ids": True if reasons else None,
        "thinking_summary": True,
    }


def _chat(spec: AgentSpec, http: Connection) -> tuple[Model, Settings]:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    name, client = http.endpoint.model, _openai_client(http)
    # Some servers give the usage so far in every event, which must not be added up.
    profile = OpenAIModelProfile(openai_chat_streaming_repeats_usage_totals=True)
    if http.endpoint.kind == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        router = OpenRouterProvider(openai_client=client)
        return OpenRouterModel(name, provider=router, profile=profile), {
            "openrouter_reasoning": spec.effort and {"effort": spec.effort},
            "openrouter_usage": {"include": True},
            # Otherwise a long conversation silently loses its middle.
            "extra_body": {"transforms": []} | spec.extra_body,
        }
    # Ollama reads only `max_tokens`, and OpenAI's newer models refuse it.
    is_gpt = http.endpoint.kind == "openai-chat" and name.startswith("gpt-")
    profile["openai_chat_supports_max_completion_tokens"] = is_gpt
    if http.endpoint.kind == "ollama":
        model = OpenAIChatModel(
            name, provider=OllamaProvider(openai_client=client), profile=profile
        )
    else:
        # A name says little about somebody else's server, so only the common core is used.
        profile["supports_json_schema_output"] = True
        profile["openai_supports_strict_tool_definition"] = False
        provider = OpenAIProvider(openai_client=client)
        model = OpenAIChatModel(name, provider=provider, profile=lambda _: profile)
    return model, {"openai_reasoning_effort": spec.effort}


def _messages(spec: AgentSpec, http: Connection) -> tuple[Model, Settings]:
    from anthropic import AsyncAnthropic, AsyncAnthropicVertex
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    endpoint = http.endpoint
    options: Settings = {"http_client": http, "timeout": http.timeout, "max_retries": 0}
    client: AsyncAnthropic | AsyncAnthropicVertex
    if endpoint.kind == "vertex":
        credentials, project, region = vertex_account(endpoint)
        options["base_url"] = f"{endpoint.url}/v1" if endpoint.url else None
        client = AsyncAnthropicVertex(
            credentials=credentials, project_id=project, region=region, **options
        )
    else:
        client = AsyncAnthropic(api_key=endpoint.key() or _NO_KEY, base_url=endpoint.url, **options)
    provider = AnthropicProvider(anthropic_client=client)
    model = AnthropicModel(endpoint.model, provider=provider, profile=_thinking_profile(spec))
    most = model.profile.get("anthropic_max_output_tokens") or _ANTHROPIC_MAX_TOKENS_IF_UNKNOWN
    max_tokens = spec.max_output_tokens or min(most, ANTHROPIC_MAX_TOKENS)
    return model, _thinking(spec) | {"max_tokens": max_tokens, "timeout": http.timeout.read}


def _gemini(spec: AgentSpec, http: Connection) -> tuple[Model, Settings]:
    from google.genai import Client
    from google.genai.types import HttpOptions, HttpRetryOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider
    from pydantic_ai.providers.google_cloud import GoogleCloudProvider

    endpoint = http.endpoint
    # It has no `timeout`, which the SDK would also send as a deadline for the whole reply.
    options = HttpOptions(
        base_url=endpoint.url or None,
        api_version="v1beta1" if endpoint.kind == "vertex" else "v1beta",
        httpx_async_client=http,
        client_args={"verify": tls_context()},
        async_client_args={"verify": tls_context(), "ssl": tls_context()},
        retry_options=HttpRetryOptions(attempts=1),
        extra_body=spec.extra_body or None,
    )
    provider: GoogleProvider | GoogleCloudProvider
    if endpoint.kind == "vertex":
        credentials, project, location = vertex_account(endpoint)
        account: Settings = {"credentials": credentials, "project": project, "location": location}
        provider = GoogleCloudProvider(
            client=Client(vertexai=True, http_options=options, **account)
        )
    else:
        key = endpoint.key() or _NO_KEY
        provider = GoogleProvider(client=Client(vertexai=False, api_key=key, http_options=options))
    model = GoogleModel(endpoint.model, provider=provider, profile=_thinking_profile(spec))
    return model, _thinking(spec) | {
        "extra_body": None,
        # Despite its name, this is the resolution of all media.
        "google_video_resolution": media_resolution(endpoint.model, spec.extra_body),
    }


def _converse(spec: AgentSpec, http: Connection, closing: AsyncExitStack) -> tuple[Model, Settings]:
    client = bedrock_client(http.endpoint, http.timeout.read or 0)
    closing.callback(client.close)

    from pydantic_ai.models.bedrock import BedrockConverseModel
    from pydantic_ai.providers.bedrock import BedrockProvider

    provider = BedrockProvider(bedrock_client=client)
    profile = _thinking_profile(spec)
    model = BedrockConverseModel(http.endpoint.model, provider=provider, profile=profile)
    most: Any = model.profile.get("anthropic_max_output_tokens")
    return model, _thinking(spec) | {
        "max_tokens": spec.max_output_tokens or (most and min(most, ANTHROPIC_MAX_TOKENS)),
        "extra_body": None,
        "bedrock_additional_model_requests_fields": spec.extra_body,
    }


def _openai_client(http: Connection) -> Any:
    from openai import AsyncOpenAI

    return AsyncOpenAI(
        api_key=http.endpoint.key() or _NO_KEY,
        base_url=http.endpoint.url,
        http_client=http,
        timeout=http.timeout,
        max_retries=0,
    )


def _thinking(spec: AgentSpec) -> Settings:
    return {"thinking": False if spec.effort == "none" else spec.effort, "thinking_summary": True}


def _thinking_profile(spec: AgentSpec) -> ModelProfile | None:
    """pydantic-ai drops the effort for a model that it thinks cannot reason. Let the API say."""
    return ModelProfile(supports_thinking=True) if spec.effort not in (None, "none") else None
