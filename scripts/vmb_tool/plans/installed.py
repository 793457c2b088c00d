"""The reproducers that come with VMB, and the cases that each stands for."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import RUNTIME, VmbError
from ..launch.trials import Source
from ..model.expectations import facts_from, parse_expectation
from ..model.findings import Entry
from ..model.records import read_text

_INDEX = "index.txt"
_LEAST_SHARE = 0.2  # of a finding's cases; with fewer, a program shows some other fault
_PLACES = ("reproducers", "../tests/reproducers")  # beside vmb_tool: installed, and in the source


def _index() -> Path:
    beside = Path(__file__).resolve().parents[2]
    for place in _PLACES:
        if (index := beside / place / _INDEX).is_file():
            return index
    raise VmbError(f"{beside / _PLACES[0]} is missing; install VMB again", RUNTIME)


def reproducer_text(name: str) -> str:
    """As one file, though some are variants that include another."""
    text = read_text(_index().with_name(name))
    return re.sub(r'#include "(\w+\.c)"\n', lambda found: reproducer_text(found[1]), text)


def reproducers_for(finding: Entry, library: str) -> Iterator[Source]:
    """Those that stand for the most of its cases come first."""
    index, fitting = _index(), []
    cases = [facts_from(case, library, finding.kind) for case in finding.cases]
    for number, line in enumerate(read_text(index).splitlines(), 1):
        name, _, conditions = line.partition(" ")
        covers = name.endswith(".c") and parse_expectation(conditions, f"{index}:{number}")
        if covers and (count := sum(map(covers.matches, cases))) >= _LEAST_SHARE * len(cases):
            fitting.append((-count, number, name))
    for name in dict.fromkeys(name for _, _, name in sorted(fitting)):
        text = reproducer_text(name)
        ranks = int(re.findall(r"\d+", text)[0])  # its first line starts with them
        yield Source(text, ranks, f"VMB's {name}, which stands for such cases")
