"""The stand-alone programs that may show a finding."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ..launch.trials import Source
from ..model.expectations import facts_from
from ..model.findings import Entry
from ..model.known_faults import faults_explaining, faults_folder, load_faults
from ..model.records import Record, read_text
from .generated import generate

_MOST_GENERATED = 4
_INT, _MATRIX, _GAPPED = 4, 16, 24  # bytes of an element


def _reduction(case: Record) -> tuple[str, int]:
    op = case.get("user_op") or "sum"
    if op == "matmul":
        return "ordered", case["size"] // _MATRIX
    return op, case["size"] // (_GAPPED if op.startswith("gapped") else _INT)


def _transfer(case: Record) -> tuple[str, int]:
    layout = "vector" if case.get("ddt") else "uneven" if case.get("uneven") else "int"
    return "mixed" if case.get("ddt_on") else layout, case["size"] // _INT


def _for_algorithm(case: Record) -> Source | None:
    if not case.get("algorithm") or "form" not in case or case.get("topology"):
        return None
    reduces = bool(case.get("op") or case.get("user_op"))
    name = "forced_reduction" if reduces else "forced_transfer"
    data, count = (_reduction if reduces else _transfer)(case)
    words = [case["benchmark"].removeprefix("osu_"), data, str(count)]
    words += ["in-place"] if case.get("in_place") else []
    origin = f"VMB's {name}.c, run with {' '.join(words)}"
    return Source(
        read_text(faults_folder() / name / f"{name}.c"), case["ranks"], origin, tuple(words)
    )


def reproducers_for(finding: Entry, library: str) -> Iterator[Source]:
    """Those that stand for the most of its cases come first."""
    cases = [facts_from(case, library, finding.kind) for case in finding.cases]
    for fault in faults_explaining(cases, load_faults(faults_folder())):
        if fault.program.suffix == ".c":
            origin = f"VMB's {fault.program.name}, which stands for such cases"
            yield Source(read_text(fault.program), fault.ranks, origin)


def candidates_for(finding: Entry, library: str) -> Iterator[Source]:
    """A program of each kind of call has its turn before a second of any."""
    by_program: dict[str, dict[Source, None]] = {}
    for case in finding.cases:
        if source := _for_algorithm(case) or generate(case):
            by_program.setdefault(case["benchmark"], {})[source] = None
    in_turns = itertools.chain(*itertools.zip_longest(*by_program.values()))
    yield from itertools.islice(filter(None, in_turns), _MOST_GENERATED)
    yield from reproducers_for(finding, library)
