"""The sandbox around a plain shell, and what is said when something is missing."""

import asyncio
import shutil
import socket
import sys
from pathlib import Path

import pytest

import impasto
from impasto import Task
from impasto.adapters.coding_cli import sandbox as module
from impasto.adapters.coding_cli.process import CliProcess, Invocation
from impasto.adapters.coding_cli.sandbox import Sandbox
from impasto.core.agent_spec import AgentSpec
from impasto.errors import InputError
from impasto.runs.factories import find_factory
from tests.helpers import need


def confined(script, *hidden):
    need(shutil.which("bwrap"), "bubblewrap is not installed")

    async def run():
        with Sandbox.fresh(Path(shutil.which("bash")).resolve(), True, *hidden) as sandbox:
            async with CliProcess.waiting_in(sandbox) as process:
                process.start(Invocation(["-c", script]))
                return [line async for line in process.lines()]

    return asyncio.run(run())


def test_private_folders_are_hidden_even_among_the_systems(tmp_path, monkeypatch):
    for name in ("home", "cache", "run", "tools"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "marker").write_text(f"{name}\n")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("IMPASTO_CACHE", str(tmp_path / "cache"))
    package = Path(impasto.__file__).resolve().parent
    monkeypatch.setattr(module, "_SYSTEM", (*module._SYSTEM, tmp_path, package.parent))
    assert confined(f"cat {tmp_path}/*/marker; ls {package}", tmp_path / "run") == ["tools"]


def test_it_has_neither_the_harnesss_environment_nor_its_loopback(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy-key")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        connect = f"(: > /dev/tcp/127.0.0.1/{ours.getsockname()[1]}) || echo unreachable"
        said = confined(f"env; {connect}")
    assert said[-1] == "unreachable"
    assert "dummy-key" not in "".join(said)


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a shell script on an otherwise empty PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return install


def test_the_preflight_says_what_is_missing(program, closed_port, monkeypatch):
    def check(name="codex:local", base_url=closed_port, **more):
        asyncio.run(find_factory(AgentSpec(name=name, base_url=base_url, **more)).preflight())

    with pytest.raises(InputError, match="npm install -g @openai/codex"):
        check()
    with pytest.raises(InputError, match="npm install -g @anthropic-ai/claude-code"):
        check("claude-code:local")
    program("codex", "echo no such tool >&2")
    with pytest.raises(InputError, match=r"does not run .*no such tool"):
        check(unconfined=True)
    program("codex", "echo codex-cli 1.2.3")
    with pytest.raises(InputError, match="set OPENAI_API_KEY"):
        check(base_url=None)
    with pytest.raises(InputError, match=r"apt install bubblewrap.*--unconfined"):
        check()
    program("bwrap", "echo No permissions >&2; exit 1")
    with pytest.raises(InputError, match=r"does not work here \(No permissions\).*--unconfined"):
        check()
    check(unconfined=True)
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(InputError, match=r"pip install '.\[mcp\]'"):
        check(unconfined=True)


@pytest.mark.parametrize(
    ("spec", "task", "message"),
    [
        ({"name": "codex"}, {}, "write codex:MODEL"),
        ({"name": "claude-code:m", "effort": "minimal"}, {}, "has no effort"),
        ({"name": "codex:m"}, {"medium": "code", "one_shot": True}, "use openai:m"),
        ({"name": "claude-code:claude-opus-5-5"}, {"size": 2048}, "use --size 2000"),
    ],
)
def test_what_cannot_work_is_refused_before_the_run(target, spec, task, message):
    with pytest.raises(InputError, match=message):
        find_factory(AgentSpec(**spec)).identity(Task.from_image(target, **task))
