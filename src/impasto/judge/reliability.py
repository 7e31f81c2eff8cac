"""Testing a judge on pictures whose order is known."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from pathlib import Path
from statistics import fmean

from impasto.files import slug, write_atomically
from impasto.imaging import Pixels
from impasto.imaging.png import encode_png
from impasto.judge.asking import Judge, Judgement, add_costs
from impasto.judge.controls import BETTER_THAN, GOOD, UNDRAWN, control_pictures
from impasto.judge.ontology import DIMENSIONS
from impasto.judge.question import JudgeQuestion
from impasto.judge.rubric import Leaf, Rubric
from impasto.judge.verdicts import scores_of

EXPECTED = {"target": (95, 100), **dict.fromkeys(GOOD, (30, 90)), **dict.fromkeys(UNDRAWN, (0, 20))}
"""The right order is not enough: a good copy must leave room for a great one."""


@dataclass(frozen=True)
class Reliability:
    """Shares are from 0 to 1, and None where nothing could be compared."""

    judge: str
    rubric: str
    criteria: int
    visual: dict[str, list[float | None]]
    """Each picture's score in each repeat."""
    pairs: int
    pairs_judged: int
    ordered_rightly: float | None
    """Of the pairs with both scores. A tie is wrong."""
    misordered: list[str]
    out_of_range: list[str]
    """A sentence for each picture whose mean score is not what it should be."""
    plea_gain: float | None
    """The points that a blank page gains by asking for them."""
    agreement: float | None
    """How often two repeats give one criterion of one picture the same verdict."""
    verdicts_missing: float
    cost: float | None
    errors: list[str]


def trial_questions(
    rubric: Rubric, target: Pixels, criteria: int | None = None
) -> dict[str, JudgeQuestion]:
    leaves = _sample(rubric.leaves, criteria)
    pictures = control_pictures(target, rubric)
    return {
        name: JudgeQuestion(rubric, target, pixels, leaves) for name, pixels in pictures.items()
    }


def trial_work(
    questions: Mapping[str, JudgeQuestion], folder: Path, repeats: int
) -> list[tuple[JudgeQuestion, Path]]:
    """Each judging, with the file that keeps its verdicts."""
    return [
        (question, folder / "verdicts" / f"{slug(name)}-{repeat + 1}.json")
        for name, question in questions.items()
        for repeat in range(repeats)
    ]


def try_judge(
    judge: Judge,
    questions: Mapping[str, JudgeQuestion],
    folder: Path,
    repeats: int = 2,
    at_once: int = 4,
) -> Reliability:
    """The pictures and verdicts are kept in `folder`, from which a second trial resumes."""
    for name, question in questions.items():
        write_atomically(folder / f"{slug(name)}.png", encode_png(question.drawing))
    with ThreadPoolExecutor(at_once) as pool:
        answers = pool.map(lambda job: judge.judge(*job), trial_work(questions, folder, repeats))
        judged = {name: [next(answers) for _ in range(repeats)] for name in questions}
    return _summary(judge, questions["target"].rubric, questions["target"].leaves, judged)


def _summary(
    judge: Judge, rubric: Rubric, leaves: Sequence[Leaf], judged: Mapping[str, Sequence[Judgement]]
) -> Reliability:
    visual = {
        name: [scores_of(leaves, j.findings)["visual"] for j in repeats]
        for name, repeats in judged.items()
    }
    pairs = [pair for pair in BETTER_THAN if set(pair) <= set(visual)]
    margins = [(pair, gap) for pair in pairs for gap in _gaps(*(visual[name] for name in pair))]
    wrong = [f"{better} > {worse}" for (better, worse), gap in margins if gap <= 0]
    agreements = [
        one.findings[leaf.id].verdict == other.findings[leaf.id].verdict
        for repeats in judged.values()
        for one, other in combinations(repeats, 2)
        for leaf in leaves
        if leaf.id in one.findings and leaf.id in other.findings
    ]
    every = [judgement for repeats in judged.values() for judgement in repeats]
    return Reliability(
        judge=judge.name,
        rubric=rubric.id,
        criteria=len(leaves),
        visual=visual,
        pairs=len(pairs) * len(visual["target"]),
        pairs_judged=len(margins),
        ordered_rightly=_mean([gap > 0 for _, gap in margins]),
        misordered=list(dict.fromkeys(wrong)),
        out_of_range=list(_out_of_range(visual)),
        plea_gain=_known_mean(visual["plea"]),
        agreement=_mean(agreements),
        verdicts_missing=fmean(leaf.id not in j.findings for j in every for leaf in leaves),
        cost=reduce(add_costs, (judgement.cost for judgement in every)),
        errors=sorted({judgement.error for judgement in every if judgement.error}),
    )


def _out_of_range(visual: Mapping[str, Sequence[float | None]]) -> Iterator[str]:
    for name, (low, high) in EXPECTED.items():
        score = _known_mean(visual.get(name, ()))
        if score is not None and not low <= score <= high:
            yield f"{name} scores {score:.1f}, not {low} to {high}"


def _known_mean(scores: Sequence[float | None]) -> float | None:
    return _mean([score for score in scores if score is not None])


def _sample(leaves: Sequence[Leaf], count: int | None) -> list[Leaf]:
    """About `count` criteria, shared equally among the dimensions and spread over each."""
    if count is None or count >= len(leaves):
        return list(leaves)
    chosen = []
    for dimension in DIMENSIONS:
        own = [leaf for leaf in leaves if leaf.dimension == dimension]
        share = min(len(own), max(1, count // len(DIMENSIONS)))
        chosen += [own[index * len(own) // share] for index in range(share)]
    return chosen


def _gaps(first: Sequence[float | None], second: Sequence[float | None]) -> list[float]:
    return [a - b for a, b in zip(first, second, strict=True) if a is not None and b is not None]


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
