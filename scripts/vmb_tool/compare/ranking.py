"""Puts more than two sides in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from ..results.series import FAILING
from .comparison import Comparison


def _slowdowns(comparison: Comparison) -> dict[object, float]:
    return {
        (table.a, row.size): 1 / row.ratio if table.a.is_bandwidth else row.ratio
        for table in comparison.tables
        for row in table.rows
        if row.ratio
    }


def ranking(comparisons: Sequence[Comparison]) -> Iterator[str]:
    """On the rows that all sides have. A side that fails comes last, however fast it is."""
    if len(comparisons) < 2:
        return
    sides = {one.b: _slowdowns(one) for one in comparisons}
    failing = {
        one.b
        for one in comparisons
        if one.new_stops
        or one.failing_alone
        or any(row.validation_b in FAILING for row in one.rows)
    }
    failing |= {
        one.a for one in comparisons if any(row.validation_a in FAILING for row in one.rows)
    }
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
