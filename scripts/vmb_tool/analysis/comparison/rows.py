"""The figures and the verdict of one case and size."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median

from ...model.series import FAILING, Series
from ...model.stops import STOP_KINDS
from ..intervals import ratio_interval

REGRESSION, NOW_FAILS, IMPROVEMENT = "REGRESSION", "NOW FAILS", "improvement"
NOT_COMPARABLE, NOT_RUN = "not comparable", "not run"
UNDECIDED = CANNOT_TELL, WITHIN_NOISE = "cannot tell", "within noise"
SLOWDOWN_THRESHOLD = 5  # percent
_CHANCES = (0.6, 0.7, 0.8, 0.9, 0.99)


@dataclass(frozen=True)
class Row:
    size: int
    a: float | None
    b: float | None
    ratio: float | None
    ratio_low: float | None
    ratio_high: float | None
    launches_a: int
    launches_b: int
    validation_a: str
    validation_b: str
    verdict: str
    check_seconds_a: float | None
    check_seconds_b: float | None


Interval = tuple[float, float]


@dataclass(frozen=True)
class Judge:
    """For launches that were made apart from one another."""

    threshold: float  # a fraction

    def estimate(self, a: Sequence[float], b: Sequence[float]) -> tuple[float, Interval | None]:
        """Of b/a."""
        return median(b) / median(a), ratio_interval(a, b)

    def verdict(self, slowdown: float, low: float, high: float) -> str:
        if low > 1 + self.threshold:
            return REGRESSION
        if high < 1 / (1 + self.threshold):
            return IMPROVEMENT
        if high > 1 + self.threshold:
            return WITHIN_NOISE
        return "same" if low >= 1 / (1 + self.threshold) else "not slower"


def _speed(judge: Judge, ratio: float | None, interval: Interval | None, is_rate: bool) -> str:
    if not ratio or not interval:
        return CANNOT_TELL
    low, high = interval
    return judge.verdict(*((1 / ratio, 1 / high, 1 / low) if is_rate else (ratio, low, high)))


def _is_new_failure(before: str, now: str) -> bool:
    """A crash where there was a wrong result is new too: it takes the whole job down."""
    return (
        before not in STOP_KINDS if now in STOP_KINDS else now in FAILING and before not in FAILING
    )


def compare_size(a: Series, b: Series, size: int, judge: Judge, *, is_fair: bool) -> Row:
    first, second = a.figures(size), b.figures(size)
    ratio, interval = judge.estimate(first, second) if first and second else (None, None)
    low, high = interval or (None, None)
    before, now = a.verdict(size), b.verdict(size)
    speed = _speed(judge, ratio, interval, a.is_bandwidth) if is_fair else NOT_COMPARABLE
    if now == "skipped" != before:
        speed = NOT_RUN
    return Row(
        size,
        median(first) if first else None,
        median(second) if second else None,
        ratio,
        low,
        high,
        len(first),
        len(second),
        before,
        now,
        NOW_FAILS if _is_new_failure(before, now) else speed,
        a.check_seconds(size),
        b.check_seconds(size),
    )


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
    """For launches that were made in pairs, however often one looks while they go on."""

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
