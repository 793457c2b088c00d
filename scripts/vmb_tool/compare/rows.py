"""The figures and the verdict of one case and size."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import median

from ..results.intervals import ratio_interval
from ..results.series import FAILING, Series
from ..results.stops import STOP_KINDS

REGRESSION, NOW_FAILS = "REGRESSION", "NOW FAILS"
CANNOT_TELL, WITHIN_NOISE = "cannot tell", "within noise"
NOT_COMPARABLE = "not comparable"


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


def _judge(interval: tuple[float, float] | None, is_bandwidth: bool, threshold: float) -> str:
    if interval is None:
        return CANNOT_TELL
    low, high = (1 / interval[1], 1 / interval[0]) if is_bandwidth else interval
    if low > 1 + threshold:
        return REGRESSION
    if high < 1 / (1 + threshold):
        return "improvement"
    if high > 1 + threshold:
        return WITHIN_NOISE
    return "same" if low >= 1 / (1 + threshold) else "not slower"


def _is_new_failure(before: str, now: str) -> bool:
    """A crash where there was a wrong result is new too: it takes the whole job down."""
    return (
        before not in STOP_KINDS if now in STOP_KINDS else now in FAILING and before not in FAILING
    )


def compare_size(a: Series, b: Series, size: int, threshold: float, *, is_fair: bool) -> Row:
    first, second = a.figures(size), b.figures(size)
    interval = ratio_interval(first, second)
    low, high = interval or (None, None)
    before, now = a.verdict(size), b.verdict(size)
    speed = _judge(interval, a.is_bandwidth, threshold) if is_fair else NOT_COMPARABLE
    return Row(
        size,
        median(first) if first else None,
        median(second) if second else None,
        median(second) / median(first) if first and second else None,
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


def milliseconds_text(seconds: float | None) -> str:
    return figure_text(None if seconds is None else 1000 * seconds)
