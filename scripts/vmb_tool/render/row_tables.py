"""For each case and size, the two sides next to each other: as text, and in HTML."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..analysis.comparison.rows import NOW_FAILS, REGRESSION, Row
from ..analysis.comparison.sides import Side
from ..analysis.comparison.tables import Comparison, Table, Unpaired
from ..model.series import FAILING
from .markup import table, tag

# Each column's alignment and least width.
_COLUMNS = ("<", 10), (">", 11), (">", 11), (">", 7), (">", 15), (">", 9), ("<", 17), ("<", 13)
_CHECK_COLUMNS = (">", 13), (">", 13)


def figure_text(value: float | None) -> str:
    return "-" if value is None else f"{value:.{3 if value < 10 else 2}f}"


def _interval_text(row: Row) -> str:
    return f"{row.ratio_low:.2f} to {row.ratio_high:.2f}" if row.ratio_low else "-"


def _milliseconds_text(seconds: float | None) -> str:
    return figure_text(None if seconds is None else 1000 * seconds)


def _text_cells(row: Row) -> list[str]:
    return [
        str(row.size),
        *map(figure_text, (row.a, row.b, row.ratio)),
        _interval_text(row),
        f"{row.launches_a}/{row.launches_b}",
        f" {row.validation_a}/{row.validation_b}",
        row.verdict,
    ]


def _aligned(lines: Sequence[Sequence[str]]) -> list[str]:
    columns = zip((*_COLUMNS, *_CHECK_COLUMNS), zip(*lines))
    layout = " ".join(f"{{:{to}{max(least, *map(len, cells))}}}" for (to, least), cells in columns)
    return [layout.format(*line).rstrip() for line in lines]


def table_text(table: Table, shows_checks: bool) -> str:
    headings = [
        "# Size",
        f"A ({table.a.unit})",
        f"B ({table.a.unit})",
        "B/A",
        "Interval",
        "Launches",
    ]
    lines = [[*headings, " Validation", "Verdict"], *map(_text_cells, table.rows)]
    seconds = [(row.check_seconds_a, row.check_seconds_b) for row in table.rows]
    if shows_checks and any(map(any, seconds)):
        lines[0] += ["Check A (ms)", "Check B (ms)"]
        for line, both in zip(lines[1:], seconds):
            line += map(_milliseconds_text, both)
    return "\n".join([f"\n# {table.title}", *_aligned(lines)])


def _cells(row: Row, shows_checks: bool) -> list[str]:
    verdicts = [
        tag("td", word, "failed" if word in FAILING else word)
        for word in (row.validation_a, row.validation_b)
    ]
    figures = [*map(figure_text, (row.a, row.b, row.ratio))]
    checks = map(_milliseconds_text, (row.check_seconds_a, row.check_seconds_b))
    figures += (
        checks if shows_checks else (_interval_text(row), f"{row.launches_a}/{row.launches_b}")
    )
    numbers = [tag("td", figure, "number") for figure in figures]
    verdict = tag("td", row.verdict, "failed" if row.verdict in (NOW_FAILS, REGRESSION) else "")
    return [tag("td", row.size, "number"), *verdicts, *numbers, verdict]


def failures(rows: Sequence[Row]) -> tuple[int, int]:
    return (
        sum(row.validation_a in FAILING for row in rows),
        sum(row.validation_b in FAILING for row in rows),
    )


def _case(comparison: Comparison, one: Table, is_open: bool, shows_checks: bool) -> str:
    sides = (comparison.a.name, comparison.b.name) if shows_checks else ("A", "B")
    quantity = "Bandwidth (MB/s)" if one.a.is_bandwidth else "Latency (µs)"
    last, columns = ("Checking (ms)", sides) if shows_checks else ("", ("Interval", "Launches"))
    groups = [f'<th colspan="2">{name}</th>' for name in ("Validation", quantity, last)]
    headings = [
        ["<th></th>", *groups[:2], "<th></th>", groups[2], "<th></th>"],
        [tag("th", name) for name in ("Size", *sides, *sides, "Ratio", *columns, "Verdict")],
    ]
    failing = [f"{n} fail on {side}" for side, n in zip(sides, failures(one.rows)) if n]
    summary = tag("summary", f"{one.title}: {', '.join([f'{len(one.rows)} size(s)', *failing])}")
    body = table([*headings, *(_cells(row, shows_checks) for row in one.rows)])
    return f"<details{' open' if is_open else ''}>{summary}{body}</details>"


def _unpaired(side: Side, rows: Sequence[Unpaired]) -> list[str]:
    sizes = defaultdict(list)
    for row in rows:
        sizes[row.title].append(f"{row.size} (fails)" if row.fails else str(row.size))
    cells = [[tag("td", title), tag("td", ", ".join(each))] for title, each in sizes.items()]
    summary = tag("summary", f"{len(rows)} row(s) have a result only on {side}")
    return [f"<details>{summary}{table(cells)}</details>"] if rows else []


def side_by_side(comparison: Comparison, shows_checks: bool = True) -> list[str]:
    """The cases that are worse on the second side come first, and are unfolded."""
    tables = sorted(comparison.tables, key=lambda one: not one.is_worse)
    return [
        *_unpaired(comparison.a, comparison.only_in_a),
        *_unpaired(comparison.b, comparison.only_in_b),
        *(_case(comparison, one, one is tables[0] or one.is_worse, shows_checks) for one in tables),
    ]
