"""Makes the sides that are compared: of two result sets, or by splitting one."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from ..results.loading import ResultSet
from ..results.records import Record, Run
from ..results.series import Series, arrange
from ..results.stops import Stop
from ..results.traits import as_traits, case_traits, machine_of, options_of, setup_of

_Place = tuple[str, str, str]
_BASELINES = ("host", "off", "barrier")


@dataclass(frozen=True)
class Side:
    name: str
    series: list[Series]  # with a row for each stop that names one
    stops: list[Stop]
    source: ResultSet  # that it is, or is a part of
    runs: list[Run]
    traits: dict[str, str] = field(default_factory=dict)  # that its series no longer state


def _with_stops(results: ResultSet) -> list[Run]:
    return [*results.runs, *(stop.as_run() for stop in results.stops if stop.is_placed)]


def as_side(name: str, results: ResultSet) -> Side:
    return Side(name, arrange(_with_stops(results)), results.stops, results, results.runs)


def _place(result: Record) -> _Place:
    memory = str(result.get("memory") or "off")
    return memory, str(result.get("staging") or ""), str(result.get("check_on") or "")


def _without_staging(run: Run, results: list[Record]) -> Run:
    identity = {**run.identity, "settings": {**run.identity["settings"], "staging": None}}
    return replace(run, description={**run.description, "identity": identity}, results=results)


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
        sides.append(Side(name, arrange(members), stops[place], results, members, traits))
    return sides


def _values(run: Run, trait: str) -> dict[str, list[Record]]:
    """The run's results by their value. An option at its default is a trait of none."""
    of_run = {} if trait in run.identity["fields"] else as_traits(run.settings)
    of_run |= machine_of(run) | options_of(run) | setup_of(run)
    found = defaultdict(list)
    for result in run.results:
        found[case_traits(run, result).get(trait) or of_run.get(trait, "off")].append(result)
    return found


def _by_trait(results: ResultSet, trait: str) -> list[Side]:
    runs, stops = defaultdict(list), defaultdict(list)
    stopped: dict[str, list[Run]] = defaultdict(list)
    for run in results.runs:
        for name, own in _values(run, trait).items():
            runs[name].append(replace(run, results=own))
    for stop in results.stops:
        run = stop.as_run()
        (name,) = _values(run, trait)
        stops[name].append(stop)
        stopped[name] += [run] * stop.is_placed
    names = {*runs, *(name for name in stops if name != "off" or stopped[name])}
    return [
        Side(
            name,
            arrange([*runs[name], *stopped[name]]),
            stops[name],
            results,
            runs[name],
            {} if name == "off" else {trait: name},
        )
        for name in names
    ]


def split(results: ResultSet, trait: str) -> list[Side]:
    """The baseline comes first."""
    sides = _by_memory(results) if trait == "memory" else _by_trait(results, trait)
    placed = {id(stop) for side in sides for stop in side.stops}
    if lost := [f"of no known side: {one}" for one in results.stops if id(one) not in placed]:
        source = replace(results, gaps=[*results.gaps, *lost])
        sides = [replace(side, source=source) for side in sides]
    return sorted(sides, key=lambda side: (side.name not in _BASELINES, side.name))
