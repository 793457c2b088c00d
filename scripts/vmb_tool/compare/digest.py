"""What a reader wants of a comparison before its tables."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass

from ..check.findings import Finding
from .comparison import Comparison, Table
from .conclusion import is_incomplete
from .faults import FIXED, NEW, UNCHANGED
from .rows import CANNOT_TELL, IMPROVEMENT, REGRESSION, WITHIN_NOISE, Row

_MOST_CHANGES = 10


@dataclass(frozen=True)
class Change:
    table: Table
    row: Row

    @property
    def factor(self) -> float:
        return math.exp(abs(math.log(self.row.ratio or 1)))

    def __str__(self) -> str:
        return f"{self.factor:.2f} times {'slower' if self.row.verdict == REGRESSION else 'faster'}"


@dataclass(frozen=True)
class Digest:
    comparison: Comparison
    faults: dict[str, list[Finding]]
    has_timings: bool  # a check's two iterations make no measurement

    @property
    def largest_changes(self) -> list[Change]:
        """Of those that are beyond noise; slowdowns first."""
        changes = [
            Change(table, row)
            for table in self.comparison.tables
            for row in table.rows
            if row.verdict in (REGRESSION, IMPROVEMENT)
        ]
        changes.sort(key=lambda change: (change.row.verdict != REGRESSION, -change.factor))
        return changes[:_MOST_CHANGES]

    def _on_results(self) -> str:
        rows = self.comparison.rows
        new, fixed, old = (len(self.faults.get(name, ())) for name in (NEW, FIXED, UNCHANGED))
        if not self.faults and all(row.validation_b == "off" for row in rows):
            return "Its results were not checked."
        others = f" Of A's, {fixed} are fixed and {old} remain." if fixed or old else ""
        return f"It has {new or 'no'} new fault{'s' * (new > 1)}.{others}"

    def _on_speed(self) -> str:
        counts, total = Counter(r.verdict for r in self.comparison.rows), len(self.comparison.rows)
        undecided = counts[CANNOT_TELL] + counts[WITHIN_NOISE]
        return (
            f"Of {total} row(s), {counts[REGRESSION]} are slower and {counts[IMPROVEMENT]} faster"
            + (f"; for {undecided} it takes more launches to tell." if undecided else ".")
        )

    @property
    def is_worse(self) -> bool:
        return NEW in self.faults or any(r.verdict == REGRESSION for r in self.comparison.rows)

    @property
    def is_open(self) -> bool:
        undecided = any(r.verdict in (CANNOT_TELL, WITHIN_NOISE) for r in self.comparison.rows)
        return is_incomplete(self.comparison) or (self.has_timings and undecided)

    @property
    def headline(self) -> str:
        if self.is_worse:
            start = "B is worse than A."
        else:
            start = "B may be worse than A." if self.is_open else "B is no worse than A."
        parts = [start, self._on_results(), self._on_speed() if self.has_timings else ""]
        parts += ["The comparison is incomplete."] * is_incomplete(self.comparison)
        return " ".join(filter(None, parts))
