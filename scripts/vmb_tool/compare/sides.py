"""Makes the sides that are compared: of two result sets, or by splitting one."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from ..results.loading import ResultSet
from ..results.records import Record, Run
from ..results.series import Series, arrange, case_traits, setup_of
from ..results.stops import Stop

_Place = tuple[str, str, str]


@dataclass(frozen=True)
class Side:
    name: str
    series: list[Series]  # with a row for each stop that names one
    stops: list[Stop]
    is_whole: bool
    runs: list[Run]
    traits: dict[str, str] = field(default_factory=dict)  # that its series no longer state


def _with_stops(results: ResultSet) -> list[Run]:
    return [*results.runs, *(stop.as_run() for stop in results.stops if stop.is_placed)]


def as_side(name: str, results: ResultSet) -> Side:
    return Side(name, arrange(_with_stops(results)), results.stops, results.is_whole, results.runs)


def _place(result: Record) -> _Place:
    memory = str(result.get("memory") or "off")
    return memory, str(result.get("staging") or ""), str(result.get("check_on") or "")


def _without_staging(run: Run, results: list[Record]) -> Run:
    settings = {**(run.description.get("settings") or {}), "staging": None}
    return replace(run, description={**run.description, "settings": settings}, results=results)


def _may_be_in(stop: Stop, place: _Place) -> bool:
    """A launch that stopped before its first row has not said how it stages and checks."""
    return all(own in ("", "off", theirs) for own, theirs in zip(_place(stop.case), place))


def _by_memory(results: ResultSet) -> list[Side]:
    """Each way of staging and checking a GPU's memory is a side, to set against the same host."""
    places: dict[_Place, list[Run]] = defaultdict(list)
    for run in results.runs:
        for place in dict.fromkeys(map(_place, run.results)):
            own = [result for result in run.results if _place(result) == place]
            places[place].append(_without_staging(run, own))
    stops = defaultdict(list)
    for stop in results.stops:
        fitting = [place for place in places if _may_be_in(stop, place)] or [_place(stop.case)]
        for place in fitting if stop.case.get("memory") else ():
            stops[place].append(stop)
            run = stop.as_run()
            places[place] += [_without_staging(run, run.results)] if stop.is_placed else []
    has_two_checks = len({check for _, _, check in places} - {""}) > 1
    sides = []
    for place, members in places.items():
        memory, staging, check = place
        words = [memory, "staged" if staging == "host" else ""]
        words += [f"checked on the {check}"] if check and has_two_checks else []
        traits = {name: text for name, text in (("staging", staging), ("check_on", check)) if text}
        name = ", ".join(filter(None, words))
        sides.append(Side(name, arrange(members), stops[place], results.is_whole, members, traits))
    return sides


def _by_trait(results: ResultSet, trait: str) -> list[Side]:
    series, stops = defaultdict(list), defaultdict(list)
    for one in arrange(_with_stops(results)):
        series[{**one.case, **one.setup}.get(trait, "off")].append(one)
    for stop in results.stops:
        run = stop.as_run()
        stops[{**case_traits(run, stop.case), **setup_of(run)}.get(trait, "off")].append(stop)
    names = {*series, *(stops.keys() - {"off"})}
    runs = defaultdict(list)
    for run in results.runs:
        setup = setup_of(run)
        for name in {(case_traits(run, one) | setup).get(trait, "off") for one in run.results}:
            runs[name].append(run)
    return [Side(name, series[name], stops[name], results.is_whole, runs[name]) for name in names]


def split(results: ResultSet, trait: str) -> list[Side]:
    """The baseline comes first."""
    sides = _by_memory(results) if trait == "memory" else _by_trait(results, trait)
    return sorted(sides, key=lambda side: (side.name not in ("host", "off"), side.name))
