"""The summary as LaTeX tables. They need only the booktabs package."""

import re
import unicodedata
from collections.abc import Sequence

from impasto.report.scores import Score
from impasto.report.standings import Standings
from impasto.report.statistics import Estimate
from impasto.report.summary import provenance_of
from impasto.report.tables import GAP_NOTE, heading_of
from impasto.text import counted, dollars, printable

_LINE, _LONGEST_NAME = 80, 25
"""In characters: the width of a page's text, and of a name that does not wrap."""
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_SYMBOLS = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "`": r"\`{}",
    '"': "''",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "–": "--",
    "—": "---",
    "’": "'",
    "…": r"\dots{}",
    "−": "$-$",
    "×": r"$\times$",
    "·": r"$\cdot$",
    "↓": r"$\downarrow$",
    "†": r"$^\dagger$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "æ": r"\ae{}",
    "ł": r"\l{}",
}


def as_latex(tables: Sequence[Standings]) -> str:
    return "\n".join(map(_table, tables))


def escaped(text: str) -> str:
    """As ASCII that any engine sets. A letter that LaTeX's own fonts lack becomes its number."""
    composed = unicodedata.normalize("NFC", printable(text))
    parts = re.split(r"(?<=-)(?=-)", composed)
    return "{}".join("".join(map(_character, part)) for part in parts)


def _character(character: str) -> str:
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    match list(unicodedata.normalize("NFD", character)):
        case [letter, accent] if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
            return f"\\{_ACCENTS[accent]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _table(standings: Standings) -> str:
    columns = standings.columns
    head = ["Rank", "Agent", *(heading_of(standings, column) for column in columns), "Cost"]
    ranked: list[list[str]] = []
    references: list[list[str]] = []
    for line in standings.lines:
        cells = [_cell(standings, column, line.scores[column.name]) for column in columns]
        cost = escaped(dollars(line.cost) if line.counted else "–")
        rank = escaped(line.rank or ("" if line.is_reference else "–"))
        (references if line.is_reference else ranked).append(
            [rank, escaped(line.name), *cells, cost]
        )
    if standings.flat["ssim"]:
        cells = [_cell(standings, column, standings.flat.get(column.name)) for column in columns]
        references.append(["", "flat colour", *cells, "--"])
    groups = [group for group in ([[*map(escaped, head)]], ranked, references) if group]
    return "\n".join(
        [
            *(f"% {printable(sentence)}" for sentence in provenance_of(standings)),
            r"\begin{table}[htbp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{escaped(_caption(standings))}}}",
            *(_tabular(groups, part) for part in _parts([row for g in groups for row in g])),
            r"\end{table}",
            "",
        ]
    )


def _parts(rows: list[list[str]]) -> list[list[int]]:
    """Columns that would run off the page go on below, beside the ranks and names again."""
    widths = [2 + max(map(_width, column)) for column in zip(*rows, strict=True)]
    widths[1] = min(widths[1], 2 + _LONGEST_NAME)
    parts = [[0, 1, 2]]
    for index in range(3, len(widths)):
        if sum(widths[column] for column in [*parts[-1], index]) > _LINE:
            parts.append([0, 1])
        parts[-1].append(index)
    return parts


def _width(cell: str) -> int:
    return len(re.sub(r"\\[a-z]*|[{}$]", "", cell))


def _tabular(groups: list[list[list[str]]], columns: list[int]) -> str:
    wraps = any(_width(row[1]) > _LONGEST_NAME for group in groups for row in group)
    names, ragged = (r"p{0.3\linewidth}", r"\raggedright ") if wraps else ("l", "")
    body = "\n\\midrule\n".join(
        "\n".join(
            " & ".join(ragged * (index == 1) + row[index] for index in columns) + r" \\"
            for row in group
        )
        for group in groups
    )
    return "\n".join(
        [
            r"\par\medskip",
            rf"\begin{{tabular}}{{@{{}}l{names}{'r' * (len(columns) - 2)}@{{}}}}",
            r"\toprule",
            body,
            r"\bottomrule",
            r"\end{tabular}",
        ]
    )


def _caption(standings: Standings) -> str:
    board, score = standings.board, standings.score
    tasks = counted(len(standings.shared), "task")
    said = [f"{board.title}: means over {tasks} ({', '.join(board.conditions)})."]
    if score and any(each.p is not None for each in standings.comparisons):
        said.append(
            f"A rank is the range of places that paired tests of {score.label.lower()} leave "
            "open, after Holm's correction."
        )
    if score in standings.columns and any(
        result and result.interval for line in standings.lines for result in line.scores.values()
    ):
        said.append("Brackets hold 95% intervals.")
    said.append("Cost is for one episode.")
    if standings.is_judged:
        said.append(f"Judged by {board.facts['judge']}.")
    return " ".join([*said, *standings.cautions(), *[GAP_NOTE] * standings.has_gaps])


def _cell(standings: Standings, column: Score, result: Estimate | None) -> str:
    """Only the ranked score has its interval, so that the table fits a page."""
    mean = escaped(column.text(result.mean if result else None))
    if result is None or result.interval is None or column != standings.score:
        return mean
    low, high = (escaped(column.text(end)) for end in result.interval)
    return rf"{mean} {{\scriptsize ({low}, {high})}}"
