"""What a server says of its models for free. Only clear evidence of a mistake stops a run."""

import json
import logging
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote

import httpx2

from impasto.errors import InputError, describe, suggest
from impasto.files import digest_of
from impasto.models.connection import HttpClient
from impasto.models.providers import Endpoint

_SECONDS = 10.0
_MOST_NAMES_SHOWN = 8
# These list their models in another service. Azure lists models, but is asked for deployments.
_WITHOUT_A_LISTING = ("bedrock", "vertex")

Entry = dict[str, Any]
logger = logging.getLogger(__name__)


async def check_model(endpoint: Endpoint) -> None:
    """Raises `InputError` for a missing or rejected key, or for a model that is not there."""
    endpoint.key()
    if endpoint.kind in _WITHOUT_A_LISTING:
        return
    async with HttpClient(endpoint, _SECONDS) as http:
        try:
            listing = await _get_models(http)
            _check_key(endpoint, listing)
            entries = _entries_in(listing)
            if endpoint.kind == "azure" or not entries or await _entry_for(http, entries):
                return
        except httpx2.HTTPError as error:
            problem = f"{endpoint.url} did not answer ({describe(error)}); trying it all the same."
            logger.warning(endpoint.redacted(problem))
            return
    hint = suggest(endpoint.model, entries)
    if hint.count(",") > _MOST_NAMES_SHOWN:
        hint = f"it lists {len(entries)} others."
    raise InputError(f"The {endpoint.kind} server has no model {endpoint.model!r}; {hint}")


async def served_by(endpoint: Endpoint) -> str | None:
    """What the server says that it serves under the model's name, or None if it does not say.

    Nothing in it depends on the server's address, its folders or when it was started.
    """
    if endpoint.kind in (*_WITHOUT_A_LISTING, "azure"):
        return None
    with suppress(httpx2.HTTPError, InputError):
        async with HttpClient(endpoint, _SECONDS) as http:
            entries = _entries_in(await _get_models(http))
            if not (entry := await _entry_for(http, entries)):
                return None
            if endpoint.kind == "ollama" or entry.get("owned_by") == "library":
                tags = await http.get(f"{endpoint.url.removesuffix('/v1')}/api/tags")
                entry = entry | _entries_in(tags).get(_name_of(entry), {})
            return endpoint.redacted(_description(entry))
    return None


def _description(entry: Entry) -> str:
    facts = [_without_folders(_name_of(entry))]
    for name in ("root", "parent", "canonical_slug", "version", "quantization", "digest"):
        if entry.get(name) and isinstance(entry[name], str):
            facts.append(_without_folders(entry[name]))
    if isinstance(meta := entry.get("meta"), dict):
        # llama.cpp describes the weights here, beside settings that a restart may change.
        weights = {name: meta.get(name) for name in ("n_params", "size", "n_vocab", "n_embd")}
        facts.append(f"weights {digest_of(json.dumps(weights))[:12]}")
    return ", ".join(dict.fromkeys(facts))[:300]


def _without_folders(name: str) -> str:
    """A path's last name, with its parent's if that alone says little, as `checkpoint-500` does."""
    path = PureWindowsPath(name)
    if not (path.anchor or name.startswith((".", "~"))):
        return name
    is_generic = path.name.lower().startswith(("checkpoint", "final", "merged", "step"))
    return "/".join(path.parts[-2:] if is_generic and len(path.parts) > 2 else path.parts[-1:])


async def _get_models(http: HttpClient, name: str = "") -> httpx2.Response:
    endpoint, one = http.endpoint, name and f"/{quote(name)}"
    if endpoint.wire == "messages":
        url, headers = f"{endpoint.url}/v1/models{one}", {"anthropic-version": "2023-06-01"}
        return await http.get(url, headers=headers, params={} if name else {"limit": 1000})
    if endpoint.wire == "gemini":
        url = f"{endpoint.url}/v1beta/models{one}"
        return await http.get(url, params={} if name else {"pageSize": 1000})
    return await http.get(f"{endpoint.url}/models{one}")


def _check_key(endpoint: Endpoint, listing: httpx2.Response) -> None:
    said = listing.text.lower()
    # A restricted key may call a model and yet lack the scope to list them.
    unauthorised = listing.status_code == 401 and "scope" not in said
    # Google and xAI answer a wrong key with 400.
    if unauthorised or (listing.status_code == 400 and "api key" in said):
        problem = "rejects the key" if endpoint.credentials() else "wants a key"
        raise InputError(f"The server of {endpoint.name} {problem}. {endpoint.key_advice}")


def _entries_in(listing: httpx2.Response) -> dict[str, Entry]:
    body = _json_of(listing)
    listed = body.get("data") or body.get("models")
    entries = [e for e in listed if isinstance(e, dict)] if isinstance(listed, list) else []
    return {_name_of(entry): entry for entry in entries if _name_of(entry)}


async def _entry_for(http: HttpClient, entries: dict[str, Entry]) -> Entry | None:
    model = http.endpoint.model.removeprefix("models/")
    plain = model.partition(":")[0] if http.endpoint.kind == "openrouter" else model
    for name in (model, f"{model}:latest", plain):
        if name in entries:
            return entries[name]
    if [entry.get("owned_by") for entry in entries.values()] == ["llamacpp"]:
        return next(iter(entries.values()))  # It answers to any name.
    # An alias is not listed, but can be looked up.
    found = _json_of(await _get_models(http, model)) if entries else {}
    return found if _name_of(found) else None


def _name_of(entry: Entry) -> str:
    name = entry.get("id") or entry.get("name")
    return name.removeprefix("models/") if isinstance(name, str) else ""


def _json_of(response: httpx2.Response) -> dict[str, Any]:
    try:
        body = response.json() if response.is_success else {}
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}
