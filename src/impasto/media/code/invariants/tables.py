"""A program's large tables of data, and copies of the program with one of them altered."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from tree_sitter import Node

from impasto.media.code.invariants.entries import PATH, Entry, Kind, entries_in

MIN_ENTRIES = 128
_MIN_SCATTERED_COLOURS = 300
_MAX_STRIDE = 10
_MAX_TABLES = 6
_STRETCHES = 60
_FEW_VALUES = 16

Values = NDArray[np.float64]
Ranks = NDArray[np.intp]
Move = Callable[[Values, Ranks], Ranks]
"""From a column's distinct values, and each entry's rank among them, to new ranks."""


@dataclass(frozen=True)
class Table:
    """Entries of one kind that play one part, whether in one literal or in a thousand calls."""

    source: bytes
    columns: Sequence[Sequence[Entry]]
    """One for each field, if the entries are numbers that form records."""

    def __len__(self) -> int:
        return sum(map(len, self.columns))

    @property
    def kind(self) -> Kind:
        return self.columns[0][0].kind

    @property
    def line(self) -> int:
        return self.source.count(b"\n", 0, min(column[0].start for column in self.columns)) + 1

    @property
    def records(self) -> int:
        """How many marks it would place, at two numbers or more to a mark."""
        return len(self) // max(2, len(self.columns))

    @property
    def is_unbroken(self) -> bool:
        """Whether its entries mostly follow one another with nothing but punctuation between."""
        gaps = (self.source[one.end : other.start] for one, other in pairwise(self.columns[0]))
        return sum(any(map(str.isalnum, gap.decode())) for gap in gaps) < len(self.columns[0]) / 4

    @property
    def crowds_round_zero(self) -> bool:
        """As coefficients and differences do, and coordinates do not."""
        values = max(map(_values, self.columns), key=lambda values: np.ptp(values))
        is_narrow = np.ptp(np.percentile(values, [25, 75])) < np.ptp(values) / 6
        return bool(is_narrow and (values < 0).mean() > 0.2 and self.columns[0][0].role != PATH)

    def possible_tones(self) -> list["Table"]:
        """Each long column whose values could be levels, indices or packed colours."""
        return [
            Table(self.source, [column])
            for column in self.columns
            if len(self.columns) > 2 and _is_large(column)
            if not 255 < np.ptp(_values(column)) < 10_000
        ]

    def flattened(self) -> str:
        """Every entry says the same."""

        def flatten(column: Sequence[Entry]) -> Iterable[str]:
            if self.kind == "number":
                typical = sorted(column, key=lambda entry: _value(entry.text))[
                    len(column) // 2
                ].text
            else:
                [(typical, _)] = Counter(entry.text for entry in column).most_common(1)
            return [typical] * len(column)

        return self._altered(flatten)

    def shuffled(self) -> str:
        """A few dozen stretches change places, so that a palette stays in one piece."""

        def shuffle(column: Sequence[Entry]) -> Iterable[str]:
            random = np.random.RandomState(0)
            # Cuts fall between hexadecimal colours, and between pairs of coordinates.
            unit = {"character": 6, "number": 2}.get(self.kind, 1)
            cuts = np.unique(random.randint(0, len(column), _STRETCHES) // unit * unit)
            stretches = list(pairwise([0, *cuts, len(column)]))
            order = (stretches[index] for index in random.permutation(len(stretches)))
            return [entry.text for first, last in order for entry in column[first:last]]

        return self._altered(shuffle)

    def nudged(self) -> str:
        """Each number becomes the next above or below it in its column."""
        random = np.random.RandomState(0)

        def nudge(distinct: Values, ranks: Ranks) -> Ranks:
            signs: Ranks = random.choice([-1, 1], len(ranks))
            return ranks + signs * (1 + len(distinct) // 400)

        return self._moved(nudge)

    def raised(self) -> str:
        """Each number rises by a fifth of its column's range."""
        return self._moved(
            lambda distinct, ranks: np.searchsorted(
                distinct, distinct[ranks] + np.ptp(distinct) / 5
            )
        )

    def _moved(self, move: Move) -> str:
        """A field of few values, beside one of many, is a kind or a count, and is left alone."""
        varied = [column for column in self.columns if len(set(_values(column))) > _FEW_VALUES]
        table = Table(self.source, varied) if len(varied) > 1 else self
        return table._altered(lambda column: _reranked(column, move))

    def _altered(self, alter: Callable[[Sequence[Entry]], Iterable[str]]) -> str:
        changes = [
            pair for column in self.columns for pair in zip(column, alter(column), strict=True)
        ]
        pieces, at = [], 0
        for entry, text in sorted(changes, key=lambda change: change[0].start):
            pieces += [self.source[at : entry.start], entry.wrapping.format(text).encode()]
            at = entry.end
        return b"".join([*pieces, self.source[at:]]).decode()


def tables_in(source: str, tree: Node) -> list[Table]:
    """The tables large enough to hold a picture. Beyond the largest few, they are joined."""
    found: list[list[list[Entry]]] = []
    scattered_colours = []
    for group in _groups(entries_in(tree)):
        if _is_large(group):
            found += [columns] if (columns := _columns(group)) else []
        elif group[0].kind == "colour" and not group[0].text.isalnum():
            scattered_colours += group
    if len(scattered_colours) >= _MIN_SCATTERED_COLOURS:
        found.append([sorted(scattered_colours, key=lambda entry: entry.start)])
    encoded = source.encode()
    tables = sorted((Table(encoded, columns) for columns in found), key=len, reverse=True)
    joined: dict[Kind, list[Sequence[Entry]]] = defaultdict(list)
    for table in tables[_MAX_TABLES:]:
        joined[table.kind] += table.columns
    return tables[:_MAX_TABLES] + [Table(encoded, columns) for columns in joined.values()]


def _groups(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Entries that play the same part. A literal that is large enough stands by itself."""
    for alike in _grouped(entries, lambda entry: (entry.kind, entry.role)):
        literals = Counter(entry.literal for entry in alike if entry.role != PATH)
        apart = {literal for literal, count in literals.items() if count >= MIN_ENTRIES}
        groups = defaultdict(list)
        for entry in alike:
            groups[entry.literal if entry.literal in apart else -1].append(entry)
        yield from (group for group in groups.values() if len({e.text for e in group}) > 1)


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], Hashable]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return list(groups.values())


def _is_large(entries: Sequence[Entry]) -> bool:
    return _weight(entries) >= MIN_ENTRIES


def _weight(entries: Sequence[Entry]) -> int:
    """A long integer or a wide character has room for several values."""
    if entries[0].kind == "number":
        return sum(len(e.text) - 3 if len(e.text) > 8 and e.text.isalnum() else 1 for e in entries)
    if entries[0].kind == "character":
        return sum(min(len(entry.text.encode()), 3) for entry in entries)
    return len(entries)


def _columns(entries: list[Entry]) -> list[list[Entry]]:
    """The fields of a list of records; none if it is only a few dozen records of unlike fields."""
    if entries[0].kind != "number" or entries[0].role == PATH:
        return [entries]
    columns = _grouped(entries, lambda entry: entry.column)
    if len(columns) == 1:
        stride = _stride(_values(entries))
        columns = [entries[first::stride] for first in range(stride)]
    if _is_large(columns[0]):
        return columns
    are_alike = min(np.ptp(_values(column)) for column in columns) > np.ptp(_values(entries)) / 3
    return [entries] if are_alike else []


def _stride(values: Values) -> int:
    """The length of the records in a flat list: the period that best explains its values."""
    ranks = rankdata(values) / len(values) - 0.5

    def merit(stride: int) -> float:
        means = np.array([ranks[first::stride].mean() for first in range(stride)])
        return float(12 * (means**2).mean() - stride * (0.005 + 4 / len(values)))

    return max(range(1, min(_MAX_STRIDE, len(values)) + 1), key=merit)


def _reranked(column: Sequence[Entry], move: Move) -> list[str]:
    """Only numbers that the column already holds are used, so that each remains valid."""
    distinct, firsts, ranks = np.unique(_values(column), return_index=True, return_inverse=True)
    return [column[first].text for first in firsts[move(distinct, ranks).clip(0, len(firsts) - 1)]]


def _values(entries: Sequence[Entry]) -> Values:
    return np.array([_value(entry.text) for entry in entries]).clip(-1e300, 1e300)


def _value(text: str) -> float:
    text = text.removesuffix("n").replace("_", "")
    try:
        return float(int(text, 0) if text[1:2].lower() in ("x", "o", "b") else text)
    except ValueError:  # The parser reads on through a mistake that the engine would refuse.
        return 0
