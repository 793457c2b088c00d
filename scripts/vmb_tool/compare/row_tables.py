"""Tables in HTML: for each case and size, the two sides next to each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..markup import table, tag
from ..results.series import FAILING
from .comparison import Comparison, Table, Unpaired
from .rows import NOW_FAILS, REGRESSION, Row, figure_text, interval_text, milliseconds_text

_BAD = (NOW_FAILS, REGRESSION)


def _cells(row: Row, shows_checks: bool) -> list[str]:
    verdicts = [
        tag("td", word, "failed" if word in FAILING else word)
        for word in (row.validation_a, row.validation_b)
    ]
    figures = [*map(figure_text, (row.a, row.b, row.ratio))]
    checks = map(milliseconds_text, (row.check_seconds_a, row.check_seconds_b))
    figures += (
        checks if shows_checks else (interval_text(row), f"{row.launches_a}/{row.launches_b}")
    )
    numbers = [tag("td", figure, "number") for figure in figures]
    verdict = tag("td", row.verdict, "failed" if row.verdict in _BAD else "")
    return [tag("td", row.size, "number"), *verdicts, *numbers, verdict]


def failures(rows: Sequence[Row]) -> tuple[int, int]:
    return (
        sum(row.validation_a in FAILING for row in rows),
        sum(row.validation_b in FAILING for row in rows),
    )


def _case(comparison: Comparison, one: Table, is_open: bool, shows_checks: bool) -> str:
    sides = (comparison.a, comparison.b) if shows_checks else ("A", "B")
    quantity = "Bandwidth (MB/s)" if one.unit == "MB/s" else "Latency (µs)"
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


def _unpaired(side: str, rows: Sequence[Unpaired]) -> list[str]:
    sizes = defaultdict(list)
    for row in rows:
        sizes[row.title].append(f"{row.size} (fails)" if row.fails else str(row.size))
    cells = [[tag("td", title), tag("td", ", ".join(each))] for title, each in sizes.items()]
    summary = tag("summary", f"{len(rows)} row(s) have a result only on {side}")
    return [f"<details>{summary}{table(cells)}</details>"] if rows else []


def is_worse(one: Table) -> bool:
    return any(row.verdict in _BAD for row in one.rows)


def side_by_side(comparison: Comparison, shows_checks: bool = True) -> list[str]:
    """The cases that are worse on the second side come first, and are unfolded."""
    tables = sorted(comparison.tables, key=lambda one: not is_worse(one))
    return [
        *_unpaired(comparison.a, comparison.only_in_a),
        *_unpaired(comparison.b, comparison.only_in_b),
        *(
            _case(comparison, one, one is tables[0] or is_worse(one), shows_checks)
            for one in tables
        ),
    ]
