import io
import zipfile

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from impasto.imaging.read import read_image
from impasto.suites.museums import bundle
from tests.suites.museums.loopback import picture


def photograph(kind, orientation=1, **options):
    exif, texts = Image.Exif(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Artist], exif[ExifTags.Base.Orientation] = "planted", orientation
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "planted"
    texts.add_text("Source", "/home/planted/scan")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    file, image = io.BytesIO(), Image.open(io.BytesIO(picture()))
    more = {"append_images": [image], "save_all": True} if kind == "MPO" else {}
    words = {"xmp": b"planted", "comment": "planted", "pnginfo": texts}
    image.save(file, kind, exif=exif, icc_profile=profile, **words, **more, **options)
    return file.getvalue() + b"planted video"


@pytest.mark.parametrize("stored_by_the_release", [False, True])
@pytest.mark.parametrize(
    "scan",
    [
        photograph("JPEG"),
        photograph("JPEG", progressive=True, restart_marker_blocks=2),
        photograph("JPEG", orientation=6),
        photograph("MPO"),
        photograph("PNG"),
        photograph("PNG", orientation=3),
    ],
    ids=["jpeg", "progressive", "turned", "two images", "png", "turned png"],
)
def test_an_exported_scan_has_its_pixels_and_nothing_else(
    fetch_command, tmp_path, monkeypatch, scan, stored_by_the_release
):
    (tmp_path / "planted.jpg").write_bytes(scan)
    with monkeypatch.context() as patch:
        if stored_by_the_release:
            patch.setattr(bundle, "without_metadata", bytes)
        fetch_command("met:436532", "--scan", tmp_path / "planted.jpg")
    cached = b"".join(path.read_bytes() for path in bundle.works_folder().glob("*/*"))
    assert (b"planted" in cached) == stored_by_the_release
    assert fetch_command("met:436532", "--offline", "--export", "out.zip").exit_code == 0
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for secret in (b"planted", bytes(tmp_path), bytes(bundle.works_folder())):
        assert secret not in b"".join(files.values())
    [image] = [content for name, content in files.items() if "reference" in name]
    assert not Image.open(io.BytesIO(image)).getexif()
    assert np.array_equal(read_image(image), read_image(scan))
    assert fetch_command("--import", "out.zip").exit_code == 0
