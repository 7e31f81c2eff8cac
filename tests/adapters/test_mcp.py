import asyncio
import base64
import os
import sys

import numpy as np
import pytest
from mcp import Client, StdioServerParameters

from impasto import Episode
from impasto.imaging.read import read_image
from impasto.runs.results import read_results
from tests.adapters.script import CALLS, SIZE, expected


def visit(target, out, medium, calls):
    flags = ["--target", target, "--medium", medium, "--size", SIZE, "--out", out]
    args = ["-m", "impasto", "mcp", *map(str, flags)]

    async def talk():
        server = StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))
        async with Client(server) as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            return tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(talk())


@pytest.mark.slow
@pytest.mark.parametrize("medium", CALLS)
def test_the_official_client_draws_disconnects_and_goes_on(target, tmp_path, medium):
    out = tmp_path / "out"
    tools, (first, bad, view) = visit(target, out, medium, CALLS[medium][:3])
    assert {tool for tool, _ in CALLS[medium]} < tools
    assert "budget" in first.content[0].text
    assert (first.is_error, bad.is_error, view.structured_content) == (False, True, None)
    assert read_image(base64.b64decode(view.content[1].data)).shape == (48, 64, 3)
    assert [row.status for row in read_results(out)[0]] == ["paused"]

    visit(target, out, medium, CALLS[medium][3:])
    [row], _ = read_results(out)
    assert (row.status, row.harness, row.steps) == ("finished", "mcp", 5)
    assert row.scores["likeness"] is not None
    assert np.array_equal(Episode(row.episode).final, expected(target, medium))
