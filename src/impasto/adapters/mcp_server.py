"""An easel as an MCP server."""

import asyncio
import base64
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from impasto.adapters.mcp_connection import McpConnection
from impasto.adapters.mcp_results import fitted
from impasto.core.action import Tool
from impasto.core.easel import Reply
from impasto.models.pictures import media_type


def easel_server(
    instructions: str | None, offered: Callable[[], list[Tool]], call: Callable[[str, Any], Reply]
) -> Server[Any]:
    """Offers an easel's tools, and hands each call to `call`, one at a time and off the loop."""
    in_order = asyncio.Lock()

    async def list_tools(_context: Any, _params: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(name=tool.name, description=tool.description, input_schema=tool.parameters)
            for tool in offered()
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
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_on_stdio(connection: McpConnection) -> None:
    server = easel_server(
        connection.instructions,
        connection.tools,
        lambda tool, args: fitted(connection.call(tool, args)),
    )

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    try:
        asyncio.run(serve())
    finally:
        connection.close()
