"""Makes the sides that are compared: of two result sets, or by splitting one."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...model.loading import ResultSet
from ...model.records import Record, Run
from ...model.series import Series, arrange
from ...model.setup import as_traits, case_traits, machine_of, options_of, setup_of

_OF_MEMORY = ("memory", "staging", "check_on")
_BASELINES = ("host", "off", "barrier")

_Value = tuple[str, ...]  # of a trait; for memory, of all three


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    results: ResultSet
    traits: dict[str, str] = field(default_factory=dict)  # that its series no longer state

    def __str__(self) -> str:
        return self.name

    @cached_property
    def series(self) -> list[Series]:
        """With a row for each stop that names one."""
        runs = [*self.results.runs, *(one.as_run() for one in self.results.stops if one.is_placed)]
        return arrange(map(_without_staging, runs) if "staging" in self.traits else runs)


def _without_staging(run: Run) -> Run:
    identity = {**run.identity, "settings": {**run.identity["settings"], "staging": None}}
    return replace(run, description={**run.description, "identity": identity})


def _by_value(run: Run, trait: str) -> dict[_Value, list[Record]]:
    """An option at its default has the empty value."""
    of_run = {} if trait in run.identity["fields"] else as_traits(run.settings)
    of_run |= machine_of(run) | options_of(run) | setup_of(run)
    found = defaultdict(list)
    for result in run.results:
        if trait == "memory":
            value = tuple(str(result.get(name) or "") for name in _OF_MEMORY)
        else:
            value = (case_traits(run, result).get(trait) or of_run.get(trait, ""),)
        found[value].append(result)
    return found


def _may_have(stopped: _Value, value: _Value) -> bool:
    """A launch that stopped before its first row has not said how it stages and checks."""
    return stopped[0] == value[0] and all(x in ("", y) for x, y in zip(stopped, value))


def split(results: ResultSet, trait: str) -> list[Side]:
    """The baseline comes first. Each way of staging and checking a GPU's memory is a side."""
    gaps = list(results.gaps)
    parts: dict[_Value, ResultSet] = defaultdict(lambda: ResultSet([], results.whole, gaps))
    for run in results.runs:
        for value, own in _by_value(run, trait).items():
            parts[value].runs.append(replace(run, results=own))
    for stop in results.stops:
        (value,) = _by_value(stop.as_run(), trait)
        fitting = [known for known in parts if _may_have(value, known)]
        if not fitting and not value[0] and not stop.is_placed:
            gaps.append(f"of no known side: {stop}")
            continue
        for known in fitting or [value]:
            parts[known].stops.append(stop)
    has_two_checks = len({value[2:] for value in parts} - {("",)}) > 1
    sides = []
    for value, part in parts.items():
        traits = as_traits(dict(zip(_OF_MEMORY if trait == "memory" else [trait], value)))
        name = traits.pop("memory", value[0] or "off")
        name += ", staged" if value[1:2] == ("host",) else ""
        name += f", checked on the {value[2]}" if has_two_checks and value[2] else ""
        sides.append(Side(name, part, traits))
    return sorted(sides, key=lambda side: (side.name not in _BASELINES, side.name))
