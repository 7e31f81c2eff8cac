"""What a rubric that a model writes must be like. Each check returns the faults that it finds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from impasto.judge.ontology import DIMENSIONS, PAINT_HANDLING
from impasto.judge.rubric import Box, Rubric

LIMITS = {
    "fewest": 18,
    "most": 30,
    "most_words": 60,
    "most_for_an_element": 4,
    "handling_percent": 60,
    "largest_crop": 0.35,
}


def faults_of(rubric: Rubric) -> list[str]:
    return [*_size(rubric), *_repetition(rubric), *_handling(rubric), *_crops(rubric)]


def _size(rubric: Rubric) -> Iterator[str]:
    if not LIMITS["fewest"] <= len(rubric.leaves) <= LIMITS["most"]:
        yield f"It has {len(rubric.leaves)} criteria, not {LIMITS['fewest']} to {LIMITS['most']}."
    for leaf in rubric.leaves:
        meanings = [leaf.criterion.text, leaf.criterion.partly or "", leaf.criterion.unmet or ""]
        if len(set(meanings) - {""}) < len(meanings):
            yield f"{leaf.id} does not give each of the three verdicts a meaning of its own."
        if len(" ".join(meanings).split()) > LIMITS["most_words"]:
            yield f"{leaf.id} has more than {LIMITS['most_words']} words."


def _repetition(rubric: Rubric) -> Iterator[str]:
    texts = Counter(leaf.criterion.text.casefold() for leaf in rubric.leaves)
    yield from (f"Two criteria say {text!r}." for text, count in texts.items() if count > 1)
    uses = defaultdict(list)
    for leaf in rubric.leaves:
        for element in rubric.elements_named_by(leaf.criterion):
            uses[element.name].append(leaf.dimension)
    for name, dimensions in uses.items():
        if len(set(dimensions)) == len(DIMENSIONS):
            yield f"The element {name!r} is paid for in all three dimensions."
        if len(dimensions) > LIMITS["most_for_an_element"]:
            yield f"The element {name!r} is in more than {LIMITS['most_for_an_element']} criteria."


def _handling(rubric: Rubric) -> Iterator[str]:
    aesthetic = [leaf for leaf in rubric.leaves if leaf.dimension == "aesthetic"]
    handling = [leaf for leaf in aesthetic if leaf.category in PAINT_HANDLING]
    part, whole = (sum(leaf.criterion.weight for leaf in some) for some in (handling, aesthetic))
    if 100 * part < LIMITS["handling_percent"] * whole:
        yield (
            f"Brushwork, impasto and glazing carry {part / whole:.0%} of the aesthetic weight, "
            f"which is under {LIMITS['handling_percent']}%."
        )


def _crops(rubric: Rubric) -> Iterator[str]:
    if rubric.brief:
        return
    used = {leaf.criterion.crop for leaf in rubric.leaves}
    for crop in rubric.crops or ():
        left, top, right, bottom = crop.region
        if round(max(right - left, bottom - top), 6) > LIMITS["largest_crop"]:
            yield f"The crop {crop.name!r} spans more than {LIMITS['largest_crop']} of the picture."
        if crop.name not in used:
            yield f"No criterion is judged on the crop {crop.name!r}."
    for leaf in rubric.leaves:
        criterion = leaf.criterion
        if leaf.category in ("detail", "impasto") and not criterion.crop:
            yield f"{leaf.id} is too fine to judge without a crop."
        if criterion.crop and (region := rubric.region_of(criterion)):
            for element in rubric.elements_named_by(criterion):
                if element.region and not _shows(region, element.region):
                    yield f"{leaf.id} names {element.name!r}, which its crop does not show."


def _shows(crop: Box, element: Box) -> bool:
    """A crop must hold nearly all of a smaller thing, and be half filled by a larger one."""
    inside = _area((*map(max, crop[:2], element[:2]), *map(min, crop[2:], element[2:])))
    if _area(element) <= _area(crop):
        return inside >= 0.9 * _area(element)
    return inside >= 0.5 * _area(crop)


def _area(box: Sequence[float]) -> float:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])
