"""Figures that a sound library would not have. Each needs three launches of what it compares."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..model.series import ALGORITHM, Series
from ..model.setup import machine_of
from .intervals import ratio_interval

_CLEARLY = 1.1
_OF_THE_OPERATION = ("benchmark", "datatype", "op", "root")  # in which a whole and its parts differ
_WHOLES_AND_PARTS = (
    ("osu_allreduce", "osu_reduce", "osu_bcast"),
    ("osu_allgather", "osu_alltoall"),
)


@dataclass(frozen=True)
class Oddity:
    series: Series
    size: int
    factor: float  # by which it is slower, at least
    larger_size: int = 0  # than this size of its own,
    parts: Sequence[str] = ()  # or than these programs together


def _clear_factor(slow: Sequence[float], fast: Sequence[float]) -> float | None:
    """By how much at least the first is slower, if that is clear."""
    interval = ratio_interval(fast, slow) if slow and fast else None
    return interval[0] if interval and interval[0] > _CLEARLY else None


def _times(series: Series, size: int) -> list[float]:
    figures = series.figures(size) if size in series.rows else []
    return [size / one for one in figures] if series.is_bandwidth else figures


def _slowest(series: Series, size: int) -> list[float]:
    """A mean over ranks would understate a rooted call, which most ranks leave early."""
    return [
        one["slowest_rank_us"] for one in series.rows.get(size, []) if one.get("slowest_rank_us")
    ]


def _larger_is_faster(series: Series) -> Iterator[Oddity]:
    sizes = [size for size in sorted(series.rows) if size > 0]
    for small, large in zip(sizes, sizes[1:]):
        if factor := _clear_factor(_times(series, small), _times(series, large)):
            yield Oddity(series, small, factor, large)


def _against_parts(whole: Series, *parts: Series) -> Iterator[Oddity]:
    for size in sorted(whole.rows):
        together = [sum(times) for times in zip(*(_slowest(one, size) for one in parts))]
        if factor := _clear_factor(_times(whole, size), together):
            yield Oddity(whole, size, factor, parts=[one.case["benchmark"] for one in parts])


def oddities(series: Sequence[Series]) -> Iterator[Oddity]:
    """A forced algorithm is not the library's choice, so it may well be odd."""
    own = [one for one in series if one.setup.get(ALGORITHM, "default") in ("default", "tuned")]
    alike: dict[object, dict[str, Series]] = defaultdict(dict)
    for one in own:
        place = (item for item in one.case.items() if item[0] not in _OF_THE_OPERATION)
        key = (*place, *one.setup.items(), *machine_of(one.run).items())
        alike[key].setdefault(one.case["benchmark"], one)
        yield from _larger_is_faster(one)
    for programs, members in itertools.product(alike.values(), _WHOLES_AND_PARTS):
        if programs.keys() >= {*members}:
            yield from _against_parts(*(programs[name] for name in members))
