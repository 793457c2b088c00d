"""What comparisons come to, in sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import geometric_mean

from ..analysis.comparison.faults import Change, ChangedFault
from ..analysis.comparison.rows import (
    CANNOT_TELL,
    IMPROVEMENT,
    NOT_COMPARABLE,
    NOT_RUN,
    NOW_FAILS,
    REGRESSION,
    UNDECIDED,
    WITHIN_NOISE,
    Row,
)
from ..analysis.comparison.tables import Comparison, Table
from ..model.findings import Entry
from ..model.series import label
from ..model.stops import STOP_KINDS
from .row_tables import failures

_HEADINGS = {
    Change.NEW: "New faults",
    Change.FIXED: "Fixed faults",
    Change.UNCHANGED: "Unchanged faults",
}
_SHOWN = ("id", "programs", "ops", "types", "example")
_MOST_CHANGES = 10
_ADVICE = {
    WITHIN_NOISE: "In {} row(s) the noise between launches could hide one.",
    CANNOT_TELL: "For {} row(s) vmb cannot tell a change from noise: that takes at least 3 "
    "launches on each side, better 5 (vmb sweep --repeat 5).",
}


def _entry(fault: ChangedFault) -> Entry:
    finding, case, is_new = fault.finding, fault.series.case, fault.change is Change.NEW
    title = f"{fault.kind}: {finding.subject if finding else case['benchmark']}"
    share, command = f"{fault.rows} case{'s' * (fault.rows > 1)}", ""
    details = {"example": f"{label(case, case)}, size {fault.size}"}
    if finding and fault.rows < (whole := len(finding.cases) - 1):  # its own example may be another
        share = f"{fault.rows} of its {whole} cases"
        details = {"id": finding.details.get("id", ""), **details}
    elif finding:
        details = {name: text for name, text in finding.details.items() if name in _SHOWN}
        command = finding.command if is_new else ""
    return Entry(_HEADINGS[fault.change], f"{title} ({share})", details, command, is_new)


@dataclass(frozen=True)
class Digest:
    """What a reader wants of a comparison before its tables."""

    comparison: Comparison
    changed: Sequence[ChangedFault]
    has_timings: bool  # a check's two iterations make no measurement

    @cached_property
    def faults(self) -> dict[str, list[Entry]]:
        """By heading."""
        stops = dict.fromkeys(map(str, self.comparison.new_stops))
        entries = [*map(_entry, self.changed), *(Entry(_HEADINGS[Change.NEW], s) for s in stops)]
        return {
            name: [one for one in entries if one.heading == name] for name in _HEADINGS.values()
        }

    @property
    def largest_changes(self) -> list[tuple[str, Table, Row]]:
        """Of those that are beyond noise; slowdowns first."""
        changes = [
            (row.verdict == IMPROVEMENT, max(row.ratio, 1 / row.ratio), table, row)
            for table in self.comparison.tables
            for row in table.rows
            if row.ratio and row.verdict in (REGRESSION, IMPROVEMENT)
        ]
        changes.sort(key=lambda change: (change[0], -change[1]))
        return [
            (f"{factor:.2f} times {'faster' if is_gain else 'slower'}", table, row)
            for is_gain, factor, table, row in changes[:_MOST_CHANGES]
        ]

    @property
    def _undecided(self) -> int:
        return sum(self.comparison.verdicts[word] for word in UNDECIDED) * self.has_timings

    @property
    def is_open(self) -> bool:
        return self.comparison.is_incomplete or self._undecided > 0

    @property
    def headline(self) -> str:
        comparison, (new, fixed, old) = self.comparison, map(len, self.faults.values())
        standing = "is" if comparison.is_worse else "may be" if self.is_open else "is no"
        parts = [f"B {standing} worse than A."]
        if new or fixed or old or any(row.validation_b != "off" for row in comparison.rows):
            parts += [f"It has {new or 'no'} new fault{'s' * (new > 1)}."]
            parts += [f"Of A's, {fixed} are fixed and {old} remain."] if fixed or old else []
        else:
            parts += ["Its results were not checked."]
        if self.has_timings:
            slower, faster = comparison.verdicts[REGRESSION], comparison.verdicts[IMPROVEMENT]
            speed = f"Of {len(comparison.rows)} row(s), {slower} are slower and {faster} faster"
            doubt = f"; for {self._undecided} it takes more launches to tell"
            parts += [f"{speed}{doubt if self._undecided else ''}."]
        return " ".join([*parts, *["The comparison is incomplete."] * comparison.is_incomplete])


def _left_out(one: Comparison) -> Iterator[str]:
    for stop, count in Counter(map(str, one.new_stops)).items():
        yield f"{NOW_FAILS}: {count} launch(es) in {one.b}: {stop}"
    if one.failing_alone:
        count = len(one.failing_alone)
        yield f"{NOW_FAILS}: {count} row(s) fail in {one.b}, and have no result in {one.a}."
    if rows := one.lost or one.only_in_a:
        missing = (
            f"{len(rows)} row(s) of {one.a} have no result in {one.b}, "
            f"such as size {rows[0].size} of {rows[0].title}."
        )
        cause = "It may have ended early, or could not run them."
        yield f"INCOMPLETE: {missing} {cause}" if one.lost else missing
    if skipped := one.verdicts[NOT_RUN]:
        yield f"INCOMPLETE: {one.b} skipped {skipped} row(s) that {one.a} ran."


def closing_lines(
    comparisons: Sequence[Comparison], threshold_percent: float, *, advises_repeats: bool
) -> list[str]:
    rows = [row for comparison in comparisons for row in comparison.rows]
    counts = Counter(row.verdict for row in rows)
    new = sum(one.new_failures for one in comparisons)
    lines = [
        f"{len(rows)} rows: {counts[REGRESSION]} regression(s) beyond noise and "
        f"{threshold_percent:g}%, {new} new validation failure(s)."
    ]
    if ended := sum(row.verdict == NOW_FAILS and row.validation_b in STOP_KINDS for row in rows):
        lines.append(f"In {ended} of those a crash, an error or a hang left no result.")
    lines += [line for one in comparisons for line in _left_out(one)]
    lines += dict.fromkeys(f"INCOMPLETE: {gap}." for one in comparisons for gap in one.gaps)
    if counts[NOT_COMPARABLE]:
        lines.append(
            f"INCOMPLETE: {counts[NOT_COMPARABLE]} row(s) ran with -c on one side only, which "
            "changes the figures. Run both sides the same way."
        )
    advice = [text.format(counts[word]) for word, text in _ADVICE.items() if counts[word]]
    return lines + advice if advises_repeats else lines


def _slowdowns(comparison: Comparison) -> dict[object, float]:
    return {
        (table.a, row.size): 1 / row.ratio if table.a.is_bandwidth else row.ratio
        for table in comparison.tables
        for row in table.rows
        if row.ratio
    }


def ranking_lines(comparisons: Sequence[Comparison]) -> Iterator[str]:
    """On the rows that all sides have. A side that fails comes last, however fast it is."""
    if len(comparisons) < 2:
        return
    sides = {one.b: _slowdowns(one) for one in comparisons}
    failing = {one.a for one in comparisons if failures(one.rows)[0]}
    failing |= {one.b for one in comparisons if one.new_failures or failures(one.rows)[1]}
    measured = [set(rows) for rows in sides.values() if rows]
    if not measured or not (common := set.intersection(*measured)):
        return
    sides = {
        comparisons[0].a: dict.fromkeys(common, 1.0),
        **{n: rows for n, rows in sides.items() if rows},
    }
    means = {name: geometric_mean(rows[row] for row in common) for name, rows in sides.items()}
    right = [name for name in sides if name not in failing]
    wins = Counter(min(right, key=lambda name: sides[name][row]) for row in common if right)
    yield f"Ranking by time against {comparisons[0].a}, a geometric mean of {len(common)} row(s):"
    for place, name in enumerate(sorted(means, key=lambda n: (n in failing, means[n])), 1):
        remark = "FAILS" if name in failing else f"fastest in {wins[name]}"
        yield f"{place:>3}. {means[name]:.2f}  {name} ({remark})"
