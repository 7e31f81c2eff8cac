"""Several judges' verdicts in the terminal."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from impasto.cli._tables import print_table
from impasto.judge.agreement import RaterAgreement, agreement
from impasto.judge.ontology import DIMENSIONS
from impasto.judge.verdicts import CREDIT
from impasto.text import counted, printable

_MOST_DISPUTES = 8


def print_judges(rows: Sequence[dict[str, Any]]) -> None:
    """Each judge's mean scores, how far each pair agrees, and the most disputed criteria."""
    ratings: dict[str, dict[Any, str]] = defaultdict(dict)
    for row in rows:
        if row["verdict"]:
            item = row["episode"], row["rubric"], row["criterion"], row["text"]
            ratings[row["judge"]][item] = row["verdict"]
    _print_scores(rows)
    if len(ratings) < 2:
        return
    overall = agreement(ratings)
    lines = [
        _agreement_line(" and ".join(pair), agreement({name: ratings[name] for name in pair}))
        for pair in combinations(sorted(ratings), 2)
    ]
    lines += [_agreement_line("all", overall)] if len(ratings) > 2 else []
    print()
    print_table(["Judges", "Verdicts compared", "RaterAgreement", "Alpha"], lines, 1)
    disputes = Counter(item[1:] for item in overall.disputed)
    if disputes:
        print("\nMost disputed:")
    for (rubric, criterion, text), count in disputes.most_common(_MOST_DISPUTES):
        name = rubric.partition("@")[0]
        print(printable(f"  {name} {criterion}, in {counted(count, 'picture')}: {text}"))


def _print_scores(rows: Sequence[dict[str, Any]]) -> None:
    judged: dict[str, dict[Any, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        judged[row["judge"]][row["episode"], row["rubric"]].append(row)
    lines = []
    for judge, pictures in sorted(judged.items()):
        finished = [own for own in pictures.values() if all(row["verdict"] for row in own)]
        means = [fmean(_score(own, name) for own in finished) for name in DIMENSIONS if finished]
        cells = [f"{score:.1f}" for score in (*means, fmean(means))] if means else ["missing"] * 4
        lines.append([judge, str(len(finished)), *cells])
    print_table(["Judge", "Pictures", *map(str.capitalize, DIMENSIONS), "Visual"], lines, 1)


def _score(rows: Sequence[dict[str, Any]], dimension: str) -> float:
    own = [row for row in rows if row["dimension"] == dimension]
    return 100 * fmean([CREDIT[row["verdict"]] for row in own], [row["weight"] for row in own])


def _agreement_line(judges: str, agreed: RaterAgreement) -> list[str]:
    share = "none" if agreed.share is None else f"{agreed.share:.0%}"
    return [
        judges,
        str(agreed.items),
        share,
        "none" if agreed.alpha is None else f"{agreed.alpha:.2f}",
    ]
