"""Splits one result set into the sides that are compared."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..results.records import Record, Run
from ..results.series import Series, arrange


@dataclass(frozen=True)
class Side:
    name: str
    series: list[Series]
    traits: dict[str, str] = field(default_factory=dict)  # that its series no longer state


def _place(result: Record) -> tuple[str, str, str]:
    memory = str(result.get("memory") or "off")
    return memory, str(result.get("staging") or ""), str(result.get("check_on") or "")


def _without_staging(run: Run, results: list[Record]) -> Run:
    settings = {**(run.description.get("settings") or {}), "staging": None}
    return replace(run, description={**run.description, "settings": settings}, results=results)


def _by_memory(runs: Sequence[Run]) -> list[Side]:
    """Each way of staging and checking a GPU's memory is a side, to set against the same host."""
    places: dict[tuple[str, str, str], list[Run]] = defaultdict(list)
    for run in runs:
        for place in dict.fromkeys(map(_place, run.results)):
            results = [result for result in run.results if _place(result) == place]
            places[place].append(_without_staging(run, results))
    has_two_checks = len({check for _, _, check in places} - {""}) > 1
    sides = []
    for (memory, staging, check), members in places.items():
        words = [memory, "staged" if staging == "host" else ""]
        words += [f"checked on the {check}"] if check and has_two_checks else []
        traits = {name: text for name, text in (("staging", staging), ("check_on", check)) if text}
        sides.append(Side(", ".join(filter(None, words)), arrange(members), traits))
    return sides


def _by_trait(runs: Sequence[Run], trait: str) -> list[Side]:
    groups = defaultdict(list)
    for one in arrange(runs):
        groups[one.traits.get(trait, "off")].append(one)
    return [Side(value, series) for value, series in groups.items()]


def split(runs: Sequence[Run], trait: str) -> list[Side]:
    """The baseline comes first."""
    sides = _by_memory(runs) if trait == "memory" else _by_trait(runs, trait)
    return sorted(sides, key=lambda side: (side.name not in ("host", "off"), side.name))
