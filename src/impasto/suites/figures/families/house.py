"""A house, from a hut to a town house with a garden."""

from impasto.suites.figures.palette import BLUE, BROWN, CORAL, GREEN, NAVY, OCHRE, SLATE, TEAL
from impasto.suites.figures.shapes import circle, curve, line, polygon, rectangle
from impasto.suites.figures.sketch import Sketch


def house(sketch: Sketch) -> None:
    random, detail = sketch.random, sketch.detail
    bays, floors = min(sketch.number(2, 5) + random.randint(0, 1), 5), sketch.number(1, 3)
    bay, storey = random.randint(500, 570) // bays, min(random.randint(300, 350), 450 // floors)
    left, ground = 512 - bay * bays // 2 + random.randint(-15, 15), random.randint(880, 920)
    right, eaves = left + bay * bays, ground - storey * floors
    ridge, hip = eaves - random.randint(170, 215), random.choice([(right - left) / 2, 110])
    sketch.add("walls", NAVY, line((left, eaves), (left, ground), (right, ground), (right, eaves)))
    top = dict.fromkeys([(left + hip, ridge), (right - hip, ridge)])
    sketch.add("roof", CORAL, polygon((left - 45, eaves), *top, (right + 45, eaves)))

    entrance = random.randrange(bays)
    x, half, lintel = left + bay * (entrance + 0.5), bay * 0.26, ground - storey * 0.72
    door = [line((x - half, ground), (x - half, lintel), (x + half, lintel), (x + half, ground))]
    if detail > 0.25:
        door.append(circle((x + half * 0.35, ground - storey * 0.33), 7))
    sketch.add("door", BROWN, *door)
    places = [
        (left + bay * (column + 0.5), eaves + storey * (floor + 0.46))
        for floor in range(floors)
        for column in range(bays)
        if (floor, column) != (floors - 1, entrance)
    ]
    (x, y), dx, dy = places[0], round(bay * 0.27), round(min(storey * 0.27, bay * 0.36))
    panes = [line((x, y - dy), (x, y + dy)), line((x - dx, y), (x + dx, y))] if detail > 0.3 else []
    frame = rectangle((x, y), 2 * dx, 2 * dy)
    window = sketch.add("window", random.choice([BLUE, TEAL]), frame, *panes, fine=bool(panes))
    windows = sketch.repeat(window, [(u - x, v - y) for u, v in places[1:]])
    if floors > 1 and bays > 2:
        rule = "The windows are alike, and fill a regular grid on the wall, except at the door."
        # Each lost window has one left below it, and one beside it.
        lost = [window for column, window in enumerate(windows[:bays]) if column != entrance]
        sketch.gap(rule, lost[:2])
    sketch.ask("rectangular windows", places)

    if detail > 0.2:
        slope = (eaves - ridge) / (hip + 45)
        near, far = (max(ridge, eaves - slope * (45 + inset)) for inset in (175, 120))
        cap = near - 70
        stack = (right - 175, near), (right - 175, cap), (right - 120, cap), (right - 120, far)
        sketch.add("chimney", BROWN, line(*stack))
        if detail > 0.45:
            wisp = [(-148, 18), (-132, 42), (-98, 44), (-76, 66), (-36, 68)]
            smoke = curve(*((right + u, cap - v) for u, v in wisp))
            sketch.add("smoke", SLATE, smoke, fine=True)
    if detail > 0.4:
        sketch.add("attic light", OCHRE, circle(((left + right) / 2, eaves - 75), 34))
        sketch.add(
            "lawn", GREEN, line((40, ground), (left, ground)), line((right, ground), (984, ground))
        )
    if detail > 0.55:
        _garden(sketch, left, right, ground)


def _garden(sketch: Sketch, left: float, right: float, ground: float) -> None:
    x, crown = left / 2 + 5, ground - sketch.random.randint(220, 290)
    trunk = line((x, ground), (x, crown - 20))
    boughs = line((x - 34, crown - 4), (x, crown + 36), (x + 34, crown - 4))
    sketch.add("tree", GREEN, circle((x, crown), 72), trunk, boughs)
    x = right + 24
    outline = [(0, 0), (0, 95), (12, 115), (24, 95), (24, 0)]
    picket = sketch.add(
        "picket", OCHRE, line(*((x + u, ground - v) for u, v in outline)), fine=True
    )
    sketch.repeat(picket, [(44 * k, 0) for k in range(1, sketch.random.randint(3, 4))])


FAMILIES = (house,)
