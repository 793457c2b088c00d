"""Judges launches that were made in pairs, however often one looks while they go on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median

from .rows import IMPROVEMENT, REGRESSION, WITHIN_NOISE, Interval, Judge

_CHANCES = (0.6, 0.7, 0.8, 0.9, 0.99)


def _evidence(above: int, below: int) -> float:
    """The logarithm of a mean of likelihood ratios against a fair coin."""
    logs = [above * math.log(2 * p) + below * math.log(2 * (1 - p)) for p in _CHANCES]
    return max(logs) + math.log(sum(math.exp(x - max(logs)) for x in logs) / len(logs))


@cache
def outliers_allowed(pairs: int, risk: float) -> int:
    """How many pairs may lie beyond an end of the interval, or -1 if the pairs are too few.

    At the true median the evidence is a martingale. By Ville's inequality, the chance that it ever
    reaches 1/risk is at most `risk`.
    """
    allowed = -1
    while _evidence(pairs - allowed - 1, allowed + 1) >= -math.log(risk):
        allowed += 1
    return allowed


@dataclass(frozen=True)
class PairedJudge(Judge):
    risk: float  # for each end of one row's interval

    def estimate(self, a: Sequence[float], b: Sequence[float]) -> tuple[float, Interval | None]:
        ratios = sorted(y / x for x, y in zip(a, b))
        allowed = outliers_allowed(len(ratios), self.risk)
        return median(ratios), (ratios[allowed], ratios[-1 - allowed]) if allowed >= 0 else None

    def verdict(self, slowdown: float, low: float, high: float) -> str:
        """The interval says that there is a change, and the median that it is large enough."""
        if low > 1 and slowdown > 1 + self.threshold:
            return REGRESSION
        if high < 1 and slowdown < 1 / (1 + self.threshold):
            return IMPROVEMENT
        return super().verdict(slowdown, low, high) if high <= 1 + self.threshold else WITHIN_NOISE
