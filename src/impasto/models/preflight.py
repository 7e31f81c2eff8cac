"""Finding a wrong key or model before anything is spent. Only clear evidence stops a run."""

import logging
from typing import Any
from urllib.parse import quote

import httpx2

from impasto.errors import InputError, describe, suggest
from impasto.models.connection import tls_context
from impasto.models.providers import Endpoint

_SECONDS = 10.0
_MOST_NAMES_SHOWN = 8

logger = logging.getLogger(__name__)


async def check_model(endpoint: Endpoint) -> None:
    url, headers, query = _listing(endpoint)
    async with httpx2.AsyncClient(headers=headers, timeout=_SECONDS, verify=tls_context()) as http:
        try:
            listing = await http.get(url, params=query)
            _check_key(endpoint, listing)
            names = _names_in(listing)
            if not names or _is_among(endpoint, names):
                return
            # An alias is not listed, but can be looked up.
            found = _json_of(await http.get(f"{url}/{quote(endpoint.model)}"))
        except httpx2.HTTPError as error:
            problem = f"{endpoint.url} did not answer ({describe(error)}); trying it all the same."
            logger.warning(endpoint.redacted(problem))
            return
    if not (found.get("id") or found.get("name")):
        hint = suggest(endpoint.model, names)
        if hint.count(",") > _MOST_NAMES_SHOWN:
            hint = f"it lists {len(names)} others."
        raise InputError(f"The {endpoint.kind} server has no model {endpoint.model!r}; {hint}")


def _listing(endpoint: Endpoint) -> tuple[str, dict[str, str], dict[str, int]]:
    key = endpoint.key()
    if endpoint.provider.wire == "messages":
        headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
        return f"{endpoint.url}/v1/models", headers, {"limit": 1000}
    if endpoint.provider.wire == "gemini":
        return f"{endpoint.url}/v1beta/models", {"x-goog-api-key": key}, {"pageSize": 1000}
    return f"{endpoint.url}/models", {"authorization": f"Bearer {key}"} if key else {}, {}


def _check_key(endpoint: Endpoint, listing: httpx2.Response) -> None:
    said = listing.text.lower()
    # A restricted key may call a model and yet lack the scope to list them.
    unauthorised = listing.status_code == 401 and "scope" not in said
    # Google and xAI answer a wrong key with 400.
    if unauthorised or (listing.status_code == 400 and "api key" in said):
        problem = "rejects the key in" if endpoint.key() else "wants a key: set"
        raise InputError(f"The server of {endpoint.name} {problem} {endpoint.key_variable}.")


def _names_in(listing: httpx2.Response) -> set[str]:
    body = _json_of(listing)
    entries = body.get("data") or body.get("models")
    models = [e for e in entries if isinstance(e, dict)] if isinstance(entries, list) else []
    if len(models) == 1 and models[0].get("owned_by") == "llamacpp":
        return set()  # It answers to any name.
    names = (model.get("id") or model.get("name") for model in models)
    return {name.removeprefix("models/") for name in names if isinstance(name, str)}


def _is_among(endpoint: Endpoint, names: set[str]) -> bool:
    model = endpoint.model.removeprefix("models/")
    if endpoint.kind == "openrouter":
        model = model.partition(":")[0] if model not in names else model
    return model in names or f"{model}:latest" in names


def _json_of(response: httpx2.Response) -> dict[str, Any]:
    try:
        body = response.json() if response.is_success else {}
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}
