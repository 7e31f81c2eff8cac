"""Turning whatever was sent as a call's arguments into JSON that a journal can hold."""

from typing import Any

from pydantic_core import from_json, to_json

from impasto.core.action import RefusalError

MAX_ARGUMENT_BYTES = 8 * 2**20


def decode(args: Any) -> dict[str, Any]:
    """Accept a mapping or JSON text. The result is what a replay will read back."""
    if args is None or (isinstance(args, str) and not args.strip()):
        return {}
    try:
        text = _to_json(from_json(args) if isinstance(args, str | bytes) else args)
        if len(text) > MAX_ARGUMENT_BYTES:
            raise RefusalError(f"The arguments exceed the limit of {MAX_ARGUMENT_BYTES:,} bytes.")
        decoded = from_json(text)
        if isinstance(decoded, str) and decoded.lstrip().startswith("{"):
            return decode(decoded)
    except (ValueError, TypeError) as error:
        raise RefusalError(
            f"The arguments are not valid JSON ({str(error)[:120]}); send one JSON object."
        ) from None
    if decoded is not None and not isinstance(decoded, dict):
        raise RefusalError("The arguments must be a JSON object that names each one.")
    return decoded or {}


def abridged(args: Any, limit: int) -> Any:
    """The arguments themselves, or the start of their text if it is longer than `limit`."""
    try:
        text = args if isinstance(args, str) else _to_json(args).decode()
    except (ValueError, TypeError):
        args = text = ascii(args)
    return args if len(text) <= limit else f"{text[:limit]}…"


def _to_json(value: Any) -> bytes:
    return to_json(value, inf_nan_mode="strings", fallback=_from_numpy)


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"{type(value).__name__} is not JSON")
    return value.tolist()
