import asyncio
import base64
import json
import os
import re
import sys

import numpy as np
import pytest
from mcp import Client, StdioServerParameters

from impasto import Episode, Task
from impasto.adapters.mcp_connection import McpConnection
from impasto.adapters.mcp_results import MAX_RESULT_BYTES, fitted
from impasto.core.easel import Reply
from impasto.core.spec import Identity
from impasto.imaging.read import image_size, read_image
from impasto.runs.results import read_results
from tests.adapters.script import CALLS, SIZE, expected
from tests.models.support import noise


def visit(target, out, medium, calls, size=SIZE, more=()):
    flags = ["--target", target, "--medium", medium, "--size", size, "--out", out, *more]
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

    back = ("resume_episode", {"code": code_in(first.content[0].text)})
    assert back[0] not in tools
    assert back[0] in visit(target, out, medium, [back, *CALLS[medium][3:]])[0]
    [row], _ = read_results(out)
    assert (row.status, row.harness, row.steps) == ("finished", "mcp", 5)
    assert row.scores["likeness"] is not None
    assert np.array_equal(Episode(row.episode).final, expected(target, medium))


def code_in(text):
    return re.search(r"code of this drawing is (\w+)", text)[1]


@pytest.mark.slow
def test_a_second_client_does_not_get_the_first_ones_score(target, tmp_path):
    out = tmp_path / "out"
    visit(target, out, "ink", CALLS["ink"][:1])
    visit(target, out, "ink", [("stop", {})])
    rows, _ = read_results(out)
    assert [(row.status, row.actions) for row in rows] == [("paused", 1), ("finished", 0)]
    visit(target, out, "ink", [("stop", {})], more=["--resume"])
    first = read_results(out)[0][0]
    assert (first.status, first.actions) == ("finished", 1)


def test_only_its_own_code_takes_a_client_back(target, tmp_path):
    def connect():
        task = Task.from_image(target, size=SIZE)
        return McpConnection(
            task, Identity(name="mcp", harness="mcp"), tmp_path / "out", resume=False
        )

    first, second = connect(), connect()
    code = code_in(first.call(*CALLS["ink"][0]).text)
    assert "in use" in second.call("resume_episode", {"code": code}).error
    first.close()
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*.json*"))
    assert code.encode() not in stored
    for wrong in ({"code": "0" * 16}, {"code": ""}, {}, None):
        assert second.call("resume_episode", wrong).error
    assert "began a new drawing" in second.call("view_canvas", {}).text
    assert "199 actions left" in second.call("resume_episode", {"code": code}).text
    second.call("stop", {})
    rows, _ = read_results(tmp_path / "out")
    assert [(row.status, row.actions) for row in rows] == [("finished", 1), ("paused", 0)]
