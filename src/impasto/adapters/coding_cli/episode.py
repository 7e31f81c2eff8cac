"""One run of a CLI on an episode, from its start to the episode's status."""

import asyncio
import json
from itertools import count

from impasto.adapters.coding_cli.api_proxy import ApiProxy
from impasto.adapters.coding_cli.process import CliProcess
from impasto.adapters.coding_cli.program import CliProgram, Launch
from impasto.adapters.coding_cli.sandbox import Sandbox
from impasto.adapters.coding_cli.sandbox_server import SandboxServer
from impasto.adapters.coding_cli.seal import Seal
from impasto.adapters.coding_cli.transcript import readable
from impasto.adapters.coding_cli.workspace import SourceWorkspace, Workspace
from impasto.core.agent import AgentError
from impasto.core.caps import Caps, PausedError
from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.medium import find_medium
from impasto.core.spec import TARGET
from impasto.core.task import Task
from impasto.models.connection import HttpClient

_POLL_SECONDS = 0.1
_POLLS_BETWEEN_DRAFTS = 20
_SECONDS_TO_ACT = 2
"""What a CLI gets, on a pause, to act on a reply that is paid for."""
_SECONDS_PAST_THE_CAP = 5
"""How long a reply in flight is awaited at the time cap."""


async def run_cli(cli: CliProgram, task: Task, caps: Caps, easel: Easel) -> None:
    caps.check()
    program, version = await cli.installed()
    confined = not cli.spec.unconfined
    # An episode is RUN/episodes/NAME.
    run = easel.folder.absolute().parents[:2] if easel.folder else ()
    with Sandbox.fresh(program, confined, *run) as sandbox:
        is_program = find_medium(task.medium).source and not task.is_question
        seal = Seal() if is_program and not _gets_the_file(cli, easel) else None
        workspace = (SourceWorkspace if is_program else Workspace)(
            easel, task, sandbox.work, cli.pictures.reduction_for(task), seal
        )
        began = {"name": cli.harness, "version": version, "confined": confined}
        await workspace.do(workspace.remark, "cli", began)
        try:
            own_failure = await _run(cli, sandbox, workspace, caps)
        except BaseException:
            await workspace.do(workspace.suspend)
            if not easel.done:
                raise
        else:
            if not easel.done and (why := await workspace.do(workspace.submit)):
                await workspace.do(easel.end, "forfeit", " ".join(filter(None, (own_failure, why))))


def _gets_the_file(cli: CliProgram, easel: Easel) -> bool:
    """An episode of the first release goes on as it began, which is with the file."""
    agent = easel.folder and Episode(easel.folder).spec.agent
    began_unsealed = agent and agent.harness == cli.harness and TARGET not in agent.settings
    return cli.spec.target_file or bool(began_unsealed)


async def _run(cli: CliProgram, sandbox: Sandbox, workspace: Workspace, caps: Caps) -> str | None:
    """Raises unless the CLI came to its own end. Returns the model's failure, if it was one."""
    prompt, pictures = await workspace.do(workspace.prepare)
    async with (
        HttpClient(cli.api.endpoint, cli.api.timeout) as http,
        CliProcess.waiting_in(sandbox) as process,
    ):
        proxy = ApiProxy(cli.api, http, workspace, caps)
        server = SandboxServer(process.listener, workspace, proxy)
        urls = f"{server.url}/mcp", f"{server.url}/api"
        process.start(cli.invocation(Launch(sandbox, prompt, pictures, workspace.has_shell, *urls)))
        transcribing = asyncio.create_task(_transcribe(cli, process, workspace))
        async with server.serving():
            try:
                await _watch(cli, process, server, workspace, caps)
            finally:
                await process.end()
                complaint = await transcribing
    if server.stopped_by:
        raise server.stopped_by
    if workspace.easel.done or workspace.is_idle or (proxy.own_failure and not proxy.failure):
        return proxy.own_failure
    if process.exit_code or complaint:
        cause = proxy.failure or complaint or process.errors or "It gave no reason."
        raise AgentError(f"{cli.title} failed. {readable(cause)}", permanent=proxy.is_permanent)
    if proxy.failure:
        raise AgentError(
            f"{cli.title} gave up. {readable(proxy.failure)}", permanent=proxy.is_permanent
        )
    if not server.was_listed:
        raise AgentError(f"{cli.title} never connected to the easel. {process.errors}")
    return None


async def _watch(
    cli: CliProgram, process: CliProcess, server: SandboxServer, workspace: Workspace, caps: Caps
) -> None:
    """Returns when the CLI has ended, or has nothing more to do."""
    for poll in count():
        is_served = server.quiet_seconds > 0
        if process.exit_code is not None or workspace.easel.done or server.stopped_by:
            return
        if workspace.is_idle and is_served:
            return
        try:
            caps.check()
        except PausedError:
            is_overdue = (caps.seconds_left() or 0) < -_SECONDS_PAST_THE_CAP
            if is_overdue or server.quiet_seconds > _SECONDS_TO_ACT:
                raise
        if server.quiet_seconds > cli.api.timeout:
            raise AgentError(f"{cli.title} did nothing for {cli.api.timeout:g} s, and was ended.")
        if poll % _POLLS_BETWEEN_DRAFTS == 0 and is_served:
            await workspace.do(workspace.keep_draft)
        await asyncio.sleep(_POLL_SECONDS)


async def _transcribe(cli: CliProgram, process: CliProcess, workspace: Workspace) -> str | None:
    """Journal the CLI's events. Returns its last word on a failure."""
    complaint = None
    async for line in process.lines():
        try:
            event = json.loads(line)
        except ValueError:
            event = None
        if not isinstance(event, dict):
            event = {"type": "output", "text": line}
        complaint = cli.failure_in(event) or complaint
        if kept := cli.worth_keeping(event):
            await workspace.do(workspace.remark, cli.harness, kept)
    return complaint
