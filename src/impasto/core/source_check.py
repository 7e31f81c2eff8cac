"""The invariants that a source text keeps before it earns any score."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from impasto.core.source_render import SourceRender, Violation
from impasto.imaging import Size
from impasto.imaging.picture import Picture
from impasto.imaging.png import encode_png

if TYPE_CHECKING:
    from impasto.snapshots.search import Snapshot

Value = TypeVar("Value")
Rendered = TypeVar("Rendered", bound=SourceRender, covariant=True)

_cpu_limit: ContextVar[float] = ContextVar("cpu_limit", default=float("inf"))


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """A source that is written in this context gets at most so much CPU time for a render."""
    token = _cpu_limit.set(seconds)
    try:
        yield
    finally:
        _cpu_limit.reset(token)


def cpu_seconds_allowed(most: float) -> float:
    return min(most, _cpu_limit.get())


class lazy(cached_property[Value]):  # noqa: N801
    """Python 3.11 has one lock for all instances, which would let one thread render at a time."""

    def __init__(self, function: Callable[[Any], Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


class SourceCheck(ABC, Generic[Rendered]):
    """A source's picture and violations, each worked out when first asked for.

    A fault of the engine raises `EngineError`, and is never a pass.
    """

    invariants: ClassVar[Mapping[str, str]]
    """Each name with its rule. They include `completes` and `no-replay`."""
    max_cpu_seconds: ClassVar[float]

    def __init__(self, source: str, size: Size, target: Picture | None) -> None:
        self.source = source
        self.size = size
        self.target = target
        self.cpu_seconds = cpu_seconds_allowed(self.max_cpu_seconds)

    @abstractmethod
    def run(self) -> Rendered:
        """Render the source, with its marks if there is a target."""

    @lazy
    def render(self) -> Rendered:
        return self.run()

    def further_violations(self) -> Iterator[Violation]:
        """Those that one render does not show, except for a snapshot."""
        return iter(())

    @lazy
    def violations(self) -> list[Violation]:
        """The first of each invariant. A forbidden act comes before the crash that it caused."""
        found = [*self.render.violations, *self.further_violations()]
        if self._snapshot:
            found.append(Violation("no-replay", str(self._snapshot)))
        first: dict[str, Violation] = {}
        for violation in found:
            first.setdefault(violation.invariant, violation)
        return sorted(first.values(), key=lambda violation: violation.invariant == "completes")

    def states(self) -> list[dict[str, Any]]:
        """Each invariant as `passed`, `failed`, or `unchecked` because the render did not end."""
        broken = {violation.invariant: violation for violation in self.violations}
        otherwise = "unchecked" if "completes" in broken else "passed"
        states = []
        for name, rule in self.invariants.items():
            violation = broken.get(name)
            states.append(
                {
                    "invariant": name,
                    "rule": rule,
                    "state": "failed" if violation else otherwise,
                    "message": violation and violation.message,
                    "line": violation and violation.line,
                }
            )
        return states

    @lazy
    def evidence(self) -> bytes | None:
        """A PNG of the snapshot that was found, beside the target."""
        if not (self._snapshot and self.target):
            return None
        from impasto.snapshots.evidence import evidence_picture

        return encode_png(evidence_picture(self._snapshot, self.target.pixels))

    @property
    def completed(self) -> bool:
        return all(violation.invariant != "completes" for violation in self.render.violations)

    @lazy
    def _snapshot(self) -> "Snapshot | None":
        if self.target is None or self.render.pixels is None or not self.completed:
            return None
        from impasto.snapshots.search import find_snapshot

        surfaces, picture = self.render.surfaces, self.render.pixels
        return find_snapshot(surfaces, picture, self.target.pixels, self.source)
