"""Asks the library which algorithms it has for the collectives that the programs call."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..errors import UNSUPPORTED, VmbError
from ..launch.catalogue import ask
from ..launch.programs import Program
from ..results.records import Record, Run
from .libraries import FAMILIES, Family, family_of

FRAMEWORKS = {"osc": "one-sided", "io": "io", "fcoll": "io"}  # and the family that each serves
_BY_HAND = "--variable allreduce:NAME=VALUE,VALUE"


@dataclass(frozen=True)
class Algorithm:
    subject: str  # a collective, such as iallreduce, or a framework of components
    name: str
    variable: str  # in the environment; `name` is its value
    number: int = 0

    def __str__(self) -> str:
        return f"{self.subject} {'component' if self.is_component else 'algorithm'} {self.name}"

    @property
    def is_component(self) -> bool:
        return self.subject in FRAMEWORKS


@dataclass(frozen=True)
class Offer:
    library: str
    family: Family | None
    algorithms: Sequence[Algorithm]
    doubts: Sequence[str] = ()  # about those given by hand: whether they force anything

    def variables(self, algorithm: Algorithm) -> dict[str, str]:
        """All that it takes for the calls to reach the algorithm."""
        own = {algorithm.variable: algorithm.name}
        if algorithm.subject == "fcoll":
            return {"OMPI_MCA_io": "ompio", **own}
        if algorithm.is_component or not self.family:
            return own
        return {**self.family.switches, **self.family.bypasses, **own}


def collective_programs(programs: Sequence[Program]) -> dict[str, Program]:
    """By the name that libraries have for the collective."""
    return {
        "i" * ("nonblocking" in one.traits) + one.operation: one
        for one in programs
        if one.family == "collective" and one.traits.isdisjoint({"persistent", "user_op_only"})
    }


def _listed(family: Family, variables: Sequence[Record]) -> Iterator[Algorithm]:
    for one in variables:
        if found := re.fullmatch(family.variable, one["name"]):
            name = family.environment.format(variable=one["name"], COLLECTIVE=found[1])
            for value, number in family.values(one).items():
                yield Algorithm(found[1].lower(), value, name, number)
        elif family.component and (found := re.fullmatch(family.component, one["name"])):
            yield Algorithm(found[1], found[2], f"OMPI_MCA_{found[1]}")


def _by_hand(text: str, collectives: Mapping[str, Program]) -> Iterator[Algorithm]:
    parts = re.fullmatch(r"\s*(\w+)\s*:\s*(\w+)\s*=(.*\w.*)", text, re.DOTALL)
    if not parts:
        raise VmbError(f"--variable '{text}' is not like {_BY_HAND}")
    if (subject := parts[1].lower()) not in collectives:
        raise VmbError(f"--variable: '{parts[1]}' is none of {', '.join(collectives)}")
    for value in dict.fromkeys(filter(None, map(str.strip, parts[3].split(",")))):
        yield Algorithm(subject, value, parts[2])


def _doubt(one: Algorithm, family: Family | None, variables: Sequence[Record]) -> str:
    """A library ignores a name or a value that it does not know, and its default then passes."""
    offered = _listed(family, variables) if family else ()
    if listed := [other for other in offered if other.variable == one.variable]:
        values = [v for a in listed if a.subject == one.subject for v in (a.name, str(a.number))]
    else:
        prefix = "OMPI_MCA_" if family and family.name == "Open MPI" else ""
        known = [entry for entry in variables if prefix + entry["name"] == one.variable]
        if not known:
            return f"the library does not list {one.variable}, so it may have had no effect"
        numbers = known[0].get("values") or {one.name: one.name}
        values = [*numbers, *map(str, numbers.values())]
    if one.name in values:
        return ""
    return f"the library lists no algorithm {one.variable}={one.name} for {one.subject}"


def find_offer(programs: Sequence[Program], by_hand: Sequence[str] = ()) -> Offer:
    """For these programs only. Variables that are given by hand replace the library's list."""
    if not (runner := next((one.runner for one in programs if one.runner), None)):
        raise VmbError(
            "these programs come without vmb_runner, which asks the library", UNSUPPORTED
        )
    answer = ask([str(runner), "--variables"])[0]
    library, family = Run(answer).library, family_of(answer["mpi_library"])
    collectives = collective_programs(programs)
    if by_hand:
        given = [one for text in by_hand for one in _by_hand(text, collectives)]
        doubts = dict.fromkeys(_doubt(one, family, answer["variables"]) for one in given)
        return Offer(library, family, given, list(filter(None, doubts)))
    if not (listed := list(_listed(family, answer["variables"])) if family else []):
        raise VmbError(
            f"vmb cannot list the algorithms of {library}; it knows those of recent "
            f"{', '.join(one.name for one in FAMILIES)} and MVAPICH. "
            f"Name them by hand, as in {_BY_HAND}",
            UNSUPPORTED,
        )
    families = {one.family for one in programs}
    usable = [
        a for a in listed if a.subject in collectives or FRAMEWORKS.get(a.subject) in families
    ]
    return Offer(library, family, sorted(usable, key=lambda a: (a.is_component, a.subject)))
