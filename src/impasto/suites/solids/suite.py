"""The frozen list of solids, and endless fresh ones by seed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from impasto.core.suite import Selection, Suite
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.imaging import Size
from impasto.media.solid.tasks import task_from_parts
from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import Chance
from impasto.suites.solids.geometry import WORLD
from impasto.suites.solids.shapes import Fit, Symmetry, rounded
from impasto.suites.solids.tiers import COMPLETIONS, PITCH, TIERS, YAW, Family, parameters_of
from impasto.templates import fill

VERSION = 1
"""Raise it whenever a family or its parameters change."""
MEDIUM = "solid"
FROZEN = len(TIERS) * max(map(len, TIERS.values()))
"""Each run of this many tasks has every family in each of its tiers."""
SMOKE = 4


@dataclass(frozen=True)
class SolidEntry:
    """A place in the sequence. Its id and labels are known without building it."""

    stream: str
    index: int

    @property
    def family(self) -> Family:
        # Each tier starts at another family, so that neighbours in the list differ.
        families = TIERS[self.tier]
        return families[(self.index // len(TIERS) + 2 * (self.tier - 1)) % len(families)]

    @property
    def tier(self) -> int:
        return 1 + self.index % len(TIERS)

    @property
    def id(self) -> str:
        return f"{self.family.__name__}-{self.stream}-{self.index:03}"

    @property
    def title(self) -> str:
        return f"{self.family.__name__.capitalize()} (tier {self.tier})"

    @property
    def labels(self) -> dict[str, Any]:
        kind = "inpainting-hidden" if self.family in COMPLETIONS else "replication"
        return {"family": self.family.__name__, "tier": self.tier, "kind": kind}

    def assemble(self) -> Assembly:
        assembly, chance = Assembly(), Chance(self.id)
        pitch, yaw = (
            most * chance.uniform(1 / 3, 1) * chance.choice((-1, 1))
            for most in (PITCH.get(self.family, 0) * (self.tier > 1), YAW[self.tier])
        )
        self.family(assembly, chance, **parameters_of(self.family, self.tier))
        assembly.move(WORLD.turned(y=pitch, z=yaw))
        return assembly

    def task(self, medium: str, size: int | Size | None) -> Task:
        if medium != MEDIUM:
            raise InputError(f"The suite solids needs the medium {MEDIUM}, not {medium}.")
        assembly = self.assemble()
        fit = assembly.fit()
        brief = _brief(assembly.rule, fit)
        return task_from_parts(
            assembly.parts(fit),
            id=self.id,
            title=self.title,
            suite=f"solids-v{VERSION}",
            size=size,
            brief=brief,
            built_in_wording=(brief,),
            target_shown=assembly.rule is None,
            max_actions=3 * assembly.simple_calls() + 100,
            labels=self.labels,
            provenance={"parameters": parameters_of(self.family, self.tier)},
        )


class SolidSuite(Suite):
    description = "Objects in three dimensions to copy or to complete, in five tiers."
    default_medium = MEDIUM
    subsets = ("smoke",)

    def tasks(self, selection: Selection) -> Iterator[Task]:
        return (entry.task(selection.medium, selection.size) for entry in _entries(selection))

    def listing(self, selection: Selection) -> Iterator[dict[str, Any]]:
        for entry in _entries(selection):
            yield {"id": entry.id, "title": entry.title, **entry.labels}

    def training_task(
        self, seed: int, index: int = 0, medium: str = MEDIUM, size: int | Size | None = None
    ) -> Task:
        return SolidEntry(f"solids-v{VERSION}-train{seed}", index).task(medium, size)


def _entries(selection: Selection) -> Iterator[SolidEntry]:
    seeded = selection.seed is not None
    stream = f"solids-v{VERSION}" + (f"-seed{selection.seed}" if seeded else "")
    cycle = [SolidEntry(stream, index) for index in range(FROZEN)]
    if not any(selection.matches(entry.labels) for entry in cycle):
        return
    indices: Iterable[int] = count() if seeded and selection.limit is not None else range(FROZEN)
    if selection.subset == "smoke":
        indices = [entry.index for entry in cycle if entry.tier == 1][:SMOKE]
    elif selection.only is not None:
        number = selection.only.rpartition("-")[2]
        reachable = number.isdecimal() and (seeded or int(number) < FROZEN)
        indices = range(int(number), int(number) + 1) if reachable else range(0)
    for index in indices:
        entry = SolidEntry(stream, index)
        if selection.matches(entry.labels) and selection.only in (None, entry.id):
            yield entry


def _brief(rule: Symmetry | None, fit: Fit) -> str:
    if rule is None:
        return fill(__package__, "briefs/copy.md")
    return fill(
        __package__,
        "briefs/completion.md",
        rule=rule,
        point=fit.point(rule.pose.origin),
        direction=rounded(rule.pose.axes[:, 0 if rule.is_mirror else 2], 4),
        angle=f"{rule.angle:g}",
        rise=fit.length(rule.rise),
    )
