import ctypes
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from hypothesis.internal.conjecture import providers
from PIL import Image, ImageDraw

from tests.helpers import browser, need

# As the command does. It must be set before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Hypothesis also draws the constants of whatever modules are imported, so a seeded test would get
# other examples in another order of tests. It has no setting for this.
assert providers._get_local_constants
providers._get_local_constants = lambda: providers._local_constants

CLONE_NEWNET = 0x40000000


@pytest.fixture(scope="session")
def shared():
    folder = os.environ.get("IMPASTO_SHARED")
    need(folder, "IMPASTO_SHARED does not name the folder of shared material")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("IMPASTO_CHROMIUM") or shutil.which("chromium")
    need(path, "Chromium is neither on the PATH nor named by IMPASTO_CHROMIUM")
    return path


@pytest.fixture(scope="module")
def real_browser(chromium):
    with browser(chromium) as launched:
        yield launched


@pytest.fixture(scope="session")
def closed_port():
    """An address of our own at which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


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
def target(tmp_path):
    """A small picture of a sun over a hill."""
    image = Image.new("RGB", (160, 120), "lightblue")
    ImageDraw.Draw(image).ellipse((100, 12, 140, 52), "gold", "black", 2)
    ImageDraw.Draw(image).polygon([(0, 120), (55, 50), (130, 120)], "darkgreen", "black", 2)
    image.save(tmp_path / "hill.png")
    return tmp_path / "hill.png"


@pytest.fixture(autouse=True)
def private_cache_and_no_museums(tmp_path_factory, monkeypatch, closed_port):
    for museum in ("MET", "CLEVELAND", "AIC", "TEPAPA", "COMMONS"):
        monkeypatch.setenv(f"IMPASTO_{museum}_URL", closed_port)
    monkeypatch.setenv("IMPASTO_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(autouse=True)
def no_worker_processes_in_the_quick_run(pytestconfig, monkeypatch):
    """Each worker would import every library again. The whole suite does start them."""
    if pytestconfig.option.markexpr == "not slow":
        monkeypatch.setattr("impasto.runs.workers.process_pool", lambda _: None)
