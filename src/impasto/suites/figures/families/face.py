"""A friendly face."""

from impasto.suites.figures.palette import BROWN, CORAL, NAVY, OCHRE, ROSE, TEAL
from impasto.suites.figures.shapes import (
    Point,
    arc,
    circle,
    curve,
    leaf,
    line,
    polar,
    polygon,
    spiral,
)
from impasto.suites.figures.sketch import Piece, Sketch


def face(sketch: Sketch) -> None:
    random, detail = sketch.random, sketch.detail
    radius, y = random.randint(270, 305), random.randint(500, 530)
    eye = (512 - radius * random.uniform(0.36, 0.42), y - random.randint(25, 55))
    sketch.add("head", NAVY, circle((512, y), radius))
    smile = random.randint(38, 55)
    sketch.add(
        "mouth", CORAL, arc((512, y + 45), random.randint(125, 150), 180 - smile, 180 + smile)
    )
    if detail < 0.3:
        pairs = [sketch.mirror(sketch.add("eye", TEAL, circle(eye, random.randint(28, 42))))]
    else:
        lids = leaf((eye[0] - 60, eye[1]), (eye[0] + 60, eye[1]), 66)
        pairs = [sketch.mirror(sketch.add("eye", TEAL, lids, circle(eye, 16)))]
    if detail > 0.15:
        nose = (484, y + 62), (496, y + 80), (512, y + 85), (528, y + 80), (540, y + 62)
        sketch.add("nose", NAVY, curve(*nose))
    if detail > 0.35:
        brow = sketch.add("eyebrow", BROWN, arc((eye[0], eye[1] + 15), 105, -30, 28))
        ear = sketch.add("ear", NAVY, arc((512 - radius, y + 10), 50, 176, 364))
        pairs += [sketch.mirror(brow), sketch.mirror(ear)]
    if detail > 0.55:
        cheek = sketch.add("cheek", ROSE, circle((512 - radius * 0.62, y + 72), 34), fine=True)
        knot = y + radius + 55
        wing = polygon((492, knot), (400, knot - 40), (400, knot + 48))
        sketch.add("knot", ROSE, circle((512, knot), 20))
        pairs += [sketch.mirror(cheek), sketch.mirror(sketch.add("bow", ROSE, wing))]
    if detail > 0.7:
        for bearing in (-32, 0, 32):
            ends = (polar((eye[0], eye[1] + 38), reach, bearing) for reach in (72, 94))
            pairs.append(sketch.mirror(sketch.add("lash", TEAL, line(*ends), fine=True)))
        ring = sketch.add("earring", OCHRE, circle((500 - radius, y + 84), 24), fine=True)
        pairs.append(sketch.mirror(ring))
    sketch.gap_in_pairs(pairs + _hair(sketch, (512, y), radius))


def _hair(sketch: Sketch, centre: Point, radius: float) -> list[list[Piece]]:
    count, colour = (
        sketch.number(2, 17) + sketch.random.randint(0, 1),
        sketch.random.choice([BROWN, OCHRE, CORAL]),
    )
    step = 11 if sketch.detail < 0.2 else min(22, 156 / count)
    size = min(52, (radius + 40) * step / 122)
    pairs, places = [], []
    for k in range((count + 1) // 2):
        bearing = step * (k - (count - 1) / 2)
        x, y = polar(centre, radius + size + 3, bearing)
        if sketch.detail < 0.2:
            shape = line(
                polar(centre, radius, bearing), polar(centre, radius + 2 * size + 6, bearing)
            )
        elif count % 2 or size < 30:
            shape = circle((x, y), size)  # A spiral in the middle would break the symmetry.
        else:
            shape = spiral((x, y), size + 3, 7, round(bearing) + 180)
        lock = sketch.add("lock of hair", colour, shape, fine=size < 40, counted=True)
        places.append((x, y))
        if 2 * k + 1 < count:
            pairs.append(sketch.mirror(lock))
            places.append((1024 - x, y))
    sketch.ask("separate hairs or curls on top of the head", places, "the middle")
    return pairs


FAMILIES = (face,)
