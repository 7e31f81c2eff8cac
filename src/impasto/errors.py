"""The errors for bad input and for a broken renderer, and help with wording them."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad usage or input. The message is one sentence that names the cause."""


class EngineError(RuntimeError):
    """A fault of a renderer or of the machine. It says nothing about the source."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """End a sentence about an unknown name with its nearest match, or else with the choices."""
    known = sorted(choices)
    if nearest := difflib.get_close_matches(word.lower(), known, n=1):
        return f"did you mean {nearest[0]!r}?"
    return f"choose from {', '.join(known)}." if known else "there are none."


def missing_extra(feature: str, extra: str) -> InputError:
    return InputError(
        f"{feature} needs the {extra!r} extra: run `pip install '.[{extra}]'` in Impasto's folder."
    )


def describe(error: BaseException) -> str:
    """One line for any exception. The project's own are already sentences."""
    text = " ".join(str(error).split())[:1000]
    if type(error).__module__.startswith("impasto.") and text:
        return text
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
