"""Tells the known faults of an MPI library from changes in the programs."""

from __future__ import annotations

import sys
from pathlib import Path

_PROGRAM_TESTS = Path(__file__).absolute().parents[1]
sys.path.insert(0, str(_PROGRAM_TESTS.parents[1] / "scripts"))

from vmb_tool.model.expectations import facts_from, read_expectations  # noqa: E402
from vmb_tool.model.records import parse_records, read_text  # noqa: E402


def spoil(records: Path) -> bool:
    """There are wrong results, and expected-failures/sometimes.txt lists them all."""
    runs = parse_records(read_text(records), records).runs if records.exists() else []
    wrong = [
        facts_from(result, run.library, "wrong")
        for run in runs
        for result in run.results
        if result["validation"] == "failed"
    ]
    known = read_expectations(_PROGRAM_TESTS / "expected-failures/sometimes.txt")
    return bool(wrong) and all(any(line.matches(facts) for line in known) for facts in wrong)
