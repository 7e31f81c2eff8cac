import re
from pathlib import Path

import pytest

from impasto.media.svg import MEDIUM
from tests.media.code.engine.reference import psnr
from tests.media.svg.browser import drawn_by

pytestmark = pytest.mark.slow

_, *PARTS = re.split(r"(?m)^== (.+)\n", Path(__file__).with_name("features.xml").read_text())
FEATURES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
ROOT = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


@pytest.mark.parametrize("name", FEATURES)
def test_a_feature_is_drawn_as_in_chromium(page, name):
    document, size = f'{ROOT} viewBox="0 0 300 200">{FEATURES[name]}</svg>', (450, 300)
    render = MEDIUM.check(document, size, None).render
    assert not render.violations
    # There the noise is of the same kind, but lies elsewhere.
    least = 22 if "far larger than the page" in name else 30
    assert psnr(render.pixels, drawn_by(page, document, size)) > least
