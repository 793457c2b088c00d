"""Tells the known faults of an MPI library from changes in the programs."""

from __future__ import annotations

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).absolute().parents[3] / "scripts"))

from fault_listing import load_listed_faults
from vmb_tool.model.expectations import facts_from
from vmb_tool.model.known_faults import faults_folder
from vmb_tool.model.records import Record, Run, parse_records, read_text


def _may_fail(run: Run, result: Record) -> bool:
    facts = facts_from(result, run.library, "wrong")
    seen = (one for fault in load_listed_faults(faults_folder()) for one in fault.occurrences)
    here = (one for one in seen if one.applies(run.library, run.description["environment"]))
    return any(line.matches(facts) for one in here for line in one.may_fail)


def spoil(records: Path) -> bool:
    """There are wrong results, and each may fail by a known fault's chance."""
    runs = parse_records(read_text(records), records).runs if records.exists() else []
    wrong = [(run, one) for run in runs for one in run.results if one["validation"] == "failed"]
    return bool(wrong) and all(_may_fail(run, result) for run, result in wrong)
