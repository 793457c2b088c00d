"""Arranges results in series: the same case, setup and conditions, across sizes and launches."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from .records import Record, Run
from .setup import case_traits, machine_of, options_of, setup_of
from .stops import STOP_KINDS

ALGORITHM = "VMB_ALGORITHM"  # a variable that only labels the launches of `vmb tune`
FAILING = ("failed", *STOP_KINDS)
# From best to worst.
VERDICTS = ("off", "skipped", "passed", "warning", *FAILING)

_Items = tuple[tuple[str, str], ...]


@dataclass(eq=False)
class Series:
    case: dict[str, str]
    setup: dict[str, str]
    conditions: dict[str, str]
    run: Run  # the first that it has rows of
    rows: dict[int, list[Record]] = field(default_factory=dict)  # by size, one for each launch
    # What tells it from the others of its set: its case, and the rest where that varies.
    traits: dict[str, str] = field(default_factory=dict)

    @property
    def from_text(self) -> bool:
        """OMB's tables leave out traits such as the rank count."""
        return "text_file" in self.run.description

    @cached_property
    def is_bandwidth(self) -> bool:
        results = [result for results in self.rows.values() for result in results]
        return not any("latency_us" in result for result in results) and any(
            "bandwidth_mb_s" in result for result in results
        )

    @cached_property
    def mpi_case(self) -> dict[str, str]:
        """The case, as the program that does the same with MPI would state it."""
        counterparts = (one.get("counterpart") for same in self.rows.values() for one in same)
        return {**self.case, "benchmark": next(filter(None, counterparts), self.case["benchmark"])}

    @property
    def unit(self) -> str:
        return "MB/s" if self.is_bandwidth else "us"

    def figures(self, size: int) -> list[float]:
        """The figure of each launch. Tables round the smallest to 0, which has no ratio."""
        name = "bandwidth_mb_s" if self.is_bandwidth else "latency_us"
        values = [result.get(name) or 0 for result in self.rows[size]]
        return [value for value in values if 0 < value < math.inf]

    def check_seconds(self, size: int) -> float | None:
        values = [
            result["check_seconds"] for result in self.rows[size] if result.get("check_seconds")
        ]
        return median(values) if values else None

    def verdict(self, size: int) -> str:
        return worst_verdict(result["validation"] for result in self.rows[size])


def worst_verdict(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=lambda word: VERDICTS.index(word) if word in VERDICTS else 0)


def _add_varying(series: Sequence[Series], part: Callable[[Series], dict[str, str]]) -> None:
    common = set.intersection(*(set(part(one).items()) for one in series))
    for one in series:
        one.traits |= {name: text for name, text in part(one).items() if (name, text) not in common}


def arrange(runs: Iterable[Run]) -> list[Series]:
    found: dict[tuple[str, _Items, _Items], dict[_Items, Series]] = defaultdict(dict)
    for run in runs:
        setup, conditions = setup_of(run), machine_of(run) | options_of(run)
        setup_key, conditions_key = tuple(setup.items()), tuple(sorted(conditions.items()))
        for result in run.results:
            case = case_traits(run, result)
            alike = found[result["benchmark"], tuple(sorted(case.items())), setup_key]
            if conditions_key not in alike:
                alike[conditions_key] = Series(case, setup, conditions, run, traits=dict(case))
            alike[conditions_key].rows.setdefault(result["size"], []).append(result)
    groups = [[found[key][own] for own in sorted(found[key])] for key in sorted(found)]
    if series := [one for group in groups for one in group]:
        _add_varying(series, lambda one: one.setup)
    for group in groups:
        _add_varying(group, lambda one: one.conditions)
    return series


def varying_traits(series: Sequence[Series]) -> list[str]:
    names = dict.fromkeys(name for one in series for name in one.traits)
    return [name for name in names if len({one.traits.get(name) for one in series}) > 1]


def label(traits: dict[str, str], names: Iterable[str]) -> str:
    bare = ("benchmark", "datatype", "op", "memory", "side")
    return " ".join(
        traits[name] if name in bare else f"{name}={traits[name]}"
        for name in names
        if name in traits
    )
