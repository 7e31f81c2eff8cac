import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

INNER = """
from impasto.kernels import compiled

@compiled
def inner(x):
    return x + {}
"""
OUTER = """
from impasto.kernels import compiled
from sums.inner import inner

@compiled
def outer(x):
    return 2 * inner(x)
"""
CALL = "from sums.outer import outer; print(outer(1), sum(outer.stats.cache_misses.values()))"
IN_THREADS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from sums.outer import outer

sys.setswitchinterval(1e-6)
print(*ThreadPoolExecutor(8).map(outer, range(8)))
"""


@pytest.fixture
def sums(tmp_path):
    (tmp_path / "sums").mkdir()
    (tmp_path / "sums/inner.py").write_text(INNER.format(1))
    (tmp_path / "sums/outer.py").write_text(OUTER)
    return tmp_path / "sums"


def calls(sums, count=1, program=CALL, **env):
    """What each of several processes at once prints: the result, its compilations, and notices."""
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | env
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-B", "-c", program]
    running = [subprocess.Popen(command, cwd=sums.parent, env=env, **pipes) for _ in range(count)]
    return sorted(process.communicate(timeout=200) for process in running)


def test_one_of_several_processes_compiles_and_says_so(sums):
    printed, said = zip(*calls(sums, 3), strict=True)
    assert printed == ("4 0\n", "4 0\n", "4 1\n")
    assert said[-1].count("Compiling sums") == 1
    assert calls(sums) == [("4 0\n", "")]

    (sums / "inner.py").write_text(INNER.format(20))
    assert calls(sums)[0][0] == "42 1\n", "The caller's machine code holds the old kernel."


def test_several_threads_can_make_the_first_call(sums):
    [(printed, said)] = calls(sums, program=IN_THREADS)
    assert printed == "2 4 6 8 10 12 14 16\n", said


def test_a_package_that_cannot_be_written_uses_the_users_cache_or_none(sums, tmp_path):
    (sums / "__pycache__").touch()  # A file in a folder's place stops even the superuser.
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert [calls(sums, **home)[0][0] for _ in range(2)] == ["4 1\n", "4 0\n"]

    [(printed, said)] = calls(sums, **dict.fromkeys(home, str(sums / "__pycache__")))
    assert printed == "4 1\n"
    assert "set NUMBA_CACHE_DIR" in said
