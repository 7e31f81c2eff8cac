"""Random sizes, directions, paths and palettes."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from impasto.suites.solids.geometry import Pose, Vector, aimed, unit, vector

T = TypeVar("T")

PALETTES = (
    ("#d1495b", "#edae49", "#2a8a9d", "#3d5a80", "#f0e2c8"),
    ("#e76f51", "#e9c46a", "#2a9d8f", "#35586a", "#f4dfc4"),
    ("#c8553d", "#f2b56b", "#6b9a8b", "#4a5d7e", "#efe3cf"),
    ("#b5527d", "#f0b67f", "#5fa8a0", "#55508d", "#f1e0d6"),
    ("#3f7cac", "#f2c14e", "#e07a5f", "#3d405b", "#e9e4d4"),
    ("#4f9d69", "#f3c15f", "#d96c4a", "#2f5d62", "#eee6cd"),
    ("#2b8c96", "#f4a259", "#c75168", "#46527a", "#ebe3d5"),
)
"""Each has a main colour, a bright one, a contrast, a dark one and a pale one."""
WOODS = ("#b9814f", "#a5683f", "#c99a63", "#8f5b3c")
GREENS = ("#5b9a5f", "#6fa85a", "#4a8c6a", "#85ad55")
BRASS, STEEL, IRON = "#d6a74b", "#aab4bd", "#4b5059"


class Chance(Random):
    def palette(self) -> tuple[str, ...]:
        return self.choice(PALETTES)

    def about(self, size: float, share: float = 0.12) -> float:
        return size * (1 + self.signed(share))

    def signed(self, most: float) -> float:
        return self.uniform(-most, most)

    def angle(self) -> float:
        return self.uniform(0, 360)

    def offset(self, most: float) -> Vector:
        return vector(self.signed(most), self.signed(most), self.signed(most))

    def veered(self, direction: Vector, least: float, most: float) -> Vector:
        """A direction that differs from the given one by an angle in that range."""
        return self.tilted(aimed(vector(), direction), least, most).z

    def tilted(self, pose: Pose, least: float, most: float) -> Pose:
        spin = self.angle()
        return pose.turned(z=spin).turned(x=self.uniform(least, most)).turned(z=-spin)

    def wander(
        self,
        start: Vector,
        direction: Vector,
        length: float,
        steps: int,
        bend: float,
        pull: Vector | None = None,
    ) -> list[Vector]:
        """A path that bends by up to `bend` at each step, in a plane that keeps turning."""
        pose, path = aimed(start, direction).turned(z=self.angle()), [start]
        for _ in range(steps):
            path.append(pose(z=length / steps))
            pose = pose.turned(z=self.signed(85)).turned(x=self.uniform(0.45, 1) * bend)
            heading = pose.z if pull is None else unit(pose.z + pull)
            pose = aimed(path[-1], heading, pose.direction(y=1))
        return path

    def fitting(self, make: Callable[[], T], room: Callable[[T], float], tries: int = 30) -> T:
        """The first thing made whose room is not negative, or else the one with most room."""
        made = []
        for _ in range(tries):
            thing = make()
            made.append((room(thing), thing))
            if made[-1][0] >= 0:
                break
        return max(made, key=lambda pair: pair[0])[1]
