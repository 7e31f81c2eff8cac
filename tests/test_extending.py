"""The examples of docs/extending.md, run as a reader would run them."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from tests.helpers import impasto

PAGE = (Path(__file__).parents[1] / "docs" / "extending.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL)


def test_the_examples_import_only_public_names():
    modules = set(re.findall(r"^from (impasto\S*) import", PAGE, re.MULTILINE))
    assert modules == {"impasto", "impasto.plugin"}


@pytest.mark.slow
def test_every_example_runs(tmp_path):
    (tmp_path / "pictures").mkdir()
    Image.radial_gradient("L").save(tmp_path / "pictures" / "cat.png")
    mask = Image.new("L", (256, 256))
    ImageDraw.Draw(mask).rectangle((40, 40, 120, 120), fill=255)
    mask.save(tmp_path / "cat-mask.png")

    for language, text in BLOCKS:
        if language != "sh":
            (tmp_path / text.partition("\n")[0].removeprefix("# ")).write_text(text)
            continue
        for program, *args in (shlex.split(line, comments=True) for line in text.splitlines()):
            if program == "python":
                subprocess.run([sys.executable, *args], cwd=tmp_path, check=True)
            else:
                done = impasto(*args, cwd=tmp_path)
                assert done.returncode == 0, done.stderr

    rows = json.loads(impasto("results", "runs", "--json", cwd=tmp_path).stdout)
    assert [row["status"] for row in rows] == ["finished"] * len(rows)
    snow = [row["scores"]["stroke_f"] for row in rows if row["task"].startswith("snowflake")]
    assert snow == pytest.approx([1, 1])
    crosses = [row["scores"]["coverage"] for row in rows if "crosser" in row["agent"]]
    assert len(crosses) == 3
    assert all(0 < share < 0.05 for share in crosses)
    assert sum("mosaic" in row["medium"] for row in rows) == 1
    assert sum("mask" in row["task"] for row in rows) == 1
