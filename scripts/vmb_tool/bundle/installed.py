"""The programs of the known faults, as sources for a bundle."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ..check.facts import facts_from
from ..check.findings import Finding
from ..model.known_faults import faults_explaining, faults_folder, load_faults
from ..results.records import read_text
from .source import Source


def reproducer_text(name: str) -> str:
    return read_text(faults_folder() / Path(name).stem / name)


def reproducers_for(finding: Finding, library: str) -> Iterator[Source]:
    """Those that stand for the most of its cases come first."""
    cases = [facts_from(case, library, finding.kind) for case in finding.cases]
    for fault in faults_explaining(cases, load_faults(faults_folder())):
        if fault.program.suffix == ".c":
            origin = f"VMB's {fault.program.name}, which stands for such cases"
            yield Source(read_text(fault.program), fault.ranks, origin)
