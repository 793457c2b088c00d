"""What a line of known failures can say about an outcome."""

from __future__ import annotations

from ..launch.runner import Outcome
from .expectations import Facts


def facts_of(outcome: Outcome, library: str) -> Facts:
    job, case = outcome.job, outcome.case
    facts = {
        "library": library,
        "kind": outcome.kind.value,
        "program": job.program.name,
        "op": case.user_op or case.op,
        "type": case.datatype,
        "size": case.size,
        "ranks": job.ranks,
        "memory": job.memory,
        "window": job.option("-w"),
        "sync": job.option("-s"),
    }
    return {name: "-" if value is None else str(value) for name, value in facts.items()}
