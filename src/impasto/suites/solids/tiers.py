"""Every family's parameters, tier by tier."""

from collections.abc import Callable
from itertools import cycle

from impasto.suites.solids.families.buildings import castle, stairs
from impasto.suites.solids.families.creatures import beetle, dragon, robots
from impasto.suites.solids.families.household import chandelier, furniture, teaset
from impasto.suites.solids.families.machines import gears, pipework
from impasto.suites.solids.families.plants import bonsai, bouquet
from impasto.suites.solids.families.swarms import antlers, coral, molecule, shoal
from impasto.suites.solids.families.tangles import bramble, chain, plumbing, tumbleweed, yarn
from impasto.suites.solids.families.toys import beadmaze, cubes, rings
from impasto.suites.solids.families.vehicles import bicycle, biplanes, satellite

Family = Callable[..., None]
Table = dict[Family, dict[str, tuple[float, ...]]]

OBJECTS: Table = {
    furniture: {"chairs": (2, 8), "tipped": (1, 4), "upturned": (0, 2)},
    rings: {"count": (20, 76)},
    dragon: {"heads": (2, 7), "tails": (1, 4), "fingers": (3, 5)},
    chandelier: {"arms": (3, 10), "total": (4, 3)},
    teaset: {"hung": (5, 16), "laid": (2, 7)},
    biplanes: {"planes": (2, 7), "bank": (40, 120)},
    pipework: {"pipes": (5, 18), "skew": (20, 45)},
    beetle: {"tines": (4, 14), "spurs": (2, 7)},
    bonsai: {"branches": (14, 64)},
    castle: {"towers": (4, 11), "lean": (5, 16)},
    cubes: {"count": (26, 100), "tilt": (0, 20)},
    stairs: {"steps": (5, 7), "vines": (2, 9)},
    bicycle: {"balloons": (6, 32), "lean": (7, 20)},
    robots: {"count": (2, 7), "tilt": (25, 140)},
    bouquet: {"stems": (10, 38)},
    satellite: {"booms": (4, 13), "total": (3, 3)},
    gears: {"count": (7, 26)},
    beadmaze: {"wires": (3, 10), "bends": (8, 12)},
}
"""Everyday objects, in tiers 1 and 2."""

INTRICATE: list[Family] = [
    coral,
    yarn,
    antlers,
    molecule,
    shoal,
    plumbing,
    tumbleweed,
    chain,
    bramble,
]
"""In tiers 2 to 5."""
POINTS = {2: 400, 3: 650, 4: 900, 5: 1200}
"""With more, some objects would pass the medium's limits on shapes and triangles."""

COMPLETIONS = {chandelier, beetle, stairs, satellite, antlers, tumbleweed}
YAW = {1: 0, 2: 60, 3: 60, 4: 60, 5: 60}
PITCH: dict[Family, float] = {beetle: 50, satellite: 55, antlers: 30, tumbleweed: 60, plumbing: 45}
"""The most that an object is turned about z, and from tier 2 on about y. The least is a third."""

TIERS: dict[int, list[Family]] = {
    1: list(OBJECTS),
    2: [family for pair in zip(cycle(INTRICATE), OBJECTS, strict=False) for family in pair],
} | dict.fromkeys((3, 4, 5), INTRICATE)


def parameters_of(family: Family, tier: int) -> dict[str, float]:
    if family in OBJECTS:
        return {name: values[tier - 1] for name, values in OBJECTS[family].items()}
    return {"points": POINTS[tier]}
