"""Prompts are Jinja templates that sit beside the code that sends them."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def fill(package: str | None, name: str, /, **values: Any) -> str:
    """Fill in a plain-text template of a package."""
    return _environment(package).get_template(name).render(values).strip()


@cache
def _environment(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
