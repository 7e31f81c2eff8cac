"""A spindle-backed chair, seen from the front."""

from impasto.suites.figures.palette import BROWN, CORAL, NAVY, OCHRE, ROSE, TEAL
from impasto.suites.figures.shapes import Point, circle, ellipse, leaf, line, polygon, towards
from impasto.suites.figures.sketch import Sketch


def chair(sketch: Sketch) -> None:
    random, detail = sketch.random, sketch.detail
    wood, cloth = random.choice([(BROWN, TEAL), (BROWN, CORAL), (NAVY, ROSE), (TEAL, CORAL)])
    top, seat, floor = random.randint(110, 170), random.randint(530, 580), random.randint(890, 930)
    back, flare = random.randint(150, 185), random.randint(10, 45)
    front, edge, rail = back + random.randint(45, 70), seat + 85, top + 70

    def at(across: float, y: float) -> Point:
        return 512 + across, y

    wide = back + flare
    corners = at(-back, seat), at(back, seat), at(front, edge), at(-front, edge)
    sketch.add("seat", cloth, polygon(*corners))
    if detail < 0.25:
        frame = line(at(-back, seat), at(-wide, top), at(wide, top), at(back, seat))
        sketch.add("back", wood, frame)
        rail = top
    else:
        crest = at(-wide - 20, rail), at(-wide - 28, top), at(wide + 28, top), at(wide + 20, rail)
        sketch.add("top rail", wood, polygon(*crest))
        apron = at(-front, edge), at(-front, edge + 30), at(front, edge + 30), at(front, edge)
        sketch.add("apron", cloth, line(*apron))
        edge += 30

    hip, foot = at(30 - front, edge), at(-front - 10, floor)
    leg = [hip, foot] if detail < 0.25 else [hip, foot, at(14 - front, floor), at(70 - front, edge)]
    pairs = [sketch.mirror(sketch.add("front leg", wood, line(*leg)))]
    if detail >= 0.25:
        post = sketch.add("post", wood, line(at(-back, seat), at(-wide, rail)))
        hind = sketch.add("back leg", wood, line(at(60 - back, edge), at(40 - back, floor - 70)))
        pairs += [sketch.mirror(post), sketch.mirror(hind)]
    if detail > 0.4:
        left = towards(leg[3], leg[2], 0.42)
        sketch.add("stretcher", wood, line(left, (1024 - left[0], left[1])))
        finial = sketch.add("finial", OCHRE, circle(at(-wide, top - 21), 20))
        pairs.append(sketch.mirror(finial))

    count, middles = sketch.number(2, 9) + random.randint(0, 1), []
    for k in range((count + 1) // 2):
        share = 2 * (k + 1) / (count + 1) - 1
        ends = at(share * back, seat), at(share * wide, rail)
        x, y = towards(*ends, 0.5)
        shapes = [line(*ends)]
        if detail > 0.65:
            low, high = towards(*ends, 0.3), towards(*ends, 0.7)
            shapes = [leaf(low, high, 18), line(ends[0], low), line(high, ends[1])]
        spindle = sketch.add("spindle", OCHRE, *shapes, fine=True, counted=True)
        middles.append((x, y))
        if 2 * k + 1 < count:
            pairs.append(sketch.mirror(spindle))
            middles.append((1024 - x, y))
    if detail > 0.55:
        studs = sketch.number(2, 5)
        for k in range(studs):
            stud = circle(at(-(k + 0.5) * wide / studs, top + 35), 11)
            pairs.append(sketch.mirror(sketch.add("stud", cloth, stud, fine=True)))
        sketch.add("cushion", cloth, ellipse(at(0, seat + 43), 1.6 * back, 44), fine=True)
    sketch.gap_in_pairs(pairs)
    sketch.ask("yellow spindles in the chair's back", middles, "the middle")


FAMILIES = (chair,)
