"""Figures that a sound library would not have. Each needs three launches of what it compares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..plots import size_text
from ..results.intervals import ratio_interval
from ..results.series import ALGORITHM, Series, label, varying_traits
from ..results.traits import machine_of

_CLEARLY = 1.1
_OF_THE_OPERATION = ("benchmark", "datatype", "op", "root")  # in which a whole and its parts differ


def _clear_factor(slow: Sequence[float], fast: Sequence[float]) -> float | None:
    """By how much at least the first is slower, if that is clear."""
    interval = ratio_interval(fast, slow) if slow and fast else None
    return interval[0] if interval and interval[0] > _CLEARLY else None


def _sentence(size: int, factor: float, other: str) -> str:
    return f"size {size_text(size)} takes at least {factor:.2f} times as long as {other}"


def _times(series: Series, size: int) -> list[float]:
    figures = series.figures(size) if size in series.rows else []
    return [size / one for one in figures] if series.is_bandwidth else figures


def _slowest(series: Series, size: int) -> list[float]:
    """A mean over ranks would understate a rooted call, which most ranks leave early."""
    return [
        one["slowest_rank_us"] for one in series.rows.get(size, []) if one.get("slowest_rank_us")
    ]


def _larger_is_faster(series: Series) -> Iterator[str]:
    sizes = [size for size in sorted(series.rows) if size > 0]
    for small, large in zip(sizes, sizes[1:]):
        if factor := _clear_factor(_times(series, small), _times(series, large)):
            yield _sentence(small, factor, size_text(large))


def _against_parts(whole: Series, parts: Sequence[Series]) -> Iterator[str]:
    names = " plus ".join(one.case["benchmark"] for one in parts)
    for size in sorted(whole.rows):
        together = [sum(times) for times in zip(*(_slowest(one, size) for one in parts))]
        if factor := _clear_factor(_times(whole, size), together):
            yield _sentence(size, factor, names)


def oddities(series: Sequence[Series]) -> Iterator[str]:
    """A forced algorithm is not the library's choice, so it may well be odd."""
    own = [one for one in series if one.setup.get(ALGORITHM, "default") in ("default", "tuned")]
    names = dict.fromkeys(
        [
            "benchmark",
            *(n for n in varying_traits(own) if n in ("ranks", "memory", "datatype", ALGORITHM)),
        ]
    )
    alike: dict[object, dict[str, Series]] = defaultdict(dict)
    for one in own:
        place = (item for item in one.case.items() if item[0] not in _OF_THE_OPERATION)
        alike[(*place, *one.setup.items(), *machine_of(one.run).items())].setdefault(
            one.case["benchmark"], one
        )
        yield from (f"{label(one.traits, names)}: {text}" for text in _larger_is_faster(one))
    for programs in alike.values():
        for whole, *parts in (
            ("osu_allreduce", "osu_reduce", "osu_bcast"),
            ("osu_allgather", "osu_alltoall"),
        ):
            if {whole, *parts} <= programs.keys():
                found = _against_parts(programs[whole], [programs[name] for name in parts])
                yield from (f"{label(programs[whole].traits, names)}: {text}" for text in found)
