"""V8's optimiser must see the limit of the stack that it really runs on."""

import platform
import subprocess
import sys
from pathlib import Path

import pytest

from impasto.media.code.engine import pool, render

pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="It needs glibc")

TRACED = """
import ctypes, os
from canvas_worker import isolate
isolate.V8_FLAGS += ("--trace-turbo-reduction",)
isolate.Isolate().evaluate("let n = 1; for (let i = 0; i < 1e6; i++) n = Math.imul(n, 31)")
ctypes.CDLL(None).fflush(None)
os._exit(0)
"""
LONG_CHAIN = """
let link = () => 1;
for (let i = 0; i < 6e4; i++) delete (link = link.bind()).name;
const chain = link, call = (is) => is && chain();
for (let i = 0; i < 3e6; i++) call(i < 50);
ctx.fillRect(0, 0, 9, 9);
"""


def test_the_optimiser_inlines_built_ins():
    command = [sys.executable, "-B", "-c", TRACED]
    done = subprocess.run(command, cwd=Path(pool.__file__).parent, capture_output=True, check=True)
    assert b"NumberImul" in done.stdout


@pytest.mark.slow
def test_the_optimiser_stops_before_its_stack_overflows():
    assert render(LONG_CHAIN, (20, 20)).violations == ()
