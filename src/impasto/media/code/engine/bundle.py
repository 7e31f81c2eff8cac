"""Join the canvas layer's modules into one script, since the embedded V8 loads no modules.

The modules use only `import { a, b } from "./file.js"` and `export` before a declaration.
"""

import json
import re
from dataclasses import asdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from string import Template

from impasto.media.code.engine.limits import LIMITS
from impasto.media.code.engine.result import EngineError

MODULES = Path(__file__).parent / "js"
ASSETS = Path(__file__).parent / "assets"

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+)\.js";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|function|class) (\w+))", re.MULTILINE)


@cache
def bundle() -> str:
    """The text of `loader.js.in`, filled in."""
    if not (ASSETS / "fonts.json").exists():
        raise EngineError("CanvasKit and the fonts are missing; install Impasto again with pip.")
    sources = {path.stem: _read(path) for path in sorted(MODULES.glob("*.js"))}
    needs = {name: [found[2] for found in _IMPORT.finditer(text)] for name, text in sources.items()}
    order = [name for name in TopologicalSorter(needs).static_order() if name != "host"]
    return Template(_read(MODULES / "loader.js.in")).substitute(
        canvaskit=_read(ASSETS / "canvaskit.js"),
        colours=_read(ASSETS / "color-name.js").replace("export default", "return"),
        limits=json.dumps(asdict(LIMITS)),
        modules="\n".join(_as_statement(name, sources[name]) for name in order),
    )


def _as_statement(name: str, text: str) -> str:
    body = _EXPORT.sub("", _IMPORT.sub(r'const \1 = modules["\2"];', text))
    exports = ", ".join(_EXPORT.findall(text))
    return f'modules["{name}"] = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();'


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
