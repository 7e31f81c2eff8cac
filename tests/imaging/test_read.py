import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from impasto import InputError
from impasto.imaging.picture import Picture
from impasto.imaging.png import encode_png
from impasto.imaging.read import canvas_size, image_size, parse_size, read_image


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.fixture
def flag():
    image = Image.new("RGB", (64, 32), (200, 30, 30))
    image.paste((30, 30, 200), (32, 0, 64, 32))
    return image


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP"])
def test_every_format_is_read_under_any_name(flag, kind, tmp_path):
    path = tmp_path / "my picture (1).txt"
    path.write_bytes(saved(flag, kind))
    assert np.allclose(read_image(path)[16, [8, 56]], [(200, 30, 30), (30, 30, 200)], atol=5)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF"])
def test_a_photo_on_its_side_is_turned_upright(flag, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = saved(flag, kind, exif=exif)
    pixels = read_image(data)
    assert image_size(data) == (32, 64)
    assert pixels.shape == (64, 32, 3)
    assert pixels[8, 16, 0] > 150 > pixels[56, 16, 0]


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_shows_white(mode):
    image = Image.new("RGBA", (20, 20), (0, 0, 0, 0))
    image.paste((0, 0, 0, 255), (0, 0, 10, 20))
    pixels = read_image(saved(image.convert(mode)))
    assert pixels[5, [2, 15]].tolist() == [[0, 0, 0], [255, 255, 255]]


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bit_grey_is_scaled_not_clipped(kind):
    grey = Image.fromarray(np.array([[0, 32896, 65535]], np.uint16))
    assert read_image(saved(grey, kind))[0, :, 0].tolist() == [0, 128, 255]


def test_cmyk(flag):
    assert np.allclose(
        read_image(saved(flag.convert("CMYK"), "JPEG"))[16, 8], (200, 30, 30), atol=5
    )


def test_a_colour_profile_is_applied_and_a_broken_one_ignored(flag):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    assert np.allclose(read_image(saved(flag, icc_profile=swapped))[0, 0], (30, 30, 200), atol=2)
    assert read_image(saved(flag, icc_profile=b"nonsense"))[0, 0].tolist() == [200, 30, 30]


def test_bad_files_are_refused_with_their_cause(tmp_path):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8))
    huge = bytearray(saved(noise))
    huge[16:24] = struct.pack(">II", 13_000, 13_000)
    huge[29:33] = struct.pack(">I", zlib.crc32(huge[12:29]))
    for content, cause in [
        (b"", "empty"),
        (b"<html>", "not a PNG"),
        (saved(noise)[:2000], "truncated"),
        (saved(noise, "JPEG")[:1500], "truncated"),
        (bytes(huge), "150,000,000 pixels"),
    ]:
        (tmp_path / "bad.png").write_bytes(content)
        with pytest.raises(InputError, match=f"bad.png.*{cause}"):
            read_image(tmp_path / "bad.png")
    with pytest.raises(InputError, match="does not exist"):
        read_image(tmp_path / "absent.png")
    with pytest.raises(InputError, match="is a folder"):
        read_image(tmp_path)


def test_sizes():
    assert canvas_size(None, (1400, 941)) == (1024, 688)
    assert canvas_size(parse_size("256"), (100, 400)) == (64, 256)
    assert canvas_size(parse_size("300 X 200"), (100, 400)) == (300, 200)
    for bad in ["big", "0", "0x100", "-5", "100000", "10x"]:
        with pytest.raises(InputError, match="size"):
            parse_size(bad)


def test_a_file_that_changes_under_its_task_is_noticed(flag, tmp_path):
    flag.rotate(3).save(tmp_path / "a.png")
    picture = Picture.from_file(tmp_path / "a.png", 50)
    flag.save(tmp_path / "a.png")
    with pytest.raises(InputError, match="has changed"):
        _ = picture.pixels


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (33, 7), (200, 300)])
def test_the_fast_png_is_lossless(shape):
    pixels = np.random.default_rng(1).integers(0, 256, (*shape, 3), np.uint8)
    image = Image.open(io.BytesIO(encode_png(pixels)))
    assert np.array_equal(np.asarray(image), pixels)
