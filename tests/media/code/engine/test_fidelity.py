import hashlib
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

from impasto.media.code.engine import render
from tests.helpers import browser
from tests.media.code.engine.reference import declared_size, paint_in, psnr, sections
from tests.media.code.engine.sequences import sequence

SIZE = (160, 120)
FEATURES, TEXT = sections("features.js"), sections("text.js")
CJK = """ctx.font = 'bold 24px serif';
ctx.fillText('冨嶽三十六景', 4, 40); ctx.fillText('凤凰 파적도 かな', 4, 90)"""
PINNED = {**FEATURES, **TEXT, "CJK": CJK}
KNOWN_DIFFERENCES = {
    41: 36,  # Each of seven `overlay`s on one path doubles the rounding error along its edge.
}
GOLDEN = Path(__file__).parent / "golden.json"
PROGRAMS = ["great-wave", "load-200k-dabs", "load-50k-strokes", "mona-lisa", "starry-night"]


@pytest.fixture(scope="module")
def page(chromium):
    with browser(chromium) as running:
        yield running.new_page()


def both(page, source, size=SIZE):
    ours = render(source, size)
    assert ours.violations == ()
    pixels, lines = paint_in(page, source, size)
    return psnr(ours.pixels, pixels), [message.text for message in ours.console], lines


@pytest.mark.parametrize("name", PINNED)
def test_golden_hashes(name):
    """A change here changes stored episodes' pictures, and needs a new version of the medium."""
    digest = hashlib.sha256(render(PINNED[name], SIZE).pixels).hexdigest()[:16]
    golden = json.loads(GOLDEN.read_text())
    if os.environ.get("IMPASTO_UPDATE_GOLDEN"):
        GOLDEN.write_text(json.dumps({**golden, name: digest}, indent=1) + "\n")
        pytest.skip("The hash was rewritten")
    assert digest == golden[name]
    recorded = render(PINNED[name], SIZE, marks=True)
    assert hashlib.sha256(recorded.pixels).hexdigest()[:16] == digest


@pytest.mark.slow
@pytest.mark.parametrize("name", FEATURES)
def test_features_match_chromium(page, name):
    decibels, ours, theirs = both(page, FEATURES[name])
    assert decibels >= 45
    assert ours == theirs


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_generated_sequences_match_chromium(page, seed):
    assert both(page, sequence(seed))[0] >= KNOWN_DIFFERENCES.get(seed, 40)


@pytest.mark.slow
@pytest.mark.parametrize("name", TEXT)
def test_text_is_laid_out_as_in_chromium(page, name):
    """Chromium hints glyphs and rounds their boxes, so pixels are compared only roughly."""
    decibels, ours, theirs = both(page, TEXT[name])
    ours, theirs = (np.loadtxt(lines, ndmin=2) for lines in (ours, theirs))
    np.testing.assert_allclose(ours[:, 0], theirs[:, 0], atol=0.2)
    np.testing.assert_allclose(ours[:, 1:], theirs[:, 1:], atol=1.5)
    # Chromium on Linux moves some baselines by a pixel.
    assert decibels >= (15 if name == "baselines" else 24)


@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS)
def test_shared_programs_match_chromium_text_aside(page, shared, name):
    source = (shared / "programs" / f"{name}.js").read_text(encoding="utf-8")
    without_text = re.sub(r"ctx\.(fill|stroke)Text", "Array.of", source)
    decibels = both(page, without_text, declared_size(source))[0]
    print(f"{name}: {decibels:.1f} dB")
    assert decibels >= 40
