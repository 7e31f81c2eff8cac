"""SVG, HEIC and AVIF files as targets."""

import base64
import gzip
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image

from impasto import Easel, InputError, Task
from impasto.imaging.read import image_size, read_image

NAVY, WHITE = [0, 0, 128], [255, 255, 255]
HALF = '<rect width="20" height="20" fill="navy"/>'
LOGO = f'<svg viewBox="0 0 40 20"><title>Café</title>{HALF}</svg>'


def saved(image, format, **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def embedded():
    png = base64.encodebytes(saved(Image.new("RGB", (4, 4), "navy"), "PNG")).decode()
    picture = f'<image width="20" height="20" xlink:href="data:image/png;base64,{png}"/>'
    return f'<svg viewBox="0 0 40 20">{picture}</svg>'


FILES = {
    "plain": LOGO.encode(),
    "byte-order mark": f"<?xml version='1.0'?>\r\n{LOGO}".encode("utf-8-sig"),
    "UTF-16": LOGO.encode("utf-16"),
    "Latin-1": f"<?xml version='1.0' encoding='iso-8859-1'?>{LOGO}".encode("latin-1"),
    "gzip": gzip.compress(LOGO.encode()),
    "DOCTYPE": f'<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">{LOGO}'.encode(),
    "size only": f'<svg width="40" height="20">{HALF}</svg>'.encode(),
    "no size": f'<svg>{HALF}<rect x="20" width="20" height="20" fill="#fff"/></svg>'.encode(),
    "wider than box": f'<svg width="2in" height="1in" viewBox="10 0 20 20">{HALF}</svg>'.encode(),
    "script and web font": LOGO.replace(
        "<title>", "<script>1</script><style>@import 'font.css';</style><title>"
    ).encode(),
    "embedded picture": embedded().encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_an_svg_is_read_as_editors_save_it(name):
    assert image_size(FILES[name]) == (1024, 512)
    for size in (400, 200), (400, 400):
        pixels = read_image(FILES[name], size)
        assert pixels.shape[1::-1] == size
        assert (pixels[2:-2, 2:198] == NAVY).all()
        assert (pixels[:, 202:] == WHITE).all()


@pytest.mark.parametrize("medium", ["ink", "pencil", "code", "svg"])
def test_an_svg_is_a_target_in_every_flat_medium(tmp_path, medium):
    (tmp_path / "logo.svg").write_text(LOGO, encoding="utf-8")
    task = Task.from_image(tmp_path / "logo.svg", medium, size=64)
    assert task.size == (64, 32)
    assert read_image(Easel(task).view("target"))[9, 9].tolist() == NAVY


def test_an_svg_target_reads_no_other_file(target):
    with pytest.raises(InputError, match=r"at line 2: it shows .*, which is not read"):
        read_image(f'<svg viewBox="0 0 9 9">\n<image href="{target}"/></svg>'.encode())
    inner = f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{target}"/></svg>'
    disguised = f"data:image/png;base64,{base64.b64encode(inner.encode()).decode()}"
    outer = f'<svg viewBox="0 0 9 9"><image width="9" height="9" href="{disguised}"/></svg>'
    assert read_image(outer.encode(), (32, 32)).min() == 255


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (LOGO.encode()[:-8], "at line 1: the document is not well-formed"),
        (b"<?xml version='1.0'?><html><svg/></html>", "must be <svg>"),
        (b"<svg><foreignObject><p>A label</p></foreignObject></svg>", "holds HTML"),
        (gzip.compress(b"<svg>" + b" " * 2**26, 1), "the limit is"),
    ],
    ids=["cut short", "a page", "labels in HTML", "expands"],
)
def test_a_bad_svg_gets_one_sentence(data, cause):
    with pytest.raises(InputError, match=cause):
        read_image(data)


def on_its_side():
    exif, image = Image.Exif(), Image.new("RGB", (64, 32), "white")
    exif[ExifTags.Base.Orientation] = 6
    image.paste("navy", (0, 0, 32, 32))
    return image, exif


@pytest.mark.parametrize("format", ["AVIF", "HEIC"])
def test_a_phones_picture_is_read_upright(format):
    image, exif = on_its_side()
    # The library that reads HEIC cannot write it. The file holds the same picture and orientation.
    heic = Path(__file__).with_name("on-its-side.heic").read_bytes()
    data = heic if format == "HEIC" else saved(image, "AVIF", exif=exif)
    pixels = read_image(data)
    assert image_size(data) == pixels.shape[1::-1] == (32, 64)
    assert np.abs(pixels[[8, 56], 16] - np.array([NAVY, WHITE])).max() < 8
    with pytest.raises(InputError, match="damaged"):
        read_image(data[:-20])
