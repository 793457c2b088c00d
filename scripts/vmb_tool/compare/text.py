"""Comparisons as tables and sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .comparison import Comparison, Table
from .rows import (
    CANNOT_TELL,
    NOW_FAILS,
    REGRESSION,
    WITHIN_NOISE,
    figure_text,
    milliseconds_text,
)

_LAYOUT = "{:<11}{:>12}{:>12}{:>8}{:>16}{:>10}  {:<17}{}"
_CHECK_LAYOUT = "{:<101}{:>14}{:>14}"


def _print_table(table: Table, shows_checks: bool) -> None:
    headings = ("# Size", f"A ({table.unit})", f"B ({table.unit})", "B/A", "Interval", "Launches")
    lines = [_LAYOUT.format(*headings, "Validation", "Verdict")]
    for row in table.rows:
        interval = f"{row.ratio_low:.2f} to {row.ratio_high:.2f}" if row.ratio_low else "-"
        figures = map(figure_text, (row.a, row.b, row.ratio))
        launches = f"{row.launches_a}/{row.launches_b}"
        validation = f"{row.validation_a}/{row.validation_b}"
        lines.append(
            _LAYOUT.format(row.size, *figures, interval, launches, validation, row.verdict)
        )
    seconds = [(row.check_seconds_a, row.check_seconds_b) for row in table.rows]
    if shows_checks and any(map(any, seconds)):
        cells = [("Check A (ms)", "Check B (ms)")]
        cells += [(milliseconds_text(a), milliseconds_text(b)) for a, b in seconds]
        lines = [_CHECK_LAYOUT.format(line, *more) for line, more in zip(lines, cells)]
    print(f"\n# {table.title}", *lines, sep="\n")


def print_comparison(comparison: Comparison, shows_checks: bool) -> None:
    print(f"# A: {comparison.a}\n# B: {comparison.b}")
    for table in comparison.tables:
        _print_table(table, shows_checks)
    print()


def conclusion(comparisons: Sequence[Comparison], threshold_percent: float) -> list[str]:
    verdicts = [row.verdict for comparison in comparisons for row in comparison.rows]
    counts = Counter(verdicts)
    lines = [
        f"{len(verdicts)} rows: {counts[REGRESSION]} regression(s) beyond noise and "
        f"{threshold_percent:g}%, {counts[NOW_FAILS]} new validation failure(s)."
    ]
    if counts[WITHIN_NOISE]:
        lines.append(f"In {counts[WITHIN_NOISE]} row(s) the noise between launches could hide one.")
    if counts[CANNOT_TELL]:
        lines.append(
            f"For {counts[CANNOT_TELL]} row(s) vmb cannot tell a change from noise: that takes "
            "at least 3 launches on each side, better 5 (vmb sweep --repeat 5)."
        )
    return lines
