"""Folds the failing rows of a comparison into faults that are new, fixed or unchanged."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..check.findings import Finding
from ..check.grouping import PAIR_TYPES
from ..results.series import FAILING, Series, label
from ..results.stops import STOP_KINDS
from ..results.traits import as_traits
from .comparison import Comparison, Table, Unpaired
from .rows import NOW_FAILS, Row

NEW, FIXED, UNCHANGED = "New faults", "Fixed faults", "Unchanged faults"
_SHOWN = ("id", "programs", "ops", "types", "example")


def _type_class(case: Mapping[str, object]) -> object:
    return PAIR_TYPES if case.get("datatype") in PAIR_TYPES else case.get("datatype")


def _case_text(series: Series, size: int) -> str:
    return f"{label(series.case, series.case)}, size {size}"


class FindingIndex:
    """The finding under which `vmb check` listed a row, or else one for the row's program."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = findings
        self._by_names: dict[tuple[str, ...], dict[object, Finding]] = {}
        self._types = {
            (one.details.get("id"), _type_class(case)) for one in findings for case in one.cases
        }

    def has(self, finding: Finding, series: Series) -> bool:
        """The same fault, on such a type as this series has."""
        return (finding.details.get("id", ""), _type_class(series.case)) in self._types

    def _listed(self, series: Series, size: int, kind: str) -> Finding | None:
        """A finding's cases are matched in the fields that identify this series."""
        names = tuple(series.run.identity["fields"])
        if names not in self._by_names:
            self._by_names[names] = {
                (*map(as_traits(case).get, names), case.get("size"), finding.kind): finding
                for finding in self._findings
                for case in finding.cases
            }
        return self._by_names[names].get((*map(series.case.get, names), size, kind))

    def of(self, series: Series, size: int) -> Finding:
        verdict = series.verdict(size)
        kind = "wrong" if verdict == "failed" else verdict
        if known := self._listed(series, size, kind):
            details = {name: text for name, text in known.details.items() if name in _SHOWN}
            return replace(known, title=f"{known.kind}: {known.subject}", details=details)
        details = {"example": _case_text(series, size)}
        return Finding("", f"{kind}: {series.case['benchmark']}", details, "", True)


def _has_moved(series: Series, size: int, own: FindingIndex, other: FindingIndex) -> bool:
    """Damage to a heap ends a launch in other cases each time."""
    return series.verdict(size) in STOP_KINDS and other.has(own.of(series, size), series)


def without_moved_ends(
    comparison: Comparison, of_a: FindingIndex, of_b: FindingIndex
) -> Comparison:
    """If A has the same finding, a crash of B's is not new, nor a failure that A never reached."""

    def judged(table: Table, row: Row) -> Row:
        is_old = row.verdict == NOW_FAILS and _has_moved(table.b, row.size, of_b, of_a)
        return replace(row, verdict="known fault") if is_old else row

    def judged_alone(row: Unpaired) -> Unpaired:
        is_old = row.fails and of_a.has(of_b.of(row.series, row.size), row.series)
        return replace(row, is_known=is_old)

    tables = [replace(t, rows=[judged(t, row) for row in t.rows]) for t in comparison.tables]
    return replace(
        comparison, tables=tables, only_in_b=list(map(judged_alone, comparison.only_in_b))
    )


def _change(row: Row) -> str | None:
    if row.verdict == NOW_FAILS:
        return NEW
    if row.validation_b in FAILING:
        return UNCHANGED
    is_fixed = row.validation_a in FAILING and row.validation_b in ("passed", "warning")
    return FIXED if is_fixed else None


def _changed_rows(
    comparison: Comparison, of_a: FindingIndex, of_b: FindingIndex
) -> Iterator[tuple[str, Series, int]]:
    for table in comparison.tables:
        for row in table.rows:
            change = _change(row)
            if change == FIXED and not _has_moved(table.a, row.size, of_a, of_b):
                yield FIXED, table.a, row.size
            elif change in (NEW, UNCHANGED):
                yield change, table.b, row.size
    for alone in comparison.only_in_b:
        if alone.fails:
            yield UNCHANGED if alone.is_known else NEW, alone.series, alone.size


def fault_changes(
    comparison: Comparison, of_a: FindingIndex, of_b: FindingIndex
) -> dict[str, list[Finding]]:
    """A fault whose rows fared differently stands under several headings, with those rows."""
    members: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    examples: dict[tuple[str, str], str] = {}
    for change, series, size in _changed_rows(comparison, of_a, of_b):
        finding = (of_a if change == FIXED else of_b).of(series, size)
        members[change, finding.title].append(finding)
        examples.setdefault((change, finding.title), _case_text(series, size))
    changes: dict[str, list[Finding]] = {NEW: [], FIXED: [], UNCHANGED: []}
    for (change, title), (first, *others) in members.items():
        rows, whole = len(others) + 1, len(first.cases) - 1
        share, details = f"{rows} case{'s' * (rows > 1)}", first.details
        command = first.command if change == NEW else ""
        if rows < whole:  # its own example may be one of the other cases
            share, command = f"{rows} of its {whole} cases", ""
            details = {"id": details.get("id", ""), "example": examples[change, title]}
        shown = Finding("", f"{title} ({share})", details, command, change == NEW)
        changes[change].append(shown)
    for text in dict.fromkeys(map(str, comparison.new_stops)):
        changes[NEW].append(Finding("", text, {}, "", True))
    return {heading: findings for heading, findings in changes.items() if findings}
