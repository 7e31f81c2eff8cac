import os
import shutil
from pathlib import Path

import pytest

from tests.helpers import need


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


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("IMPASTO_CACHE", str(tmp_path_factory.mktemp("cache")))
