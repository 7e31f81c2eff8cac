"""The detectors of failure modes. Each gives a `Fault`, or None if the work is free of it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from impasto.core.episode import Episode
from impasto.media.ink.strokes import Path
from impasto.scoring.lines import tolerance_of
from impasto.scoring.lines.marks import Mark, journal_marks, true_marks
from impasto.scoring.lines.match import match_episode

ALIKE = 0.3
"""How far the `size` of two marks of the same shape may differ."""
FEWEST_REDRAWS, REDRAWN_SHARE = 4, 0.15
FEWEST_FOR_DRIFT, STEADY_TREND = 5, 0.6
NEAR_MISSES = 0.2
UNFINISHED = 2 / 3


@dataclass(frozen=True)
class Fault:
    evidence: str
    steps: list[int]


class Inspection:
    """One episode of a task with true strokes."""

    def __init__(self, episode: Episode) -> None:
        self._episode, self._parts = episode, episode.task.key.parts
        self._tolerance = tolerance_of(episode.task)
        self._match = match_episode(episode)
        marks = journal_marks(episode)
        self.has_marks = marks is not None
        self._marks = marks or []
        self._kept = [mark for mark in self._marks if mark.kept]
        self._by_part = list(zip(self._parts, true_marks(episode.task), strict=True))
        self._given = [mark for part, marks in self._by_part if part.given for mark in marks]
        self._true = [mark for _, marks in self._by_part for mark in marks]
        self._truth = cKDTree(np.concatenate([mark.points for mark in self._true]))

    def spiralling(self) -> Fault | None:
        redraws = self._redraws(self._marks)
        balance = defaultdict[int, float](float)
        for mark in self._marks:
            balance[mark.step] += mark.length if mark in redraws else -mark.length
        steps = [step for step, wasted in balance.items() if wasted > 0]
        if len(steps) < max(FEWEST_REDRAWS, REDRAWN_SHARE * len(balance)):
            return None
        share = f"{len(steps)} of its {len(balance)} drawing steps"
        return Fault(f"In {share} it redrew an earlier stroke and came no closer.", steps)

    def drift(self) -> Fault | None:
        if len(self._offsets) < FEWEST_FOR_DRIFT:
            return None
        offsets = np.array(list(self._offsets.values()))
        order = np.linspace(0, 1, len(offsets))
        slope, first = np.polyfit(order, offsets, 1)
        scatter = (offsets - first - np.outer(order, slope)).var(axis=0).sum()
        far = min(np.hypot(*slope), np.hypot(*(first + slope))) > self._tolerance
        if not far or scatter > (1 - STEADY_TREND) * offsets.var(axis=0).sum():
            return None
        x, y = slope
        across, down = "right" if x > 0 else "left", "down" if y > 0 else "up"
        way = f"{abs(x):.0f} px {across} and {abs(y):.0f} px {down}"
        astray = {m.step for m, by in self._offsets.items() if np.hypot(*by) > self._tolerance}
        return Fault(f"From first to last, its strokes slid {way}.", sorted(astray))

    def wrong_count(self) -> Fault | None:
        wanted = Counter(part.group for part in self._parts)
        given = Counter(part.group for part in self._parts if part.given)
        missed = {part["group"] for part in self._match.parts if part["status"] == "missed"}
        errors, steps = [], set()
        redraws = self._redraws(self._kept)
        members = self._members()
        for group in filter(None, wanted):
            shares = members.get(group, {})
            # A redraw may be a member that was misplaced, so it is given the benefit of the doubt.
            most = given[group] + round(sum(shares.values()))
            fewest = given[group] + round(sum(n for m, n in shares.items() if m not in redraws))
            # The picture must agree, in case the strokes were only divided in another way.
            too_many = fewest > wanted[group] and bool(self._match.added)
            # Work that was broken off is not a miscount, unless only this group is short.
            others = {part.group for part in self._parts if not part.given} - {group}
            finished = self._match.length >= UNFINISHED or bool(others and not others & missed)
            too_few = most < wanted[group] and group in missed and finished
            if too_many or too_few:
                count = fewest if too_many else most
                errors.append(f"{count} of {group!r} where there should be {wanted[group]}")
                steps |= {mark.step for mark in shares}
        return Fault(f"The picture has {', and '.join(errors)}.", sorted(steps)) if errors else None

    def imprecision(self) -> Fault | None:
        if self._match.near_misses < NEAR_MISSES or self.drift():
            return None
        errors = {mark: self._truth.query(mark.points)[0].mean() for mark in self._kept}
        worst = sorted(errors, key=errors.__getitem__)[-5:]
        return Fault(
            f"Of the line that it drew near a true stroke, {self._match.near_misses:.0%} "
            f"is over {self._tolerance:.0f} px away or at the wrong angle.",
            sorted({mark.step for mark in worst}),
        )

    def stopped_early(self) -> Fault | None:
        result = self._episode.result
        left = self._episode.task.budget - result.actions
        if result.status != "finished" or not left or self._match.length >= UNFINISHED:
            return None
        return Fault(
            f"It stopped with {left} of its actions left, "
            f"having drawn {self._match.length:.0%} of the line that was needed.",
            [result.steps],
        )

    def _redraws(self, marks: list[Mark]) -> set[Mark]:
        """The marks that repeat an earlier one, and bring the ink no nearer to the true strokes."""
        reach = 2 * self._tolerance
        given = cKDTree(np.concatenate([np.empty((0, 2)), *(m.points for m in self._given)]))
        gaps = np.minimum(given.query(self._truth.data, distance_upper_bound=reach)[0], reach)
        everything = [*self._given, *marks]
        centres = np.array([mark.centre for mark in everything])
        sizes = np.array([mark.size for mark in everything])
        redraws = set()
        for index, mark in enumerate(marks, len(self._given)):
            tree = cKDTree(mark.points)
            extent = np.hypot(*(mark.points - mark.centre).T).max()
            around = self._truth.query_ball_point(mark.centre, extent + reach)
            distances = tree.query(self._truth.data[around], distance_upper_bound=reach)[0]
            nearer = np.minimum(gaps[around], distances)
            progress = (gaps[around] - nearer).sum() / len(mark.points)
            gaps[around] = nearer
            if progress > self._tolerance / 4:
                continue
            close = np.hypot(*(centres[:index] - mark.centre).T) < reach
            alike = np.hypot(*(sizes[:index] - mark.size).T) < ALIKE
            earlier = (everything[k] for k in np.flatnonzero(close & alike)[-8:])
            if any(tree.query(other.points)[0].mean() < self._tolerance for other in earlier):
                redraws.add(mark)
        return redraws

    @cached_property
    def _offsets(self) -> dict[Mark, Path]:
        """How far each mark is from where it fits, following the error from one to the next."""
        centres = np.array([mark.centre for mark in self._true])
        sizes = np.array([mark.size for mark in self._true])
        offsets, last = {}, np.zeros(2)
        for mark in self._kept:
            misfit, offset = self._fit(mark, last)
            away = np.hypot(*(mark.centre - last - centres).T)
            away[np.hypot(*(sizes - mark.size).T) > ALIKE / 2] = np.inf
            if away.min() < 4 * self._tolerance:
                other = self._fit(mark, mark.centre - centres[away.argmin()])
                misfit, offset = other if other[0] < misfit else (misfit, offset)
            if misfit < self._tolerance / 2 and np.hypot(*(offset - last)) < 4 * self._tolerance:
                offsets[mark] = last = offset
        return offsets

    def _fit(self, mark: Mark, offset: Path) -> tuple[float, Path]:
        """Iterative closest points, for a shift alone."""
        points = mark.points[:: 1 + len(mark.points) // 48]
        for _ in range(6):
            distances, nearest = self._truth.query(points - offset)
            offset = (points - self._truth.data[nearest]).mean(axis=0)
        return float(distances.mean()), offset

    def _members(self) -> dict[str, dict[Mark, float]]:
        """For each group, the marks shaped like a member's longest, and how many each counts as."""
        models: list[tuple[Mark, str | None, float]] = []
        for part, marks in self._by_part:
            outlines = self._outlines(marks)
            longest = max(mark.length for mark in outlines)
            leads = [mark for mark in outlines if mark.length > 0.9 * longest]
            models += [(m, part.group if m in leads else None, 1 / len(leads)) for m in outlines]
        centres = np.array([model.centre for model, _, _ in models])
        sizes = np.array([model.size for model, _, _ in models])
        members = defaultdict[str, dict[Mark, float]](dict)
        for mark in self._outlines(self._kept):
            unlike = np.hypot(*(sizes - mark.size).T)
            away = np.hypot(*(centres - mark.centre).T) / (40 * self._tolerance)
            best = np.where(unlike < ALIKE, unlike + away, np.inf).argmin()
            _, group, share = models[best]
            if group and unlike[best] < ALIKE:
                members[group][mark] = share
        return members

    def _outlines(self, marks: list[Mark]) -> list[Mark]:
        """Join successive marks that together close a shape, such as the four sides of a square."""
        outlines: list[Mark] = []
        path, run = np.empty((0, 2)), 0
        for mark in marks:
            onward = (p for p in (mark.points, mark.points[::-1]) if run and self._meet(path, p))
            is_whole = np.hypot(*(mark.points[0] - mark.points[-1])) < mark.length / 4
            if (points := next(onward, None)) is None or is_whole:
                path, run = mark.points, 1
            else:
                path, run = np.concatenate([path, points]), run + 1
            outlines.append(mark)
            if self._meet(path, path):
                if run > 1:
                    outlines[-run:] = [Mark.along(path, self._episode.task, mark.step)]
                run = 0
        return outlines

    def _meet(self, before: Path, after: Path) -> bool:
        return bool(np.hypot(*(before[-1] - after[0])) < self._tolerance / 2)
