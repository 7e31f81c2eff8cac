"""Keeping secrets out of settings that are stored, printed or published."""

import re
from itertools import chain
from typing import Any

HIDDEN = "***"

_SECRET_NAME = re.compile(
    r"(^|_)(api_?key|secret|password|passwd|pwd|passphrase|auth|authorization|credentials?|cookie"
    r"|bearer|jwt)(_|$)|(^|_)(key|keys|token|signature|sig)$"
)
# These hold a cache's name, a piece of a tokenizer or a variable's name.
_HARMLESS_NAME = re.compile(r"cache_key$|(^|_)(bos|eos|pad|unk|stop|start|end)_token$|_env$")
_KEY = re.compile(
    r"\b(sk-|xai-|gsk_|hf_|AIza|AKIA|ASIA|ABSK|gh[pousr]_|ya29\.|eyJ)[\w.=+/-]{12,}"
    r"|\b(Bearer|Basic) [\w.=+/-]{12,}"
)
_ADDRESS = re.compile(r"""(\b[a-z]{2,10}://)([^\s/"']*@)?([^\s?"']*)(\?[^\s"']*)?""", re.IGNORECASE)


def without_secrets(value: Any) -> Any:
    """A copy of any JSON value, which is equal to it if it holds no secret.

    Hidden are text under a name such as `api_key` or `Authorization`, text in the form of a
    well-known key, and an address's user name, password and query. Applying it twice is harmless.
    """
    return _cleaned(value, is_secret=False)


def secrets_in(value: Any) -> list[str]:
    """The texts that `without_secrets` changes, to be looked for in what a server says."""
    if isinstance(value, dict):
        named = (_texts_in(item) for name, item in value.items() if _names_a_secret(str(name)))
        return [*chain(*named), *secrets_in(list(value.values()))]
    if isinstance(value, list | tuple):
        return [*chain(*map(secrets_in, value))]
    return [value] if without_secrets(value) != value and isinstance(value, str) else []


def _texts_in(value: Any) -> list[str]:
    if isinstance(value, dict | list | tuple):
        return [*chain(*map(_texts_in, value.values() if isinstance(value, dict) else value))]
    return [value] if isinstance(value, str) else []


def _cleaned(value: Any, is_secret: bool) -> Any:
    if isinstance(value, dict):
        return {
            name: _cleaned(item, is_secret or _names_a_secret(str(name)))
            for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        return type(value)(_cleaned(item, is_secret) for item in value)
    if not isinstance(value, str):
        return value
    return HIDDEN if is_secret else _KEY.sub(HIDDEN, _ADDRESS.sub(r"\1\3", value))


def _names_a_secret(name: str) -> bool:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+", "_", name).lower()
    return bool(_SECRET_NAME.search(words)) and not _HARMLESS_NAME.search(words)
