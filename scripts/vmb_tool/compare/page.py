"""Comparisons as HTML: for each case and size, the two sides next to each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..markup import page, section, table, tag
from ..results.series import FAILING
from .comparison import Comparison, Table, Unpaired
from .rows import NOW_FAILS, Row, figure_text, milliseconds_text

_HINT = (
    "Figures are medians over launches. Checking is the time that a row's slowest rank spent in "
    "writing and comparing data, outside the timed spans, for all the calls of that row."
)


def _cells(row: Row) -> list[str]:
    verdicts = [
        tag("td", word, "failed" if word in FAILING else word)
        for word in (row.validation_a, row.validation_b)
    ]
    figures = [*map(figure_text, (row.a, row.b, row.ratio))]
    figures += map(milliseconds_text, (row.check_seconds_a, row.check_seconds_b))
    numbers = [tag("td", figure, "number") for figure in figures]
    return [tag("td", row.size, "number"), *verdicts, *numbers, tag("td", row.verdict)]


def _failures(rows: Sequence[Row]) -> tuple[int, int]:
    return (
        sum(row.validation_a in FAILING for row in rows),
        sum(row.validation_b in FAILING for row in rows),
    )


def _case(comparison: Comparison, one: Table, is_open: bool) -> str:
    sides = (comparison.a, comparison.b)
    quantity = "Bandwidth (MB/s)" if one.unit == "MB/s" else "Latency (µs)"
    groups = [f'<th colspan="2">{name}</th>' for name in ("Validation", quantity, "Checking (ms)")]
    headings = [
        ["<th></th>", *groups[:2], "<th></th>", groups[2], "<th></th>"],
        [tag("th", name) for name in ("Size", *sides, *sides, "Ratio", *sides, "Verdict")],
    ]
    failing = [f"{n} fail on {side}" for side, n in zip(sides, _failures(one.rows)) if n]
    summary = tag("summary", f"{one.title}: {', '.join([f'{len(one.rows)} size(s)', *failing])}")
    body = table([*headings, *map(_cells, one.rows)])
    return f"<details{' open' if is_open else ''}>{summary}{body}</details>"


def _unpaired(side: str, rows: Sequence[Unpaired]) -> list[str]:
    sizes = defaultdict(list)
    for row in rows:
        sizes[row.title].append(f"{row.size} (fails)" if row.fails else str(row.size))
    cells = [[tag("td", title), tag("td", ", ".join(each))] for title, each in sizes.items()]
    summary = tag("summary", f"{len(rows)} row(s) have a result only on {side}")
    return [f"<details>{summary}{table(cells)}</details>"] if rows else []


def _newly_fails(one: Table) -> bool:
    return any(row.verdict == NOW_FAILS for row in one.rows)


def side_by_side(comparison: Comparison) -> list[str]:
    """The cases that fail only on the second side come first, and are unfolded."""
    tables = sorted(comparison.tables, key=lambda one: not _newly_fails(one))
    return [
        *_unpaired(comparison.a, comparison.only_in_a),
        *_unpaired(comparison.b, comparison.only_in_b),
        *(_case(comparison, one, one is tables[0] or _newly_fails(one)) for one in tables),
    ]


def _overview(comparisons: Sequence[Comparison]) -> str:
    base = comparisons[0].a
    names = ("Side", "Rows", "Fail on it", f"Fail on {base}", "Fail only on it", "No result on it")
    rows = [[tag("th", name) for name in names]]
    for one in comparisons:
        on_base, on_side = _failures(one.rows)
        new = sum(row.verdict == NOW_FAILS for row in one.rows)
        counts = [tag("td", count, "number") for count in (len(one.rows), on_side, on_base)]
        counts.append(tag("td", new, "number failed" if new else "number"))
        counts.append(
            tag("td", len(one.only_in_a), "number warning" if one.only_in_a else "number")
        )
        rows.append([tag("th", one.b), *counts])
    return table(rows)


def render_page(comparisons: Sequence[Comparison], conclusion: Sequence[str]) -> str:
    parts = [*(tag("p", line) for line in conclusion), _overview(comparisons)]
    parts.append(tag("p", _HINT, "hint"))
    parts += [section(f"{one.b} against {one.a}", side_by_side(one)) for one in comparisons]
    return page(f"VMB comparison with {comparisons[0].a}", parts)
