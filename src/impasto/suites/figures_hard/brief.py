"""The words of a hard figure's task, with its numbers scaled to the canvas."""

from impasto.suites.figures.frame import Frame
from impasto.suites.figures.shapes import SIDE
from impasto.suites.figures_hard.drawing import LineDrawing
from impasto.suites.figures_hard.geometry import GRID
from impasto.templates import fill


def write_brief(template: str, drawing: LineDrawing, frame: Frame) -> str:
    def point(place: complex) -> str:
        return "({:g}, {:g})".format(*frame.point((place.real, place.imag)))

    def length(units: float) -> str:
        return f"{units * min(frame.size) / SIDE:g} px"

    values = drawing.facts | {
        "point": point,
        "length": length,
        "grid": length(GRID),
        "completion": bool(drawing.given),
        "colours": sorted({piece.colour for piece in drawing.wanted}),
        "widths": [f"{width:g}" for width in sorted(set(map(frame.width, drawing.wanted)))],
        "tolerance": f"{max(frame.length(3), 1):g} px",
    }
    return "\n\n".join(
        fill(__package__, f"briefs/{name}.md", **values).strip() for name in (template, "rules")
    )
