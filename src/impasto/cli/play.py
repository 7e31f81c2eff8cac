import sys
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Typer

from impasto.cli import _one_task as one
from impasto.cli import _options as o
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.adapters.session import Session
    from impasto.core.action import Call
    from impasto.core.easel import Reply

Folder = Annotated[Path, Argument(metavar="EPISODE", help="The folder that `start` printed.")]
AsJson = Annotated[bool, o.flag("--json", None, "Print one JSON object.")]

command = Typer(help="Draw from a shell.", no_args_is_help=True)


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
    from impasto.adapters.session import Session
    from impasto.core.spec import Identity

    settings = {"mask": mask, "seed": seed, "size": size, "max_actions": max_actions}
    task = one.one_task(suite, task_id, target, prompt, medium, options, **settings)
    agent = Identity(name=label or "player", harness="shell")
    _conclude(Session.begin(task, agent, out, resume=True), [], as_json)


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
    calls = _calls(tool, args or [])
    session, replies = _reopen(folder), []
    for made in calls:
        replies.append(session.call(*made))
        if session.easel.done:
            break
    _conclude(session, replies, as_json, len(calls) - len(replies))


@command.command()
def discard(folder: Folder, as_json: AsJson = False) -> None:
    """Give up an episode. It stays in the results as a forfeit, scored as the page stands."""
    from impasto.core.easel import Reply

    session = _reopen(folder)
    if session.easel.done:
        session.close()
        raise InputError(f"{folder} has ended already, so it cannot be discarded.")
    session.end("forfeit", "The player discarded it.")
    _conclude(session, [Reply("`impasto play start` now begins the next repeat.")], as_json)


def _reopen(folder: Path) -> "Session":
    from impasto.adapters.session import Session
    from impasto.core.episode import Episode

    if (harness := Episode(folder).spec.agent.harness) != "shell":
        raise InputError(f"{folder} belongs to the {harness} harness; use `impasto play start`.")
    return Session.reopen(folder.absolute())


def _calls(tool: str, words: list[str]) -> "list[Call]":
    from impasto.agents.script import parse_script
    from impasto.core.action import Call
    from impasto.files import read_text

    if tool != "-" and not tool.lstrip().startswith(("@", "[", "{")):
        return [Call(tool, _arguments(words))]
    if words:
        raise InputError(f"Nothing may follow a list of calls, but {words[0]!r:.100} does.")
    if tool == "-":
        source, text = "Standard input", sys.stdin.read().removeprefix("\ufeff")
    elif tool.startswith("@"):
        source, text = tool[1:], read_text(Path(tool[1:]))
    else:
        source, text = "The list", tool
    if not (calls := parse_script(text, source)):
        raise InputError(f"{source} holds no call.")
    return calls


def _arguments(words: list[str]) -> object:
    from impasto.files import read_text

    def value(text: str) -> str:
        return read_text(Path(text[1:])) if text.startswith("@") else text

    if len(words) == 1 and not words[0].partition("=")[0].isidentifier():
        return value(words[0])
    if bare := [word for word in words if "=" not in word]:
        raise InputError(f"The argument {bare[0]!r} must be NAME=VALUE, or all one JSON object.")
    return {name: value(text) for name, _, text in (word.partition("=") for word in words)}


def _conclude(session: "Session", replies: "list[Reply]", as_json: bool, skipped: int = 0) -> None:
    """Pictures are copies as the agent sees them, which may be with a grid."""
    from dataclasses import asdict

    from impasto.cli._tables import print_json
    from impasto.files import write_atomically
    from impasto.templates import fill

    easel, folder = session.easel, session.folder
    assert folder

    def saved(name: str, png: bytes) -> str:
        write_atomically(path := folder / "view" / f"{name}.png", png, sync=False)
        return str(path)

    paths = {"canvas": saved("canvas", easel.view("canvas"))}
    if easel.task.target:
        paths["target"] = saved("target", easel.view("target"))
    told: list[dict[str, Any]] = []
    for step, reply in enumerate(replies, len(easel.steps) - len(replies) + 1):
        images = [saved(f"call-{step}-{n}", png) for n, png in enumerate(reply.images, 1)]
        told.append({"text": reply.text, "error": reply.error, "images": images})
    session.close()
    state: dict[str, Any] = {
        "episode": str(folder),
        **paths,
        "actions_left": easel.actions_left,
        "done": easel.done,
    }
    error = next((reply.error for reply in replies if reply.error), None)
    if replies:
        text = "\n".join(reply.text for reply in replies)
        images = [path for reply in told for path in reply["images"]]
        state |= {"text": text, "error": error, "images": images}
        state |= {"replies": told, "skipped": skipped}
    else:
        state |= {"instructions": easel.instructions, "tools": [*map(asdict, easel.tools)]}
    if as_json:
        print_json(state)
    else:
        print(fill(__package__, "play.txt", easel=easel, state=state, folder=quote(str(folder))))
    raise Exit(int(error is not None))
