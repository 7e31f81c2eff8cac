"""Finding media, suites, agents and metrics by name."""

import importlib
import importlib.util
import pkgutil
import re
import sys
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from impasto.errors import InputError, describe, plug_in_packages, suggest


@dataclass(frozen=True)
class Registry:
    """One kind of plug-in.

    A name is a module of one of `packages` that defines the noun in capitals, an entry point in
    `group`, or `python:module:object`.
    """

    noun: str
    group: str
    packages: tuple[str, ...]

    def find(self, name: str, *, also: tuple[str, ...] = ()) -> Any:
        """`also` lists other names that the caller accepts, for the error message."""
        if name.startswith("python:"):
            return load_object(name.removeprefix("python:"))
        if (found := self._built_in(name)) is not None:
            return found
        for entry in entry_points(group=self.group, name=name):
            return load_object(entry.value)
        hint = suggest(name, [*self.names(), *also])
        raise InputError(f"There is no {self.noun} called {name!r}; {hint}")

    def names(self) -> list[str]:
        modules = {
            module.name.replace("_", "-")
            for package in self.packages
            for module in pkgutil.iter_modules(importlib.import_module(package).__path__)
        }
        built_in = {name for name in modules if self._built_in(name) is not None}
        return sorted(built_in | entry_points(group=self.group).names)

    def _built_in(self, name: str) -> Any:
        if not re.fullmatch(r"[a-z][a-z0-9-]*", name):
            return None
        attribute = self.noun.upper()
        for package in self.packages:
            spec = importlib.util.find_spec(f"{package}.{name.replace('-', '_')}")
            # Reading a module is far cheaper than importing it to learn that it defines none.
            if spec and spec.origin and attribute.encode() in Path(spec.origin).read_bytes():
                return getattr(importlib.import_module(spec.name), attribute, None)
        return None


MEDIA = Registry("medium", "impasto.media", ("impasto.media",))
SUITES = Registry("suite", "impasto.suites", ("impasto.suites",))
AGENTS = Registry("agent", "impasto.agents", ("impasto.agents", "impasto.adapters"))
METRICS = Registry("metric", "impasto.metrics", ("impasto.scoring",))


def as_instance(found: Any, kind: type, name: str, noun: str = "") -> Any:
    """A plug-in may be given as an instance of `kind`, or as a subclass to be made into one."""
    instance = found() if isinstance(found, type) and issubclass(found, kind) else found
    if not isinstance(instance, kind):
        raise InputError(f"{name!r} is not a {noun or kind.__name__}.")
    return instance


def is_plug_in(found: object) -> bool:
    """Whether its class is defined outside Impasto."""
    return not type(found).__module__.startswith("impasto.")


def load_object(reference: str) -> Any:
    """Import `module:object`. The module may be in the current folder."""
    module, _, attribute = reference.partition(":")
    if not module or not attribute:
        raise InputError(f"'python:{reference}' must have the form python:module:object.")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    plug_in_packages.add(module.partition(".")[0])
    try:
        return pkgutil.resolve_name(reference)
    except Exception as error:
        raise InputError(f"'python:{reference}' cannot be loaded ({describe(error)}).") from error
