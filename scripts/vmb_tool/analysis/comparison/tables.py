"""Compares the paired series of two sides size by size, and accounts for every row left over."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...model.series import FAILING, Series, label
from ...model.setup import case_traits
from ...model.stops import Stop
from .pairing import Pair, agree, differ_in_checking, pair_series, same_value
from .rows import NOT_COMPARABLE, NOT_RUN, NOW_FAILS, REGRESSION, Judge, Row, compare_size
from .sides import Side


@dataclass(frozen=True)
class Table:
    title: str
    traits: dict[str, str]
    a: Series
    b: Series
    rows: list[Row]

    @property
    def is_worse(self) -> bool:
        return any(row.verdict in (NOW_FAILS, REGRESSION) for row in self.rows)


@dataclass(frozen=True)
class Unpaired:
    title: str
    size: int
    series: Series
    is_known: bool = False  # it fails with a fault that the other side has too

    @property
    def fails(self) -> bool:
        return self.series.verdict(self.size) in FAILING


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    tables: list[Table]
    only_in_a: list[Unpaired]
    only_in_b: list[Unpaired]
    new_stops: list[Stop]  # of B, where no row shows them
    lost: list[Unpaired]  # of those only in A: what B was asked for, or may have been

    @cached_property
    def rows(self) -> list[Row]:
        return [row for table in self.tables for row in table.rows]

    @cached_property
    def verdicts(self) -> Counter[str]:
        return Counter(row.verdict for row in self.rows)

    @property
    def failing_alone(self) -> list[Unpaired]:
        """Failures of B where A has no result, which are new all the same."""
        return [row for row in self.only_in_b if row.fails and not row.is_known]

    @property
    def new_failures(self) -> int:
        return self.verdicts[NOW_FAILS] + len(self.new_stops) + len(self.failing_alone)

    @property
    def is_worse(self) -> bool:
        return bool(self.new_failures or self.verdicts[REGRESSION])

    @property
    def gaps(self) -> list[str]:
        """What either side is known to lack."""
        return [*self.a.results.gaps, *self.b.results.gaps]

    @property
    def is_incomplete(self) -> bool:
        return any([self.lost, self.gaps, self.verdicts[NOT_COMPARABLE], self.verdicts[NOT_RUN]])


def _title(traits: dict[str, str], ignored: str | None) -> str:
    return label(traits, [n for n in traits if n != ignored])


def _left_over(side: Side, pairs: Sequence[Pair]) -> Iterator[tuple[Series, list[int]]]:
    paired: dict[Series, set[int]] = defaultdict(set)
    for a, b in pairs:
        for one in (a, b):
            paired[one] |= a.rows.keys() & b.rows.keys()
    for one in side.series:
        if sizes := sorted(one.rows.keys() - paired[one]):
            yield one, sizes


def _unpaired(side: Side, pairs: Sequence[Pair], ignored: str | None) -> list[Unpaired]:
    return [
        Unpaired(_title(one.traits, ignored), size, one)
        for one, sizes in _left_over(side, pairs)
        for size in sizes
    ]


def _stops_by_program(stops: Sequence[Stop]) -> dict[str, list[tuple[Stop, dict[str, str]]]]:
    found = defaultdict(list)
    for stop in stops:
        found[stop.case["benchmark"]].append((stop, case_traits(stop.as_run(), stop.case)))
    return found


def _lost_rows(
    base: Side, other: Side, pairs: Sequence[Pair], ignored: str | None
) -> Iterator[tuple[Series, Series, Stop]]:
    """A stop that does not name its row has cost those that only the baseline reached."""
    stops = _stops_by_program([stop for stop in other.results.stops if not stop.is_placed])
    for a, sizes in _left_over(base, pairs):
        fitting = stops.get(a.case["benchmark"], [])
        if stop := next((s for s, traits in fitting if agree(a.case, traits, ignored)), None):
            rows = {size: [{"validation": stop.kind}] for size in sizes}
            yield a, replace(a, rows=rows), stop


def _new_stops(base: Side, other: Side, ignored: str | None) -> list[Stop]:
    """Of those that do not name their row, the ones with no like in the baseline."""
    known = _stops_by_program(base.results.stops)
    return [
        stop
        for program, stops in _stops_by_program(other.results.stops).items()
        for stop, traits in stops
        if not stop.is_placed
        and not any(agree(traits, theirs, ignored) for _, theirs in known.get(program, []))
    ]


def _table(a: Series, b: Series, other: Side, ignored: str | None, judge: Judge) -> Table:
    traits = {**a.traits, **b.traits}
    for name in (a.traits.keys() & b.traits.keys()) - {ignored}:
        if not same_value(a.traits[name], b.traits[name]):
            traits[name] = f"{a.traits[name]} / {b.traits[name]}"
    is_fair = not differ_in_checking(a, b, ignored)
    sizes = sorted(a.rows.keys() & b.rows.keys())
    rows = [compare_size(a, b, size, judge, is_fair=is_fair) for size in sizes]
    return Table(_title(traits, ignored), {**traits, **other.traits}, a, b, rows)


def compare_sides(base: Side, other: Side, ignored: str | None, judge: Judge) -> Comparison:
    """The sides differ in the trait `ignored`."""
    pairs = pair_series(base.series, other.series, ignored)
    lost = list(_lost_rows(base, other, pairs, ignored))
    pairs += [(a, b) for a, b, _ in lost]
    shown = {stop.case["benchmark"] for _, _, stop in lost}
    order = {one: number for number, one in enumerate(base.series)}
    pairs.sort(key=lambda pair: order[pair[0]])
    only_in_a = _unpaired(base, pairs, ignored)
    return Comparison(
        base,
        other,
        [_table(a, b, other, ignored, judge) for a, b in pairs],
        only_in_a,
        _unpaired(other, pairs, ignored),
        [s for s in _new_stops(base, other, ignored) if s.case["benchmark"] not in shown],
        [
            row
            for row in only_in_a
            if not other.results.whole or row.series.case["benchmark"] in other.results.unsupported
        ],
    )
