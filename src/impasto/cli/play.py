import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Typer

from impasto.cli import _one_task as one
from impasto.cli import _options as o
from impasto.cli._play_client import make_calls
from impasto.errors import InputError

Folder = Annotated[Path, Argument(metavar="EPISODE", help="The folder that `start` printed.")]
AsJson = Annotated[bool, o.flag("--json", None, "Print one JSON object.")]

command = Typer(help="Draw by typing commands in a shell.", no_args_is_help=True)


@command.command()
def start(
    suite: one.SuiteName = None,
    task_id: one.TaskId = None,
    target: one.Target = None,
    prompt: one.Prompt = None,
    mask: one.Mask = None,
    medium: one.MediumName = None,
    seed: o.Seed = None,
    size: o.SizeText = None,
    max_actions: o.MaxActions = None,
    options: o.MediumOptions = None,
    label: one.Label = None,
    out: one.Out = Path("runs"),
    as_json: AsJson = False,
) -> None:
    """Start an episode, or return to an unfinished one, and print its brief and tools."""
    from impasto.adapters import shell

    settings = {"mask": mask, "seed": seed, "size": size, "max_actions": max_actions}
    task = one.one_task(suite, task_id, target, prompt, medium, options, **settings)
    _conclude(*shell.start(task, label, out, as_json))


@command.command()
def call(
    folder: Folder,
    tool: Annotated[
        str,
        Argument(metavar="TOOL", help="A tool, or a list of calls: JSON, @FILE, or - for stdin."),
    ],
    args: Annotated[
        list[str] | None,
        Argument(metavar="[ARGS]...", help="One JSON object, or NAME=VALUE and NAME=@FILE pairs."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make one call or a list of calls, and print the replies and the paths of their pictures."""
    request = _request(tool, args or []) | {"as_json": as_json}
    _conclude(*make_calls(folder.absolute(), request))


@command.command()
def discard(folder: Folder, as_json: AsJson = False) -> None:
    """Give up an episode. It counts as a forfeit, and is scored on what was drawn."""
    from impasto.adapters.shell import ShellEpisode

    _conclude(*ShellEpisode(folder.absolute()).discard(as_json))


def call_if_plain(given: list[str]) -> None:
    """Make the call and exit, unless a word needs Typer, whose parser takes longer than a call."""
    words = [word for word in given if word != "--json"]
    if len(words) >= 2 and not any(word.startswith("-") and word != "-" for word in words):
        call(Path(words[0]), words[1], words[2:], as_json="--json" in given)


def _request(tool: str, words: list[str]) -> dict[str, Any]:
    """A list of calls is passed on as text, since its parser is slow to import."""
    if tool != "-" and not tool.lstrip().startswith(("@", "[", "{")):
        return {"tool": tool, "args": _arguments(words)}
    if words:
        raise InputError(f"Nothing may follow a list of calls, but {words[0]!r:.100} does.")
    if tool == "-":
        return {"source": "Standard input", "script": _value("@-")}
    return {"source": tool[1:] if tool.startswith("@") else "The list", "script": _value(tool)}


def _arguments(words: list[str]) -> object:
    if len(words) == 1 and not words[0].partition("=")[0].isidentifier():
        return _value(words[0])
    if bare := [word for word in words if "=" not in word]:
        raise InputError(f"The argument {bare[0]!r} must be NAME=VALUE, or all one JSON object.")
    return {name: _value(text) for name, _, text in (word.partition("=") for word in words)}


def _value(text: str) -> str:
    if not text.startswith("@"):
        return text
    from impasto.files import MAX_TEXT_BYTES, read_text

    if text != "@-":
        return read_text(Path(text[1:]))
    if len(data := sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)) > MAX_TEXT_BYTES:
        raise InputError(f"Standard input is larger than the limit of {MAX_TEXT_BYTES:,} bytes.")
    return data.decode("utf-8-sig", errors="replace")


def _conclude(text: str, code: int) -> None:
    print(text)
    sys.exit(code)
