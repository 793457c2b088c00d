"""A comparison as text."""

from __future__ import annotations

from collections.abc import Sequence

from .comparison import Table
from .digest import Digest
from .rows import Row, figure_text, interval_text, milliseconds_text

# Each column's alignment and least width.
_COLUMNS = ("<", 10), (">", 11), (">", 11), (">", 7), (">", 15), (">", 9), ("<", 17), ("<", 13)
_CHECK_COLUMNS = (">", 13), (">", 13)


def _cells(row: Row) -> list[str]:
    return [
        str(row.size),
        *map(figure_text, (row.a, row.b, row.ratio)),
        interval_text(row),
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


def _print_comments(heading: str, texts: Sequence[str]) -> None:
    """As comments, which scripts that read the tables pass over."""
    lines = [line for text in texts for line in text.splitlines()]
    if lines:
        print(f"\n# {heading}", *(f"#   {line}" for line in lines), sep="\n")


def print_digest(digest: Digest, shows_checks: bool) -> None:
    comparison = digest.comparison
    print(f"# A: {comparison.a}\n# B: {comparison.b}\n# {digest.headline}")
    for heading, findings in digest.faults.items():
        _print_comments(heading, [finding.text() for finding in findings])
    changes = [f"{one}: {one.table.title}, size {one.row.size}" for one in digest.largest_changes]
    _print_comments("Largest changes", changes)
    for table in comparison.tables if digest.has_timings else ():
        _print_table(table, shows_checks)
    differences = [
        f"{name}: {' in A, '.join('; '.join(values) or 'none' for values in sides)} in B"
        for name, sides in comparison.differences.items()
    ]
    _print_comments("What differed between the runs", differences)
    print()
