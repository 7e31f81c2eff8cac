"""One script of calls, and the pixels that every adapter must give for it."""

from impasto import Easel, Task

SIZE = 64
CALLS = {
    "ink": [
        ("draw_polyline", {"points": [[0, 47], [22, 20], [52, 47]], "color": "darkgreen"}),
        ("draw_line", {"x1": "left"}),
        ("view_canvas", {}),
        ("draw_line", {"x1": 47, "y1": 13, "x2": 49, "y2": 13, "color": "gold", "width": 15}),
        ("stop", {}),
    ],
    "pencil": [
        ("set_color", {"color": "darkgreen"}),
        ("draw", {"marks": "none"}),
        ("view_canvas", {}),
        ("draw", {"marks": [{"type": "line", "x1": 0, "y1": 47, "x2": 22, "y2": 20}]}),
        ("stop", {}),
    ],
}


def expected(task, medium="ink", size=SIZE):
    """The pixels, for a task or for the path of a target."""
    easel = Easel(task if isinstance(task, Task) else Task.from_image(task, medium, size=size))
    for call in CALLS[medium]:
        easel.call(*call)
    assert easel.pixels().min() < 255
    return easel.pixels()
