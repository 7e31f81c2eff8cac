"""A scripted model whose every stroke follows from the request, and ways to run it."""

import json
import random
import re
import subprocess
import sys
import time
from pathlib import Path

from tests.helpers import impasto
from tests.servers import Say, Usage

PRICED = ("--agent", "openai-chat:local", "--price", "10,100")
TURN_COST = 0.5
USAGE = Usage(input=40_000, output=1000)


def painter(seen, **say):
    chance = random.Random(seen.digest)
    line = {name: chance.randrange(64) for name in ("x1", "y1", "x2", "y2")}
    return Say(calls=[("draw_line", line)], usage=USAGE, **say)


def actions_left(seen):
    return int(re.findall(r"Actions left: (\d+)", seen.text)[-1])


def sweep(target, out, server, *more, actions=4):
    sized = ("--size", 64, "--max-actions", actions, "--base-url", server.url)
    return ["run", "--target", target, *sized, "--out", out, "--json", *more]


def rows_of(*args, code=0, **options):
    done = impasto(*args, **options)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def start(*args, **options):
    command = [sys.executable, "-m", "impasto", *map(str, args)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, **pipes, **options)


def wait_until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def pictures(rows):
    return {row["id"]: Path(row["episode"], "final.png").read_bytes() for row in rows}


def journalled_turns(out):
    """How many whole replies each episode's journal holds, by task."""
    return {
        json.loads(path.with_name("spec.json").read_text())["title"]: sum(
            line.startswith(b'{"at"') and b'"kind":"turn"' in line[:40]
            for line in path.read_bytes().split(b"\n")[:-1]
        )
        for path in Path(out).glob("episodes/*/journal.jsonl")
        if path.with_name("spec.json").exists()
    }
