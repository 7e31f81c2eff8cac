"""The `impasto` command. Each public module here defines one `command`."""

import importlib
import io
import os
import pkgutil
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from impasto.errors import InputError

_FIRST = ("demo", "run", "tasks", "results", "report", "view", "grade", "replay", "score")


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Otherwise the last of a repeated flag would win in silence."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            takes_one_value = not (option.multiple or getattr(option, "is_flag", False))
            if takes_one_value and given.count(option) > 1:
                raise InputError(f"{option.opts[0]} is given more than once, but takes one value.")
        return super().parse_args(ctx, args)


def build_app(only: str | None = None) -> typer.Typer:
    app = typer.Typer(
        name="impasto",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_about)
    modules = {m.name.replace("_", "-"): m.name for m in pkgutil.iter_modules(__path__)}
    names = [name for name in dict.fromkeys([*_FIRST, *modules]) if name in modules]
    for name in [only] if only in names else names:
        if name and not name.startswith("-"):
            command = importlib.import_module(f"{__name__}.{modules[name]}").command
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name)
            else:
                app.command(name.removesuffix("-"))(command)
    for group in (app, *(each.typer_instance for each in app.registered_groups)):
        for registered in group.registered_commands if group else ():
            registered.cls = _Command
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"impasto {importlib.import_module('impasto').__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, help="Print the version.")


def _about(version: Annotated[bool, _VERSION] = False) -> None:
    """Measure how well AI agents can draw. To start, try `impasto demo`."""


def main() -> None:
    # Work is spread over cores by episode, so libraries' own thread pools would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        if sys.argv[1:3] == ["play", "call"]:
            importlib.import_module(f"{__name__}.play").call_if_plain(sys.argv[3:])
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="impasto")
    except InputError as error:
        print(f"impasto: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        print(f"impasto: {error.strerror or error}{where}.", file=sys.stderr)
        sys.exit(2 if error.filename else 1)
