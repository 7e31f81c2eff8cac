"""Running the real command with the tests' own copies of the CLIs, and scripting their models."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from impasto.core.episode import Episode
from impasto.core.events import Remark
from tests.adapters.script import SIZE
from tests.servers import Say

BIN = Path(__file__).parent / "node_modules" / ".bin"
KEY = "dummy-key-0123456789"
PROGRAM = "ctx.fillStyle = 'navy';\nctx.fillRect(0, 0, 20, 20);\n"
WRITE = f"cat > painting.js <<'END'\n{PROGRAM}END"


@dataclass(frozen=True)
class ClaudeCode:
    model: str = "claude-sonnet-4-5"
    harness, provider, package = "claude-code", "anthropic", "@anthropic-ai/claude-code"

    def shell(self, command, **more):
        return Say(calls=[("Bash", {"command": command})], **more)

    def easel(self, tool, args=None, **more):
        return Say(calls=[(f"mcp__easel__{tool}", args or {})], **more)


@dataclass(frozen=True)
class Codex:
    """With a current model, which reaches every tool through JavaScript."""

    model: str = "gpt-5.6-sol"
    harness, provider, package = "codex", "openai", "@openai/codex"

    def shell(self, command, **more):
        args = json.dumps({"cmd": command, "yield_time_ms": 30_000})
        return self._script(f"text(await tools.exec_command({args}))", **more)

    def easel(self, tool, args=None, **more):
        reply = f"(await tools.mcp__easel__{tool}({json.dumps(args or {})})).content"
        return self._script(
            f"for (const c of {reply}) c.type == 'image' ? image(c) : text(c.text)", **more
        )

    def _script(self, source, **more):
        call = {"type": "custom_tool_call", "name": "exec", "call_id": os.urandom(6).hex()}
        return Say(
            items=[call | {"input": f'// @exec: {{"yield_time_ms": 60000}}\n{source}'}], **more
        )


class OpenWeightCodex(Codex):
    """With a model that Codex does not know, which calls tools directly."""

    def shell(self, command, **more):
        return Say(calls=[("exec_command", {"cmd": command})], **more)

    def easel(self, tool, args=None, **more):
        call = {"type": "function_call", "namespace": "mcp__easel", "name": tool}
        call |= {"call_id": os.urandom(6).hex(), "arguments": json.dumps(args or {})}
        return Say(items=[call], **more)


CLIS = (Codex(), ClaudeCode())


class Studio:
    size = SIZE

    def __init__(self, folder, target):
        self.folder, self.target, self.out = folder, target, folder / "run"
        (folder / "home").mkdir()
        (folder / "tools").mkdir()
        for tool in ("node", "bwrap", "bash", "cat", "sleep", "setsid"):
            (folder / "tools" / tool).symlink_to(shutil.which(tool))
        self.environment = {
            "PATH": f"{BIN}:{folder / 'tools'}",
            "HOME": str(folder / "home"),
            "TMPDIR": str(folder),
            "IMPASTO_CACHE": os.environ["IMPASTO_CACHE"],
            "OPENAI_API_KEY": KEY,
            "ANTHROPIC_API_KEY": KEY,
        }

    def start(self, cli, server, *more, medium="code"):
        command = [
            *(sys.executable, "-m", "impasto", "run", "--agent", f"{cli.harness}:{cli.model}"),
            *("--target", self.target, "--medium", medium, "--size", self.size, "--retries", 0),
            *("--out", self.out, "--json", *more),
        ]
        return subprocess.Popen(
            list(map(str, command)),
            env=self.environment | {f"{cli.provider.upper()}_BASE_URL": server.url},
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, cli, server, *more, medium="code"):
        """Returns the episode's row."""
        with self.start(cli, server, *more, medium=medium) as process:
            try:
                rows, errors = process.communicate(timeout=240)
            finally:
                process.kill()
        assert rows, errors
        assert "Traceback" not in errors
        assert not server.rejections
        (row,) = json.loads(rows)
        return row

    @property
    def episode(self):
        (folder,) = (self.out / "episodes").iterdir()
        return Episode(folder)

    @property
    def journal(self):
        return (self.episode.folder / "journal.jsonl").read_text()

    def remarks(self, topic):
        events = self.episode.events()
        return [
            event.data for event in events if isinstance(event, Remark) and event.topic == topic
        ]


def sleepers(seconds):
    """The processes that run `sleep SECONDS`, which a test makes its own by the number."""
    processes = psutil.process_iter(["cmdline"])
    return [process for process in processes if process.info["cmdline"] == ["sleep", seconds]]


def wait_for(condition, seconds=120):
    until = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < until, "It never happened."
        time.sleep(0.1)
