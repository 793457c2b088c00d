"""The figures and the verdict of one case and size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from ..results.intervals import ratio_interval
from ..results.series import FAILING, Series
from ..results.stops import STOP_KINDS

REGRESSION, NOW_FAILS = "REGRESSION", "NOW FAILS"
CANNOT_TELL, WITHIN_NOISE = "cannot tell", "within noise"
IMPROVEMENT, NOT_COMPARABLE, NOT_RUN = "improvement", "not comparable", "not run"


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


def figure_text(value: float | None) -> str:
    return "-" if value is None else f"{value:.{3 if value < 10 else 2}f}"


def interval_text(row: Row) -> str:
    return f"{row.ratio_low:.2f} to {row.ratio_high:.2f}" if row.ratio_low else "-"


def milliseconds_text(seconds: float | None) -> str:
    return figure_text(None if seconds is None else 1000 * seconds)
