import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from impasto.imaging.fingerprint import Scan
from tests.rubrics import painting


def compressed(image, quality=25):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def yellowed(image):
    return Image.fromarray((255 * (np.asarray(image) / 255) ** [0.6, 0.75, 1.2]).astype(np.uint8))


def cropped(image):
    width, height = image.size
    return image.crop((0.07 * width, 0.01 * height, 0.98 * width, 0.94 * height))


def bordered(image):
    return ImageOps.expand(image, max(image.size) // 25, "white")


RESCANS = {
    "small": lambda image: compressed(ImageOps.contain(image, (160, 160))),
    "yellowed": yellowed,
    "cropped": cropped,
    "bordered": bordered,
    "askew": lambda image: image.rotate(1, Image.Resampling.BILINEAR),
    "all at once": lambda image: compressed(bordered(cropped(yellowed(image)))),
}


def matches(original, other):
    return Scan(np.asarray(other)).match(Scan(np.asarray(original)).fingerprint()) is not None


def diagram(colour="black", tick=False):
    page = Image.new("RGB", (512, 512), "white")
    pen = ImageDraw.Draw(page)
    pen.ellipse((100, 100, 400, 400), outline=colour, width=3)
    if tick:
        pen.line((20, 20, 60, 20), "black", 2)
    return page


@pytest.mark.parametrize("rescan", RESCANS)
def test_another_scan_matches(rescan):
    image = Image.fromarray(painting())
    assert matches(image, RESCANS[rescan](image))


@pytest.mark.slow
def test_other_pictures_and_reflections_do_not_match():
    picture = painting()
    others = [painting(seed) for seed in range(1, 6)]
    others += [picture[:, ::-1], picture[::-1], picture[60:180, 80:240], np.zeros_like(picture)]
    assert not any(matches(picture, other) for other in others)


def test_a_nearly_symmetric_picture_does_not_match_its_mirror_image():
    picture = (0.42 * painting()[:, ::-1] + 0.58 * painting()).astype(np.uint8)
    assert matches(picture, picture)
    assert not matches(picture, picture[:, ::-1])


def test_a_diagram_matches_at_another_size_but_not_with_a_small_change():
    assert matches(diagram(), compressed(diagram().resize((300, 300)), 80))
    assert not matches(diagram(), diagram(tick=True))
    assert not matches(diagram(), diagram("red"))


@pytest.mark.parametrize("size", [(1, 1), (4096, 1), (1, 4096)])
def test_extreme_shapes_match_themselves(size):
    assert matches(Image.new("RGB", size, "teal"), Image.new("RGB", size, "teal"))


@pytest.mark.slow
def test_rescans_of_real_paintings_match_their_own_work_alone(shared):
    images = [Image.open(path).convert("RGB") for path in (shared / "paintings").glob("*.jpg")]
    fingerprints = [Scan(np.asarray(image)).fingerprint() for image in images]
    assert images
    for image, own in zip(images, fingerprints, strict=True):
        for rescan in RESCANS.values():
            scan = Scan(np.asarray(rescan(ImageOps.contain(image, (500, 500)))))
            assert [known for known in fingerprints if scan.match(known)] == [own]
