from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from impasto.cli import _one_task as one
from impasto.cli import _options as o
from impasto.errors import missing_extra


def command(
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
    resume: Annotated[
        bool, o.flag("--resume", None, "Go on with an unfinished episode, whoever began it.")
    ] = False,
) -> None:
    """Serve one task to an MCP client. It speaks over standard input and output."""
    if find_spec("mcp") is None:
        raise missing_extra("The MCP server", "mcp")
    from impasto.adapters.mcp_connection import McpConnection
    from impasto.adapters.mcp_server import serve_on_stdio
    from impasto.core.spec import Identity

    settings = {"mask": mask, "seed": seed, "size": size, "max_actions": max_actions}
    task = one.one_task(suite, task_id, target, prompt, medium, options, **settings)
    agent = Identity(name=label or "mcp", harness="mcp")
    serve_on_stdio(McpConnection(task, agent, out, resume=resume))
