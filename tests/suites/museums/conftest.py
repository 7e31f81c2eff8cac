import pytest
from typer.testing import CliRunner

from impasto.cli import build_app
from impasto.suites.museums.manifest import shipped_manifest
from tests.suites.museums.loopback import RECORDS, TEPAPA_KEY, Museum


@pytest.fixture
def museums(private_cache_and_no_museums, monkeypatch):
    servers = {name: Museum(name) for name in RECORDS}
    for name, server in servers.items():
        monkeypatch.setenv(f"IMPASTO_{name.upper()}_URL", server.url)
        monkeypatch.delenv(f"IMPASTO_{name.upper()}_IMAGE_URL", raising=False)
    monkeypatch.setenv("IMPASTO_MIRROR_GAP", "0")
    monkeypatch.setenv("TEPAPA_API_KEY", TEPAPA_KEY)
    yield servers
    for server in servers.values():
        server.close()


@pytest.fixture
def stocked(museums):
    """The museums, with a small picture for every work of the shipped suites."""
    for work in (*shipped_manifest("masterpieces").works, *shipped_manifest("arena").works):
        museums[work.museum].add(work.object_id)
    return museums


@pytest.fixture
def fetch_command(tmp_path, monkeypatch):
    """Run `impasto fetch` in this process. Bad input is raised."""
    monkeypatch.chdir(tmp_path)
    app = build_app("fetch")
    return lambda *args: CliRunner().invoke(app, ["fetch", *map(str, args)], catch_exceptions=False)
