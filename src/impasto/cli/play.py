import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Typer

from impasto.cli import _one_task as one
from impasto.cli import _options as o
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.adapters.session import Session
    from impasto.core.easel import Reply

Folder = Annotated[Path, Argument(metavar="EPISODE", help="The folder that `start` printed.")]
AsJson = Annotated[bool, o.flag("--json", None, "Print one JSON object.")]

command = Typer(help="Draw from a shell, one call at a time.", no_args_is_help=True)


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
    _conclude(Session.begin(task, agent, out, resume=True), None, as_json)


@command.command()
def call(
    folder: Folder,
    tool: Annotated[str, Argument(metavar="TOOL")],
    args: Annotated[
        list[str] | None,
        Argument(metavar="[ARGS]...", help="One JSON object, or NAME=VALUE and NAME=@FILE pairs."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make one call, and print its reply and the path of the picture."""
    from impasto.adapters.session import Session
    from impasto.core.episode import Episode

    arguments = _arguments(args or [])
    if (harness := Episode(folder).spec.agent.harness) != "shell":
        raise InputError(f"{folder} belongs to the {harness} harness; use `impasto play start`.")
    session = Session.reopen(folder.absolute())
    _conclude(session, session.call(tool, arguments), as_json)


def _arguments(words: list[str]) -> object:
    from impasto.files import read_text

    def value(text: str) -> str:
        return read_text(Path(text[1:])) if text.startswith("@") else text

    if len(words) == 1 and not words[0].partition("=")[0].isidentifier():
        return value(words[0])
    if bare := [word for word in words if "=" not in word]:
        raise InputError(f"The argument {bare[0]!r} must be NAME=VALUE, or all one JSON object.")
    return {name: value(text) for name, _, text in (word.partition("=") for word in words)}


def _conclude(session: "Session", reply: "Reply | None", as_json: bool) -> None:
    """Pictures are copies as the agent sees them, which may be with a grid."""
    from dataclasses import asdict

    from impasto.cli._tables import print_json
    from impasto.files import write_atomically
    from impasto.templates import fill

    easel, folder = session.easel, session.folder
    assert folder
    views = {"canvas": easel.view("canvas")}
    if easel.task.target:
        views["target"] = easel.view("target")
    paths = {name: str(folder / "view" / f"{name}.png") for name in views}
    for name, png in views.items():
        write_atomically(Path(paths[name]), png)
    session.close()
    state = {
        "episode": str(folder),
        **paths,
        "actions_left": easel.actions_left,
        "done": easel.done,
    }
    told = {"text": reply.text, "error": reply.error} if reply else {}
    brief = (
        {} if reply else {"instructions": easel.instructions, "tools": [*map(asdict, easel.tools)]}
    )
    if as_json:
        print_json(state | told | brief)
    else:
        quoted = shlex.quote(str(folder))
        print(fill(__package__, "play.txt", easel=easel, reply=reply, paths=paths, folder=quoted))
    raise Exit(int(bool(reply and reply.error)))
