"""Reads faults/NAME/fault.ini, whose keys faults/README.md explains."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import RUNTIME, VmbError
from .expectations import Expectation, Facts, parse_expectation
from .records import read_text

_LEAST_SHARE = 0.2  # of a finding's cases; with fewer, the finding is some other fault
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
class KnownFault:
    name: str
    program: Path
    title: str
    ranks: int
    cases: Sequence[Expectation]
    occurrences: Sequence[Occurrence]


def _lines(section: Mapping[str, str], key: str, place: str) -> list[Expectation]:
    lines = section.get(key, "").splitlines()
    return list(filter(None, (parse_expectation(line, f"{place} {key}") for line in lines)))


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
        must_fail=_lines(section, "must-fail", place),
        may_fail=_lines(section, "may-fail", place),
    )


def _read(folder: Path) -> KnownFault:
    path, programs = folder / "fault.ini", sorted(folder.glob(f"{folder.name}.*"))
    parser = configparser.ConfigParser(interpolation=None, default_section="fault", delimiters="=")
    try:
        parser.read_string(read_text(path), str(path))
    except (OSError, configparser.Error) as error:
        raise VmbError(f"{path}: {error}") from error
    if not programs or not parser.sections():
        raise VmbError(f"{path} needs a section of libraries, and {folder.name}.c beside it")
    _check_keys(common := parser["fault"], place := f"{path} [fault]")
    seen = [_occurrence(parser[name], f"{path} [{name}]") for name in parser.sections()]
    title, cases = " ".join(common["title"].split()), _lines(common, "cases", place)
    return KnownFault(folder.name, programs[0], title, int(common["ranks"]), cases, seen)


def load_faults(folder: Path) -> list[KnownFault]:
    return [_read(one) for one in sorted(folder.iterdir()) if one.is_dir()]


def faults_folder() -> Path:
    """Beside vmb_tool once it is installed, and one level up in the source."""
    beside = Path(__file__).resolve().parents[2]
    for folder in (beside / "faults", beside.parent / "faults"):
        if folder.is_dir():
            return folder
    raise VmbError(f"{beside / 'faults'} is missing; install VMB again", RUNTIME)


def faults_explaining(cases: Sequence[Facts], faults: Iterable[KnownFault]) -> list[KnownFault]:
    """Those that explain the most of these cases come first."""

    def explained(fault: KnownFault) -> int:
        return sum(any(line.matches(facts) for line in fault.cases) for facts in cases)

    fitting = (one for one in faults if explained(one) >= max(1, _LEAST_SHARE * len(cases)))
    return sorted(fitting, key=explained, reverse=True)
