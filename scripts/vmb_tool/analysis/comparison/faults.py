"""Folds the failing rows of a comparison into faults that are new, fixed or unchanged."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...model.causes import PAIR_TYPES
from ...model.findings import Entry
from ...model.outcomes import Kind
from ...model.series import FAILING, Series
from ...model.setup import as_traits
from ...model.stops import STOP_KINDS
from .rows import NOW_FAILS, Row
from .tables import Comparison, Table, Unpaired


class Change(enum.Enum):
    NEW = enum.auto()
    FIXED = enum.auto()
    UNCHANGED = enum.auto()


@dataclass
class ChangedFault:
    """Some rows of a finding, or else of a program. The series and size are the first one's."""

    change: Change
    kind: str
    finding: Entry | None
    series: Series
    size: int
    rows: int = 0


def _type_class(case: Mapping[str, object]) -> object:
    return PAIR_TYPES if case.get("datatype") in PAIR_TYPES else case.get("datatype")


def _kind(series: Series, size: int) -> str:
    return Kind.WRONG.value if (verdict := series.verdict(size)) == "failed" else verdict


class FindingIndex:
    """The findings under which `vmb check` listed the rows of a side."""

    def __init__(self, findings: Sequence[Entry] = ()) -> None:
        self._findings = findings
        self._by_names: dict[tuple[str, ...], dict[object, Entry]] = {}
        self._types = {
            (one.details.get("id"), _type_class(case)) for one in findings for case in one.cases
        }

    def of(self, series: Series, size: int) -> Entry | None:
        """A finding's cases are matched in the fields that identify this series."""
        names = tuple(series.run.identity["fields"])
        if names not in self._by_names:
            self._by_names[names] = {
                (*map(as_traits(case).get, names), case.get("size"), finding.kind): finding
                for finding in self._findings
                for case in finding.cases
            }
        return self._by_names[names].get((*map(series.case.get, names), size, _kind(series, size)))

    def shares(self, other: FindingIndex, series: Series, size: int) -> bool:
        """The other side has this row's finding too, on such a type."""
        finding = self.of(series, size)
        return bool(
            finding and (finding.details.get("id"), _type_class(series.case)) in other._types
        )


def _has_moved(series: Series, size: int, own: FindingIndex, other: FindingIndex) -> bool:
    """Damage to a heap ends a launch in other cases each time."""
    return series.verdict(size) in STOP_KINDS and own.shares(other, series, size)


def without_moved_ends(
    comparison: Comparison, of_a: FindingIndex, of_b: FindingIndex
) -> Comparison:
    """If A has the same finding, a crash of B's is not new, nor a failure that A never reached."""

    def judged(table: Table, row: Row) -> Row:
        is_old = row.verdict == NOW_FAILS and _has_moved(table.b, row.size, of_b, of_a)
        return replace(row, verdict="known fault") if is_old else row

    def judged_alone(row: Unpaired) -> Unpaired:
        is_old = row.fails and of_b.shares(of_a, row.series, row.size)
        return replace(row, is_known=is_old)

    tables = [replace(t, rows=[judged(t, row) for row in t.rows]) for t in comparison.tables]
    return replace(
        comparison, tables=tables, only_in_b=list(map(judged_alone, comparison.only_in_b))
    )


def _changed_rows(
    comparison: Comparison, of_a: FindingIndex, of_b: FindingIndex
) -> Iterator[tuple[Change, Series, int]]:
    for table in comparison.tables:
        for row in table.rows:
            is_fixed = row.validation_a in FAILING and row.validation_b in ("passed", "warning")
            if row.validation_b in FAILING:
                yield (
                    Change.NEW if row.verdict == NOW_FAILS else Change.UNCHANGED,
                    table.b,
                    row.size,
                )
            elif is_fixed and not _has_moved(table.a, row.size, of_a, of_b):
                yield Change.FIXED, table.a, row.size
    for alone in comparison.only_in_b:
        if alone.fails:
            yield Change.UNCHANGED if alone.is_known else Change.NEW, alone.series, alone.size


def changed_faults(
    comparison: Comparison, of_a: FindingIndex, of_b: FindingIndex
) -> list[ChangedFault]:
    """A fault whose rows fared differently is listed several times, with those rows."""
    faults: dict[object, ChangedFault] = {}
    for change, series, size in _changed_rows(comparison, of_a, of_b):
        finding, kind = (
            (of_a if change is Change.FIXED else of_b).of(series, size),
            _kind(series, size),
        )
        key = change, kind, finding.subject if finding else series.case["benchmark"]
        faults.setdefault(key, ChangedFault(change, kind, finding, series, size)).rows += 1
    return list(faults.values())
