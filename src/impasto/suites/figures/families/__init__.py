"""The families of figures. A module here lists its own in `FAMILIES`."""

import pkgutil
from functools import cache
from importlib import import_module

from impasto.files import digest_of
from impasto.suites.figures.sketch import Family


@cache
def built_in_families() -> tuple[Family, ...]:
    """In an order that is fixed, but does not keep families of one sort together."""
    modules = (
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    families = (family for module in modules for family in module.FAMILIES)
    return tuple(sorted(families, key=lambda family: digest_of(family.__name__)))
