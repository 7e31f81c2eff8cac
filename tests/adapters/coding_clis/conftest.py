import ctypes
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from tests.adapters.coding_clis.rig import BIN, CLIS, Studio
from tests.helpers import need

CLONE_NEWNET = 0x40000000


@pytest.fixture
def only_loopback():
    """Moves this thread, and so the servers and processes that it starts, off the network."""
    need(shutil.which("ip"), "iproute2 is not installed")
    libc = ctypes.CDLL(None)
    with Path("/proc/thread-self/ns/net").open() as before:
        need(libc.unshare(CLONE_NEWNET) == 0, "a network namespace needs root, or `unshare -rn`")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            assert [name for _, name in socket.if_nameindex()] == ["lo"]
            yield
        finally:
            assert libc.setns(before.fileno(), CLONE_NEWNET) == 0


@pytest.fixture
def studio(only_loopback, tmp_path, target):
    need(shutil.which("bwrap"), "bubblewrap is not installed")
    installed = all((BIN / name).exists() for name in ("codex", "claude"))
    need(installed, "the CLIs are missing: run `npm ci --prefix tests/adapters/coding_clis`")
    return Studio(tmp_path, target)


@pytest.fixture(params=CLIS, ids=lambda cli: cli.harness)
def cli(request):
    return request.param
