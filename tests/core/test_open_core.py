"""A new medium needs no change outside its own folder."""

import ast
from pathlib import Path

import pytest

import impasto
from impasto.core.medium import find_medium
from impasto.core.plugins import MEDIA
from impasto.imaging.read import read_image
from impasto.plugin import check_medium
from tests.core.toy import Towers, tower
from tests.helpers import invoke
from tests.servers import ModelServer, Say, Usage

SOURCE = Path(impasto.__file__).parent


def compared_constants(tree):
    """The texts that are compared with something, matched, or used to look something up."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare | ast.MatchValue | ast.Subscript):
            yield from (n.value for n in ast.walk(node) if isinstance(n, ast.Constant))
        elif isinstance(node, ast.Dict):
            yield from (key.value for key in node.keys if isinstance(key, ast.Constant))


@pytest.mark.slow
def test_no_other_package_tests_for_a_medium():
    assert {"ink", "x"} <= set(compared_constants(ast.parse("a in ('ink',) or {'x': 1}")))
    sources = [find_medium(name).source for name in MEDIA.names()]
    files = {source.file for source in sources if source}
    found = []
    for path in SOURCE.rglob("*.py"):
        if path.relative_to(SOURCE).parts[0] not in ("media", "suites"):
            tree = ast.parse(path.read_text())
            tested = set(compared_constants(tree)) & set(MEDIA.names())
            named = files & {n.value for n in ast.walk(tree) if isinstance(n, ast.Constant)}
            # `code` is also the name of a field in the providers' errors, and `svg` of a format.
            tested -= {"code", "svg"} if "medium" not in path.read_text() else set()
            found += [f"{path.name}: {name}" for name in tested | named]
    assert found == []


@pytest.mark.slow
def test_a_toy_medium_runs_resumes_exports_and_is_reported(tmp_path):
    from pyarrow.parquet import read_table

    check_medium(Towers.default_medium)
    reply = Say(calls=[("stack", {"bricks": 1})], usage=Usage(input=100_000, output=0))
    with ModelServer([reply]) as server:
        agents = [f"openai-chat:m base_url={server.url} price=10,0", "blank"]
        flags = {"agents": agents, "out": tmp_path / "run"}
        paused, _ = impasto.run("python:tests.core.toy:Towers", max_cost=2, **flags)
        done, blank = impasto.run("python:tests.core.toy:Towers", **flags)
    assert (paused["status"], paused["turns"], len(server.requests)) == ("paused", 2, 4)
    assert (read_image(server.requests[0].images[0]) == tower(8, (64, 64))).all()
    assert [done["scores"][name] for name in ("likeness", "off_by", "peak_step")] == [0.5, 4, 4]
    assert blank["scores"]["likeness"] == 0

    first, second = impasto.load_results(tmp_path / "run", summary=True)
    assert (first["agent"], first["headline"], second["agent"]) == (
        "openai-chat:m",
        "off_by",
        "blank",
    )
    invoke("export", tmp_path / "run", "-o", tmp_path / "data")
    (example,) = read_table(tmp_path / "data/train.parquet").to_pylist()
    assert len(example["images"]) == 5
    assert invoke("report", tmp_path / "run").stderr == ""
    assert "Off by" in (tmp_path / "run/report/index.html").read_text()
