"""The commands, on SVG files that were made elsewhere."""

import json

import pytest

from impasto import InputError, load_results, run
from impasto.imaging.read import read_image
from tests.helpers import invoke

HILL = """<svg viewBox="0 0 160 120"><rect width="160" height="120" fill="lightblue"/>
<circle id="sun" cx="120" cy="32" r="20" fill="gold" stroke="black" stroke-width="2"/>
<path id="hill" d="M0 120 55 50 130 120z" fill="darkgreen" stroke="black" stroke-width="2"/>
</svg>"""


@pytest.fixture
def drawings(tmp_path):
    (folder := tmp_path / "drawings").mkdir()
    (folder / "hill.svg").write_text(HILL, encoding="utf-16")
    (folder / "copy.svg").write_text(HILL.replace("</svg>", '<image href="hill.png"/></svg>'))
    return folder


def test_render_writes_a_picture_of_the_asked_size(drawings):
    done = invoke("render", drawings / "hill.svg", "--size", "320x240", "-o", drawings / "a.png")
    assert done.exit_code == 0
    assert read_image(drawings / "a.png")[64, 240].tolist() == [255, 215, 0]
    refused = invoke("render", drawings / "copy.svg", "-o", drawings / "b.png")
    assert (refused.exit_code, (drawings / "b.png").exists()) == (1, False)


@pytest.mark.slow
def test_check_and_score_apply_the_rules(drawings, target):
    files = [drawings / "hill.svg", drawings / "copy.svg", "--size", "160", "--json"]
    checked = json.loads(invoke("check", "--target", target, *files).stdout)
    assert [row["passed"] for row in checked] == [True, False]
    good, bad = json.loads(invoke("score", target, *files).stdout)
    assert (good["likeness"] > 0.8, bad["likeness"]) == (True, 0)


@pytest.mark.slow
def test_a_folder_of_documents_is_scored_and_verified(drawings, target, tmp_path):
    settings = {"target": target, "size": 160, "out": tmp_path / "run"}
    run(agents=[f"program:{drawings}"], medium="svg", **settings)
    (row,) = load_results(tmp_path / "run")
    assert row["scores"]["likeness"] > 0.8
    assert row["scores"]["editability"] > 0.5
    assert json.loads(invoke("verify", tmp_path / "run", "--json").stdout)[0]["ok"]
    with pytest.raises(InputError, match="add --medium svg"):
        run(agents=[f"program:{drawings}/hill.svg"], medium="code", **settings)
