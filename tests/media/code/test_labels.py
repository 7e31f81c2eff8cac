import numpy as np
import pytest

from impasto.media.code.engine import render

SOURCE = """
ctx.fillStyle = "skyblue"; ctx.fillRect(0, 0, 100, 100);
ctx.save(); ctx.rect(0, 0, 20, 20); ctx.clip();
ctx.fillStyle = "red"; ctx.fillRect(0, 0, 100, 100); ctx.restore();
const layer = new OffscreenCanvas(100, 100), pen = layer.getContext("2d");
pen.fillRect(40, 0, 20, 20);
pen.clearRect(50, 0, 10, 20);
ctx.drawImage(layer, 0, 0);
ctx.drawImage(layer, 40, 0, 10, 10, 80, 0, 20, 20);
ctx.fillStyle = "rgba(0, 0, 0, 0.25)"; ctx.fillRect(0, 50, 100, 50);
ctx.putImageData(ctx.getImageData(0, 0, 100, 100), 0, 0);
"""


def test_labels_say_which_call_shows_and_change_no_pixel():
    labelled = render(SOURCE, (100, 100), labels=True)
    assert np.array_equal(labelled.pixels, render(SOURCE, (100, 100)).pixels)
    clipped, ground, in_layer, cleared, stamp = labelled.labels[10, [10, 30, 45, 55, 90]]
    assert (clipped, ground, in_layer, cleared, stamp) == (1, 0, 2, 0, 5)
    glazed = labelled.labels[50:]
    assert set(np.unique(glazed)) == {0, 6}
    assert (glazed == 6).mean() == pytest.approx(0.25, abs=0.04)
