"""Where and how each known fault was seen. The tests and the manual need that, and vmb does not."""

from __future__ import annotations

import configparser
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from vmb_tool.errors import VmbError
from vmb_tool.model.expectations import Expectation
from vmb_tool.model.known_faults import KnownFault, expectations_in, load_faults

_LIBRARY = r"[A-Za-z][A-Za-z ]* \d+(\.\d+)*"
_FORMS = {  # a pattern for a key's value, and how a message words it
    "title": (".+", "given"),
    "ranks": (r"[1-9]\d*", "a positive number"),
    "shows": ("always|sometimes", "always or sometimes"),
    **dict.fromkeys(("with", "unless"), (r"(\w+=\S+( |$))*", "words of the form NAME=VALUE")),
}
_PROSE = ("title", "reason", "example", "algorithms", "needs", "note")
_KEYS = {*_FORMS, *_PROSE, "cases", "arguments", "must-fail", "may-fail"}


@dataclass(frozen=True)
class Occurrence:
    """A section of the file: how the fault shows on some libraries."""

    libraries: Sequence[str]
    label: str
    prose: Mapping[str, str]
    ranks: int
    shows: str  # "always" or "sometimes"
    arguments: Sequence[str]  # of each launch of the program
    variables: Mapping[str, str]
    unless: Mapping[str, str]
    must_fail: Sequence[Expectation]
    may_fail: Sequence[Expectation]

    def lists(self, library: str) -> bool:
        """'Open MPI 4.1' stands for 'Open MPI v4.1.4', and not for 'Open MPI v4.10'."""
        patterns = (r"\D*".join(map(re.escape, name.split())) for name in self.libraries)
        return any(re.match(rf"{pattern}(?!\d)", library) for pattern in patterns)

    def applies(self, library: str, environment: Mapping[str, str]) -> bool:
        is_set_up = self.variables.items() <= environment.items()
        return self.lists(library) and is_set_up and not self.unless.items() & environment.items()


@dataclass(frozen=True)
class ListedFault(KnownFault):
    occurrences: Sequence[Occurrence]


def _check_keys(section: Mapping[str, str], place: str) -> None:
    for key in sorted(section.keys() - _KEYS):
        raise VmbError(f"{place}: '{key}' is no key; there are {', '.join(sorted(_KEYS))}")
    for key, (pattern, form) in _FORMS.items():
        if not re.fullmatch(pattern, " ".join(section.get(key, "").split())):
            raise VmbError(f"{place}: '{key}' must be {form}")


def _occurrence(section: configparser.SectionProxy, place: str) -> Occurrence:
    _check_keys(section, place)
    names, _, label = section.name.partition(": ")
    if not re.fullmatch(f"{_LIBRARY}(, {_LIBRARY})*", names):
        raise VmbError(f"{place}: name libraries, as in [Open MPI 4.1, MPICH 4.0]")
    if section.get("cases") != section.parser.defaults().get("cases"):
        raise VmbError(f"{place}: 'cases' belongs in [fault]")
    if (section["shows"] == "sometimes" or section.get("may-fail")) and not section.get("reason"):
        raise VmbError(f"{place}: what happens only sometimes needs a 'reason'")
    return Occurrence(
        libraries=names.split(", "),
        label=label,
        prose={key: " ".join(section.get(key, "").split()) for key in _PROSE},
        ranks=int(section["ranks"]),
        shows=section["shows"],
        arguments=section.get("arguments", "").strip().split("\n"),
        variables=dict(re.findall(r"(\w+)=(\S+)", section.get("with", ""))),
        unless=dict(re.findall(r"(\w+)=(\S+)", section.get("unless", ""))),
        must_fail=expectations_in(section, "must-fail", place),
        may_fail=expectations_in(section, "may-fail", place),
    )


def _listed(fault: KnownFault) -> ListedFault:
    path, names = fault.program.with_name("fault.ini"), fault.file.sections()
    if not names:
        raise VmbError(f"{path} needs a section of libraries")
    _check_keys(fault.file["fault"], f"{path} [fault]")
    seen = [_occurrence(fault.file[name], f"{path} [{name}]") for name in names]
    return ListedFault(**vars(fault), occurrences=seen)


def load_listed_faults(folder: Path) -> list[ListedFault]:
    """Any mistake in their files is an error."""
    return [_listed(fault) for fault in load_faults(folder)]
