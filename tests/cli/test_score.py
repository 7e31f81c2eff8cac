import json

import pytest
from PIL import Image
from skimage import data

from impasto.imaging.classic import flat_colour
from tests.helpers import impasto, invoke


@pytest.fixture
def cat(tmp_path):
    Image.fromarray(data.chelsea()).save(tmp_path / "cat.png")
    return tmp_path / "cat.png"


def test_each_image_gets_a_row(cat, tmp_path):
    Image.open(cat).resize((900, 600)).save(larger := tmp_path / "größer.jpg")
    Image.fromarray(flat_colour(data.chelsea())).save(flat := tmp_path / "flat.webp", lossless=True)
    rows = json.loads(invoke("score", cat, cat, larger, flat, "--json").stdout)
    assert [row["image"] for row in rows] == [str(cat), str(larger), str(flat)]
    assert [rows[0][name] for name in ("likeness", "ssim", "rmse")] == [1, 1, 0]
    assert rows[1]["likeness"] > 0.95
    assert rows[2]["likeness"] == 0
    assert rows[2]["ssim"] == pytest.approx(rows[0]["flat_ssim"], abs=0.001)


def test_the_table_shows_a_flat_colour_beside_ssim_and_rmse(cat):
    header, row = invoke("score", cat, cat).stdout.splitlines()
    assert header.split() == ["Likeness", "SSIM", "(flat)", "RMSE", "(flat)", "Image"]
    assert row.split()[:2] == ["1.000", "1.000"]
    assert row.endswith("structure 1.00, colour 1.00, detail 1.00")


@pytest.mark.slow
def test_a_file_that_is_no_picture_is_named(cat, tmp_path):
    (notes := tmp_path / "notes.png").write_text("hello")
    done = impasto("score", cat, cat, notes, "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"impasto: {notes} is not a PNG")
