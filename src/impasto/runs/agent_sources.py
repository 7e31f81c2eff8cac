"""The source of a user's Python agent, so that a changed agent never keeps an old score."""

import ast
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path
from site import getsitepackages, getusersitepackages
from types import ModuleType

from impasto.core.agent import Agent


def agent_sources(function: Agent) -> tuple[str, list[str]]:
    """Its own file, and the user's modules that it imports, however indirectly or late.

    Installed libraries are left out, apart from the agent's own package.
    """
    module = inspect.getmodule(function)
    file = Path(getattr(module, "__file__", None) or "")
    if module is None or not file.is_file():
        return _defined_in(module), []
    package = (module.__package__ or "").partition(".")[0]
    own = [Path(entry).resolve() for entry in sys.path if not _is_library(Path(entry).resolve())]
    home = [Path(path).parent for path in getattr(sys.modules.get(package), "__path__", ())]
    sources, to_read = {file: b""}, [(file, module.__package__ or "")]
    while to_read:
        path, within = to_read.pop()
        sources[path] = path.read_bytes()
        for name in _imported_names(sources[path], within):
            top = name.partition(".")[0]
            roots = [] if top == "impasto" else [*home, *own] if top == package else own
            for found, parent in _files_of(name, roots):
                if found not in sources:
                    sources[found] = b""
                    to_read.append((found, parent))
    return sources.pop(file).hex(), sorted(source.hex() for source in sources.values())


def _is_library(folder: Path) -> bool:
    homes = (str(Path(inspect.__file__).parent), getusersitepackages(), *getsitepackages())
    return any(folder.is_relative_to(Path(home).resolve()) for home in homes)


def _imported_names(source: bytes, package: str) -> Iterator[str]:
    with suppress(SyntaxError, ImportError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in node.names)


def _files_of(name: str, roots: list[Path]) -> Iterator[tuple[Path, str]]:
    """The files that importing a name would run, each with the package that it is in."""
    parts = name.split(".")
    for root in roots:
        for count in range(1, len(parts) + 1):
            path = root.joinpath(*parts[:count])
            for file, depth in ((path / "__init__.py", count), (Path(f"{path}.py"), count - 1)):
                if file.is_file():
                    yield file, ".".join(parts[:depth])


def _defined_in(module: ModuleType | None) -> str:
    """A notebook has no file, so its agent is known by all the functions that it defines."""
    sources = []
    for _, value in sorted(vars(module).items()) if module else ():
        if module and getattr(value, "__module__", None) == module.__name__:
            for member in vars(value).values() if inspect.isclass(value) else [value]:
                with suppress(OSError, TypeError):
                    sources.append(inspect.getsource(member))
    return "".join(sorted(set(sources)))
