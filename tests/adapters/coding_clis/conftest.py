import shutil

import pytest

from tests.adapters.coding_clis.rig import BIN, CLIS, Studio
from tests.helpers import need


@pytest.fixture
def studio(only_loopback, tmp_path, target):
    need(shutil.which("bwrap"), "bubblewrap is not installed")
    installed = all((BIN / name).exists() for name in ("codex", "claude"))
    need(installed, "the CLIs are missing: run `npm ci --prefix tests/adapters/coding_clis`")
    return Studio(tmp_path, target)


@pytest.fixture(params=CLIS, ids=lambda cli: cli.harness)
def cli(request):
    return request.param
