"""An easel as an MCP server."""

import asyncio
import base64
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from impasto.adapters.mcp_results import fitted
from impasto.adapters.session import Session
from impasto.core.easel import Easel, Reply
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.models.pictures import media_type


def easel_server(easel: Easel, call: Callable[[str, Any], Reply]) -> Server[Any]:
    """Offers the easel's tools, and hands each call to `call`, one at a time and off the loop."""
    in_order = asyncio.Lock()

    async def list_tools(_context: Any, _params: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(name=tool.name, description=tool.description, input_schema=tool.parameters)
            for tool in easel.tools
        ]
        return types.ListToolsResult(tools=tools)

    async def carry_out(params: types.CallToolRequestParams) -> Reply:
        async with in_order:
            return await asyncio.to_thread(call, params.name, params.arguments)

    async def call_tool(_context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        # A cancelled call still holds the easel until its thread is done.
        reply = await asyncio.shield(carry_out(params))
        # No structured content: with it, Codex drops the pictures and Claude Code the text.
        content: list[types.ContentBlock] = [types.TextContent(text=reply.text)]
        content += [
            types.ImageContent(data=base64.b64encode(image).decode(), mime_type=media_type(image))
            for image in reply.images
        ]
        return types.CallToolResult(content=content, is_error=reply.error is not None)

    return Server(
        "impasto",
        version=version("impasto"),
        instructions=easel.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


class _Visit:
    """Clients start their servers whether or not they use them, so the episode opens late."""

    def __init__(self, task: Task, agent: Identity, out: Path) -> None:
        self._task, self._agent, self._out = task, agent, out
        self._session: Session | None = None

    def call(self, tool: str, args: Any) -> Reply:
        if self._session:
            return self._session.call(tool, args)
        self._session = Session.begin(self._task, self._agent, self._out, resume=True)
        easel = self._session.easel
        # Some clients never show their model a server's instructions.
        brief = f"Your task: {easel.instructions}"
        if easel.steps:
            brief += f"\n\nThe work is under way, with {easel.actions_left} actions left."
            brief += f" Your notes:\n{easel.notes}" if easel.notes else ""
        reply = self._session.call(tool, args)
        return Reply(f"{reply.text}\n\n{brief}", reply.error, reply.images)

    def close(self) -> None:
        if self._session:
            self._session.close()


def serve_on_stdio(task: Task, agent: Identity, out: Path) -> None:
    visit = _Visit(task, agent, out)
    server = easel_server(Easel(task), lambda tool, args: fitted(visit.call(tool, args)))

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    try:
        asyncio.run(serve())
    finally:
        visit.close()
