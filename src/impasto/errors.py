"""The errors for bad input and for a broken renderer, and help with wording them."""

import difflib
import sys
from collections.abc import Iterable
from pathlib import Path
from traceback import walk_tb

plug_in_packages: set[str] = set()
"""The top-level modules that plug-ins were loaded from."""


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
    line = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return f"{line} ({place})" if (place := _place_in_users_code(error)) else line


def is_permanent(error: BaseException) -> bool:
    """Bad input will come again, and so will a bug in a plug-in. A library's error may pass."""
    is_bug = type(error).__module__ == "builtins" and not isinstance(error, OSError | MemoryError)
    return isinstance(error, InputError) or (is_bug and bool(_place_in_users_code(error)))


def _place_in_users_code(error: BaseException) -> str | None:
    """The file is named without its folder, since a run may be published."""
    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        file = Path(frame.f_code.co_filename)
        is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
        is_library = is_installed or package in sys.stdlib_module_names or file.suffix != ".py"
        if package != "impasto" and (package in plug_in_packages or not is_library):
            return f"{file.name}, line {line}"
    return None
