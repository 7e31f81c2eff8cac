"""One run of a CLI on an episode, from its start to the episode's status."""

import asyncio
import json
from itertools import count

import httpx2

from impasto.adapters.coding_cli.bridge import Bridge
from impasto.adapters.coding_cli.desk import Desk, ProgramDesk
from impasto.adapters.coding_cli.entrant import CodingCli, Commission
from impasto.adapters.coding_cli.meter import Meter
from impasto.adapters.coding_cli.process import Process
from impasto.adapters.coding_cli.sandbox import Sandbox
from impasto.adapters.coding_cli.transcript import readable
from impasto.core.agent import AgentError
from impasto.core.easel import Easel
from impasto.core.task import Task
from impasto.core.wallet import PausedError, Wallet
from impasto.models.connection import tls_context

_POLL_SECONDS = 0.1
_POLLS_BETWEEN_DRAFTS = 20
_SECONDS_TO_CONNECT = 20
_SECONDS_TO_ACT = 2
"""What a CLI gets, on a pause, to act on a reply that is paid for."""
_SECONDS_PAST_THE_CAP = 5
"""How long a reply in flight is awaited at the time cap."""


async def sit(cli: CodingCli, task: Task, wallet: Wallet, easel: Easel) -> None:
    wallet.check()
    program, version = await cli.installed()
    confined = not cli.spec.unconfined
    # An episode is RUN/episodes/NAME.
    run = easel.folder.absolute().parents[:2] if easel.folder else ()
    with Sandbox.fresh(program, confined, *run) as sandbox:
        is_program = task.medium == "code" and not task.is_question
        desk = (ProgramDesk if is_program else Desk)(easel, task, sandbox.work)
        began = {"name": cli.harness, "version": version, "confined": confined}
        await desk.do(desk.remark, "cli", began)
        try:
            own_failure = await _run(cli, sandbox, desk, wallet)
        except BaseException:
            await desk.do(desk.put_away)
            if not easel.done:
                raise
        else:
            if not easel.done and (why := await desk.do(desk.hand_in)):
                await desk.do(easel.end, "forfeit", " ".join(filter(None, (own_failure, why))))


async def _run(cli: CodingCli, sandbox: Sandbox, desk: Desk, wallet: Wallet) -> str | None:
    """Raises unless the CLI came to its own end. Returns the model's failure, if it was one."""
    prompt, pictures = await desk.do(desk.lay_out)
    timeout = httpx2.Timeout(cli.api.timeout, connect=_SECONDS_TO_CONNECT)
    async with (
        httpx2.AsyncClient(timeout=timeout, verify=tls_context()) as http,
        Process.waiting_in(sandbox) as process,
    ):
        meter = Meter(cli.api, http, desk, wallet)
        bridge = Bridge(process.listener, desk, meter)
        urls = f"{bridge.url}/mcp", f"{bridge.url}/api"
        process.start(cli.invocation(Commission(sandbox, prompt, pictures, desk.has_shell, *urls)))
        transcribing = asyncio.create_task(_transcribe(cli, process, desk))
        async with bridge.serving():
            try:
                await _watch(cli, process, bridge, desk, wallet)
            finally:
                await process.end()
                complaint = await transcribing
    if bridge.stopped_by:
        raise bridge.stopped_by
    if desk.easel.done or desk.is_idle or (meter.own_failure and not meter.failure):
        return meter.own_failure
    if process.exit_code or complaint:
        cause = meter.failure or complaint or process.errors or "It gave no reason."
        raise AgentError(f"{cli.title} failed. {readable(cause)}")
    if meter.failure:
        raise AgentError(f"{cli.title} gave up. {readable(meter.failure)}")
    if not bridge.was_listed:
        raise AgentError(f"{cli.title} never connected to the easel. {process.errors}")
    return None


async def _watch(
    cli: CodingCli, process: Process, bridge: Bridge, desk: Desk, wallet: Wallet
) -> None:
    """Returns when the CLI has ended, or has nothing more to do."""
    for poll in count():
        is_served = bridge.quiet_seconds > 0
        if process.exit_code is not None or desk.easel.done or bridge.stopped_by:
            return
        if desk.is_idle and is_served:
            return
        try:
            wallet.check()
        except PausedError:
            is_overdue = (wallet.seconds_left() or 0) < -_SECONDS_PAST_THE_CAP
            if is_overdue or bridge.quiet_seconds > _SECONDS_TO_ACT:
                raise
        if bridge.quiet_seconds > cli.api.timeout:
            raise AgentError(f"{cli.title} did nothing for {cli.api.timeout:g} s, and was ended.")
        if poll % _POLLS_BETWEEN_DRAFTS == 0 and is_served:
            await desk.do(desk.keep_draft)
        await asyncio.sleep(_POLL_SECONDS)


async def _transcribe(cli: CodingCli, process: Process, desk: Desk) -> str | None:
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
            await desk.do(desk.remark, cli.harness, kept)
    return complaint
