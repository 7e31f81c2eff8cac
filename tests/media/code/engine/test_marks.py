"""What a render records for `no-replay`."""

import pytest

from impasto.media.code.engine import render
from impasto.snapshots.marks import Kind


def surfaces(source):
    painted = render(source, (60, 40), marks=True)
    assert not painted.violations
    return painted.surfaces


def test_each_subpath_is_a_mark_cut_to_the_clip():
    [page] = surfaces("""ctx.scale(2, 2); ctx.clip(new Path2D('M0 0h12v20H0z'));
        ctx.fillStyle = 'red'; ctx.globalAlpha = 0.5;
        ctx.fill(new Path2D('M1 1h4v4H1zM10 2h9v3h-9z'))""")
    assert page.marks.boxes.tolist() == [[2, 2, 10, 10], [20, 4, 24, 10]]
    assert page.marks.colours.tolist() == [[255, 0, 0, 0.5]] * 2


def test_each_stop_of_a_long_gradient_is_a_mark():
    [page] = surfaces("""const row = ctx.createLinearGradient(0, 0, 60, 0);
        for (let i = 0; i < 6; i++) row.addColorStop((i + 0.5) / 6, `rgb(${i * 50},0,0)`);
        ctx.fillStyle = row; ctx.fillRect(0, 0, 60, 9)""")
    assert set(page.marks.kinds) == {Kind.STOP}
    assert page.marks.colours[:, 0].tolist() == [0, 50, 100, 150, 200, 250]
    assert page.marks.boxes[2] == pytest.approx([20, 0, 30, 9])


def test_a_small_canvas_is_placed_where_it_is_drawn():
    small, _ = surfaces("""const small = new OffscreenCanvas(2, 1), data = new ImageData(2, 1);
        data.data.set([9, 9, 9, 255, 0, 70, 0, 255]);
        small.getContext('2d').putImageData(data, 0, 0);
        ctx.translate(5, 0); ctx.drawImage(small, 0, 10, 40, 30)""")
    assert small.marks.colours[:, 1].tolist() == [9, 70]
    assert (small.placement @ [2, 1, 1]).tolist() == [45, 40, 1]
