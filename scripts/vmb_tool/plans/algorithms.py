"""Asks the library which algorithms it has, and knows how each implementation forces one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import UNSUPPORTED, VmbError
from ..launch.catalogue import ask
from ..model.programs import Program
from ..model.records import Record, library_name
from .rows.collectives import is_collective

# Open MPI's, each with an option of the programs that it serves.
FRAMEWORKS = {"osc": "win-options", "io": "access", "fcoll": "access"}
_BY_HAND = "--variable allreduce:NAME=VALUE,VALUE"


def _enumerated(variable: Record) -> dict[str, int]:
    return {name: number for name, number in variable.get("values", {}).items() if number}


def _described(variable: Record) -> dict[str, int]:
    """Lines of `name - text`. MPICH 4.0 drops the line ends, which mostly follow one word."""
    text = variable["description"]
    if "\n" not in text:
        text = re.sub(r"algorithm(s(?=s))?|\)", "\n", text)
    names = re.findall(r"^ *(\w+) +- ", text, re.MULTILINE)
    return {name: number for number, name in enumerate(names) if not name.endswith("auto")}


def _numbered(variable: Record) -> dict[str, int]:
    highest = re.search(r"range: 0-(\d+)", variable["description"])
    return {str(number): number for number in range(1, int(highest[1]) + 1)} if highest else {}


@dataclass(frozen=True)
class Implementation:
    name: str
    version: str  # a pattern for MPI_Get_library_version
    variable: str  # a pattern for the name in MPI_T, whose group is the collective
    environment: str  # the name in the environment, made of {variable} or {COLLECTIVE}
    values: Callable[[Record], dict[str, int]]
    switches: Mapping[str, str] = field(default_factory=dict)  # without them it is ignored
    bypasses: Mapping[str, str] = field(default_factory=dict)  # of layers that would choose first
    tells_fallback: str = ""  # for --skip-refused: the setting that prints each fallback
    component: str = ""  # a pattern for a name in MPI_T, whose groups are framework and component


_IMPLEMENTATIONS = (
    Implementation(
        "Open MPI",
        r"Open MPI",
        r"coll_(?:tuned|libnbc)_(\w+)_algorithm",
        "OMPI_MCA_{variable}",
        _enumerated,
        switches={"OMPI_MCA_coll_tuned_use_dynamic_rules": "1"},
        bypasses={"OMPI_MCA_coll": "^han,hcoll,ucc"},
        component=r"(osc|io|fcoll)_(?!monitoring)(\w+)_major_version",
    ),
    Implementation(
        "Intel MPI",
        r"Intel\(R\) MPI",
        r"MPIR_CVAR_USE_(\w+)",
        "I_MPI_ADJUST_{COLLECTIVE}",
        _numbered,
    ),
    Implementation(
        "MPICH",
        r"MPICH Version|MVAPICH Version",
        r"MPIR_CVAR_(\w+)_INTRA_ALGORITHM",
        "{variable}",
        _described,
        bypasses={"MPIR_CVAR_DEVICE_COLLECTIVES": "none"},
        tells_fallback="MPIR_CVAR_COLLECTIVE_FALLBACK=1",
    ),
)


def implementation_of(version: str) -> Implementation | None:
    return next((one for one in _IMPLEMENTATIONS if re.match(one.version, version)), None)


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
    implementation: Implementation | None
    algorithms: Sequence[Algorithm]
    doubts: Sequence[str] = ()  # about those given by hand: whether they force anything

    @property
    def tells_fallback(self) -> str:
        return self.implementation.tells_fallback if self.implementation else ""

    def variables(self, algorithm: Algorithm) -> dict[str, str]:
        """All that it takes for the calls to reach the algorithm."""
        own = {algorithm.variable: algorithm.name}
        if algorithm.subject == "fcoll":
            return {"OMPI_MCA_io": "ompio", **own}
        if algorithm.is_component or not self.implementation:
            return own
        return {**self.implementation.switches, **self.implementation.bypasses, **own}


def collective_programs(programs: Sequence[Program]) -> dict[str, Program]:
    """By the name that libraries have for the collective."""
    return {
        "i" * ("nonblocking" in one.traits) + one.operation: one
        for one in programs
        if is_collective(one) and one.traits.isdisjoint({"persistent", "user_op_only"})
    }


def _listed(implementation: Implementation, variables: Sequence[Record]) -> Iterator[Algorithm]:
    for one in variables:
        if found := re.fullmatch(implementation.variable, one["name"]):
            name = implementation.environment.format(variable=one["name"], COLLECTIVE=found[1])
            for value, number in implementation.values(one).items():
                yield Algorithm(found[1].lower(), value, name, number)
        elif implementation.component and (
            found := re.fullmatch(implementation.component, one["name"])
        ):
            yield Algorithm(found[1], found[2], f"OMPI_MCA_{found[1]}")


def _by_hand(text: str, collectives: Mapping[str, Program]) -> Iterator[Algorithm]:
    parts = re.fullmatch(r"\s*(\w+)\s*:\s*(\w+)\s*=(.*\w.*)", text, re.DOTALL)
    if not parts:
        raise VmbError(f"--variable '{text}' is not like {_BY_HAND}")
    if (subject := parts[1].lower()) not in collectives:
        raise VmbError(f"--variable: '{parts[1]}' is none of {', '.join(collectives)}")
    for value in dict.fromkeys(filter(None, map(str.strip, parts[3].split(",")))):
        yield Algorithm(subject, value, parts[2])


def _doubt(
    one: Algorithm, implementation: Implementation | None, variables: Sequence[Record]
) -> str:
    """A library ignores a name or a value that it does not know, and its default then passes."""
    offered = _listed(implementation, variables) if implementation else ()
    if listed := [other for other in offered if other.variable == one.variable]:
        values = [v for a in listed if a.subject == one.subject for v in (a.name, str(a.number))]
    else:
        prefix = "OMPI_MCA_" if implementation and implementation.name == "Open MPI" else ""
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
    library, implementation = (
        library_name(answer["mpi_library"]),
        implementation_of(answer["mpi_library"]),
    )
    collectives = collective_programs(programs)
    if by_hand:
        given = [one for text in by_hand for one in _by_hand(text, collectives)]
        doubts = dict.fromkeys(_doubt(one, implementation, answer["variables"]) for one in given)
        return Offer(library, implementation, given, list(filter(None, doubts)))
    if not (listed := list(_listed(implementation, answer["variables"])) if implementation else []):
        raise VmbError(
            f"vmb cannot list the algorithms of {library}; it knows those of recent "
            f"{', '.join(one.name for one in _IMPLEMENTATIONS)} and MVAPICH. "
            f"Name them by hand, as in {_BY_HAND}",
            UNSUPPORTED,
        )
    options = {name for one in programs for name in one.options}
    usable = [a for a in listed if a.subject in collectives or FRAMEWORKS.get(a.subject) in options]
    return Offer(library, implementation, sorted(usable, key=lambda a: (a.is_component, a.subject)))
