"""Comparisons as text tables."""

from __future__ import annotations

from collections.abc import Sequence

from .comparison import Comparison, Table
from .rows import Row, figure_text, milliseconds_text

# Each column's alignment and least width.
_COLUMNS = ("<", 10), (">", 11), (">", 11), (">", 7), (">", 15), (">", 9), ("<", 17), ("<", 13)
_CHECK_COLUMNS = (">", 13), (">", 13)


def _cells(row: Row) -> list[str]:
    return [
        str(row.size),
        *map(figure_text, (row.a, row.b, row.ratio)),
        f"{row.ratio_low:.2f} to {row.ratio_high:.2f}" if row.ratio_low else "-",
        f"{row.launches_a}/{row.launches_b}",
        f" {row.validation_a}/{row.validation_b}",
        row.verdict,
    ]


def _aligned(lines: Sequence[Sequence[str]]) -> list[str]:
    columns = zip((*_COLUMNS, *_CHECK_COLUMNS), zip(*lines))
    layout = " ".join(f"{{:{to}{max(least, *map(len, cells))}}}" for (to, least), cells in columns)
    return [layout.format(*line).rstrip() for line in lines]


def _print_table(table: Table, shows_checks: bool) -> None:
    headings = ["# Size", f"A ({table.unit})", f"B ({table.unit})", "B/A", "Interval", "Launches"]
    lines = [[*headings, " Validation", "Verdict"], *map(_cells, table.rows)]
    seconds = [(row.check_seconds_a, row.check_seconds_b) for row in table.rows]
    if shows_checks and any(map(any, seconds)):
        lines[0] += ["Check A (ms)", "Check B (ms)"]
        for line, both in zip(lines[1:], seconds):
            line += map(milliseconds_text, both)
    print("\n".join([f"\n# {table.title}", *_aligned(lines)]))


def print_comparison(comparison: Comparison, shows_checks: bool) -> None:
    print(f"# A: {comparison.a}\n# B: {comparison.b}")
    for table in comparison.tables:
        _print_table(table, shows_checks)
    print()
