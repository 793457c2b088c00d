"""Distribution-free intervals over launches, whose timings are skewed and often bimodal."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache

_RISK = 0.005  # for each end of a ratio's interval
_FEWEST_ORDERINGS = 20  # three launches against three


def _rank_sum_counts(n: int, m: int) -> list[int]:
    """How many orderings of n and m values have 0, 1, 2 ... pairs out of order (Mann-Whitney)."""
    counts = [1] + [0] * (n * m)
    for i in range(1, n + 1):
        for u in range(n * m, m + i - 1, -1):
            counts[u] -= counts[u - m - i]
        for u in range(i, n * m + 1):
            counts[u] += counts[u - i]
    return counts


def _tail_length(counts: Sequence[int], risk: float) -> int:
    """How many extreme values an interval may drop at each end."""
    allowed, seen = risk * sum(counts), 0
    for index, count in enumerate(counts):
        seen += count
        if seen > allowed:
            return max(index - 1, 0)
    return 0


@cache
def _ratios_dropped(n: int, m: int) -> int:
    return _tail_length(_rank_sum_counts(n, m), _RISK)


def ratio_interval(a: Sequence[float], b: Sequence[float]) -> tuple[float, float] | None:
    """The Hodges-Lehmann 99% interval of b/a, or with few launches the widest there is."""
    if min(len(a), len(b)) < 2 or math.comb(len(a) + len(b), len(a)) < _FEWEST_ORDERINGS:
        return None
    ratios = sorted(y / x for x in a for y in b)
    dropped = _ratios_dropped(len(a), len(b))
    return ratios[dropped], ratios[-1 - dropped]


def median_interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of the median; for up to eight values, their range."""
    ordered = sorted(values)
    dropped = _tail_length([math.comb(len(values), k) for k in range(len(values) + 1)], 0.025)
    return ordered[dropped], ordered[-1 - dropped]
