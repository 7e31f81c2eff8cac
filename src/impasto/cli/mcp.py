from importlib.util import find_spec
from pathlib import Path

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
) -> None:
    """Serve one task to an MCP client. It speaks over standard input and output."""
    if find_spec("mcp") is None:
        raise missing_extra("The MCP server", "mcp")
    from impasto.adapters.mcp_server import serve_on_stdio
    from impasto.core.spec import Identity

    settings = {"mask": mask, "seed": seed, "size": size, "max_actions": max_actions}
    task = one.one_task(suite, task_id, target, prompt, medium, options, **settings)
    serve_on_stdio(task, Identity(name=label or "mcp", harness="mcp"), out)
