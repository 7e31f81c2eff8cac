"""Filling the site's templates, and writing its files."""

import json
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from impasto import text
from impasto.files import write_atomically
from impasto.report.statistics import MIN_TASKS
from impasto.report.summary import provenance_of
from impasto.report.tables import GAP_NOTE, heading_of

ASSETS = Path(__file__).with_name("assets")
DIGEST = "[0-9a-f]" * 16
"""A glob for the names that the report makes, and so may delete."""


def render(template: str, runs: Sequence[Path], **values: Any) -> str:
    """A page of the report, without the paths of the machine that made it."""
    names = " + ".join(run.name for run in runs)
    page = _environment().get_template(template).render({"run": names, "up": ""} | values)
    for folder, stand_in in (*((run, "RUN") for run in runs), (Path.home(), "~")):
        if folder != folder.parent and (path := str(escape(folder))) in page:
            page = re.sub(rf"(?<![\w.]){re.escape(path)}(?![\w-])", stand_in, page)
    return page


def render_file(template: Path, **values: Any) -> Markup:
    """A piece of a page, from a template that belongs to another package."""
    return Markup(_environment().from_string(template.read_text(encoding="utf-8")).render(values))


def data_script(name: str, value: Any) -> str:
    """Data as a script, since a page that is opened from a file may not fetch."""
    data = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f"globalThis.{name} = {data};\n"


def publish(path: Path, content: str | bytes) -> None:
    """Leave a file alone if it would not change, so that a host's sync uploads only news."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if not path.is_file() or path.read_bytes() != data:
        write_atomically(path, data, sync=False)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("impasto.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        each.__name__: each for each in (text.dollars, text.compact, text.duration, text.counted)
    }
    environment.globals |= {"MIN_TASKS": MIN_TASKS, "GAP_NOTE": GAP_NOTE, "heading_of": heading_of}
    glossary = tomllib.loads(Path(__file__).with_name("glossary.toml").read_text(encoding="utf-8"))
    environment.globals |= {"GLOSSARY": glossary, "provenance_of": provenance_of}
    return environment
