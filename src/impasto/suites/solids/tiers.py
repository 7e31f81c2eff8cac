"""Every family's parameters, from tier 1 to tier 5."""

from collections.abc import Callable

from impasto.suites.solids.families.buildings import castle, stairs
from impasto.suites.solids.families.creatures import beetle, dragon, robots
from impasto.suites.solids.families.household import chandelier, furniture, teaset
from impasto.suites.solids.families.machines import gears, pipework
from impasto.suites.solids.families.plants import bonsai, bouquet
from impasto.suites.solids.families.toys import beadmaze, cubes, rings
from impasto.suites.solids.families.vehicles import bicycle, biplanes, satellite

Family = Callable[..., None]
Table = dict[Family, dict[str, tuple[float, ...]]]

TIERS = 5
YAW = (0, 25, 40, 50, 60)
"""The most by which a whole object is turned about z. It is turned by at least a third of that."""

# `pitch` tips the whole object in the same way. The other parameters go to the family.
COPIES: Table = {
    furniture: {"chairs": (1, 2, 4, 6, 8), "tipped": (0, 1, 2, 3, 4), "upturned": (0, 0, 1, 2, 2)},
    rings: {"count": (10, 20, 34, 52, 76)},
    dragon: {"heads": (1, 2, 3, 5, 7), "tails": (1, 1, 2, 3, 4), "fingers": (3, 3, 4, 4, 5)},
    teaset: {"hung": (3, 5, 8, 12, 16), "laid": (1, 2, 3, 5, 7)},
    biplanes: {"planes": (1, 2, 3, 5, 7), "bank": (25, 40, 60, 85, 120)},
    pipework: {"pipes": (3, 5, 9, 13, 18), "skew": (0, 20, 35, 45, 45)},
    bonsai: {"branches": (7, 14, 26, 42, 64)},
    castle: {"towers": (3, 4, 6, 8, 11), "lean": (0, 5, 9, 13, 16)},
    cubes: {"count": (14, 26, 44, 68, 100), "tilt": (0, 0, 8, 14, 20)},
    bicycle: {"balloons": (2, 6, 12, 20, 32), "lean": (0, 7, 12, 16, 20)},
    robots: {"count": (1, 2, 3, 5, 7), "tilt": (10, 25, 50, 90, 140)},
    bouquet: {"stems": (5, 10, 17, 26, 38)},
    gears: {"count": (4, 7, 12, 18, 26)},
    beadmaze: {"wires": (2, 3, 5, 7, 10), "bends": (6, 8, 9, 11, 12)},
}
COMPLETIONS: Table = {
    chandelier: {"arms": (2, 3, 5, 7, 10), "total": (5, 4, 3, 3, 3)},
    beetle: {"tines": (2, 4, 7, 10, 14), "spurs": (1, 2, 3, 5, 7), "pitch": (0, 0, 20, 35, 50)},
    stairs: {"steps": (4, 5, 5, 6, 7), "vines": (1, 2, 4, 6, 9)},
    satellite: {"booms": (2, 4, 6, 9, 13), "total": (4, 3, 3, 3, 3), "pitch": (0, 0, 25, 40, 55)},
}
