"""Reads faults/NAME/fault.ini, whose keys faults/README.md explains."""

import configparser
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import RUNTIME, VmbError
from .expectations import Expectation, Facts, parse_expectation
from .records import read_text

_LEAST_SHARE = 0.2  # of a finding's cases; with fewer, the finding is some other fault


@dataclass(frozen=True)
class KnownFault:
    name: str
    program: Path
    ranks: int
    cases: Sequence[Expectation]  # that it explains
    file: configparser.ConfigParser


def expectations_in(section: Mapping[str, str], key: str, place: str) -> list[Expectation]:
    lines = section.get(key, "").splitlines()
    return list(filter(None, (parse_expectation(line, f"{place} {key}") for line in lines)))


def _read(folder: Path) -> KnownFault:
    path, programs = folder / "fault.ini", sorted(folder.glob(f"{folder.name}.*"))
    file = configparser.ConfigParser(interpolation=None, default_section="fault", delimiters="=")
    try:
        file.read_string(read_text(path), str(path))
        ranks = file.getint("fault", "ranks")
    except (OSError, ValueError, configparser.Error) as error:
        raise VmbError(f"{path}: {error}") from error
    if not programs:
        raise VmbError(f"{path} needs {folder.name}.c beside it")
    cases = expectations_in(file["fault"], "cases", f"{path} [fault]")
    return KnownFault(folder.name, programs[0], ranks, cases, file)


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
