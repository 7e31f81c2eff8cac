import asyncio
import base64
import json
import os
import sys

import numpy as np
import pytest
from mcp import Client, StdioServerParameters

from impasto import Episode
from impasto.adapters.mcp_results import MAX_RESULT_BYTES, fitted
from impasto.core.easel import Reply
from impasto.imaging.read import image_size, read_image
from impasto.runs.results import read_results
from tests.adapters.script import CALLS, SIZE, expected
from tests.models.support import noise


def visit(target, out, medium, calls, size=SIZE):
    flags = ["--target", target, "--medium", medium, "--size", size, "--out", out]
    args = ["-m", "impasto", "mcp", *map(str, flags)]

    async def talk():
        server = StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))
        async with Client(server) as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            return tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(talk())


@pytest.mark.slow
def test_a_large_target_fits_claude_desktop_at_its_own_size(tmp_path):
    (tmp_path / "noise.png").write_bytes(noise((1024, 812)).png)
    _, [view] = visit(tmp_path / "noise.png", tmp_path, "pencil", [("view_target", {})], size=1024)
    assert len(view.model_dump_json()) < MAX_RESULT_BYTES - 1000
    assert view.content[1].mime_type == "image/jpeg"
    assert image_size(base64.b64decode(view.content[1].data)) == (1024, 812)


def test_any_result_fits_and_a_reduced_picture_has_its_scale():
    small, large = noise().png, noise((1600, 1200)).png
    reply = fitted(Reply("\U0001f58c" * 10**5, images=[small, large]))
    sent = json.dumps([reply.text, *(base64.b64encode(image).decode() for image in reply.images)])
    assert 0.8 * MAX_RESULT_BYTES < len(sent) < MAX_RESULT_BYTES - 1000
    assert reply.images[0] == small
    assert f"by {1600 / image_size(reply.images[1])[0]:.4g} to get" in reply.text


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
