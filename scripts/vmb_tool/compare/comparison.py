"""Pairs the cases of two sides, and compares each pair size by size."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..results.series import Series, label
from .rows import Row, compare_size
from .sides import Side

_UNREMARKABLE = {"staging": "none", "cuda-target": "cpu", "array-size": "32"}
# OMB passes MPI_CHAR to reductions, where the standard and these programs have MPI_SIGNED_CHAR.
_SAME_VALUE = {"MPI_SIGNED_CHAR": "MPI_CHAR"}


@dataclass(frozen=True)
class Table:
    title: str
    traits: dict[str, str]
    unit: str
    rows: list[Row]


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    tables: list[Table]
    only_in_a: list[tuple[str, int]]  # the title and size of each row without a partner
    only_in_b: list[tuple[str, int]]

    @property
    def rows(self) -> list[Row]:
        return [row for table in self.tables for row in table.rows]


def _fits_text(a: Series, b: Series, ignored: str | None) -> bool:
    """OMB's tables state only some traits."""
    text, other = (a, b) if a.from_text else (b, a)
    if not other.from_text and other.traits.get("op", "MPI_SUM") != "MPI_SUM":
        return False  # OMB has no other op
    pairs = [
        (value, other.traits[name])
        for name, value in text.traits.items()
        if name != ignored and name in other.traits
    ]
    return all(_SAME_VALUE.get(x, x) == _SAME_VALUE.get(y, y) for x, y in pairs)


def _pairs(base: Side, other: Side, ignored: str | None) -> Iterator[tuple[Series, Series]]:
    def identity(one: Series) -> frozenset[tuple[str, str]]:
        return frozenset(item for item in one.traits.items() if item[0] != ignored)

    recorded = defaultdict(list)
    for b in other.series:
        if not b.from_text:
            recorded[identity(b)].append(b)
    texts = [b for b in other.series if b.from_text]
    for a in base.series:
        exact, loose = ([], other.series) if a.from_text else (recorded[identity(a)], texts)
        for b in (*exact, *(b for b in loose if _fits_text(a, b, ignored))):
            if a.rows.keys() & b.rows.keys():
                yield a, b


def _title(traits: dict[str, str], ignored: str | None) -> str:
    return label(traits, [n for n in traits if n != ignored and traits[n] != _UNREMARKABLE.get(n)])


def _unpaired(
    side: Side, pairs: Sequence[tuple[Series, Series]], ignored: str | None
) -> list[tuple[str, int]]:
    paired = {
        (id(one), size) for a, b in pairs for one in (a, b) for size in a.rows.keys() & b.rows
    }
    return [
        (_title(one.traits, ignored), size)
        for one in side.series
        for size in sorted(one.rows)
        if (id(one), size) not in paired
    ]


def compare_sides(base: Side, other: Side, ignored: str | None, threshold: float) -> Comparison:
    """The sides differ in the trait `ignored`. `threshold` is a fraction."""
    pairs = list(_pairs(base, other, ignored))
    tables = []
    for a, b in pairs:
        traits = {**a.traits, **b.traits}
        rows = [compare_size(a, b, size, threshold) for size in sorted(a.rows.keys() & b.rows)]
        tables.append(Table(_title(traits, ignored), {**traits, **other.traits}, a.unit, rows))
    unpaired = (_unpaired(side, pairs, ignored) for side in (base, other))
    return Comparison(base.name, other.name, tables, *unpaired)
